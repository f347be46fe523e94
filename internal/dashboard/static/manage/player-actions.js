// What a moderator can do to one player on a board.
import { ApiError } from "../client/api.js";
import { isSameScore, playerOf } from "../client/model.js";
import { askToWrite } from "../forms/write.js";
import { textField } from "../page/dialog.js";
import { nameOf } from "../text/format.js";
import { displayEntry } from "../text/scores.js";
import { readEntry } from "./present-entry.js";
import { describeStanding, scoreForm, standingFields } from "./score-form.js";

/** @typedef {import("../client/model.js").Board} Board */
/** @typedef {import("../client/model.js").Entry} Entry */
/** @typedef {import("../client/model.js").Player} Player */

/**
 * Names are not unique, so a confirmation gives the id too.
 * @param {Player} player
 */
export const fullName = ({ name, playerId }) => (name ? `${name} (${playerId})` : playerId);

/**
 * `ifAchievedAt` misses a change that keeps the entry's time: another correction, or a backdated score in a sum.
 * @param {Board} board
 * @param {Entry} entry
 */
const hasChanged = async (board, entry) =>
  !isSameScore(entry, await readEntry(board.name, entry.playerId, entry.achievedAt));

/** @param {Board} board */
function followersNote({ hasFollowers, settings }) {
  if (!hasFollowers) return "";
  return ` The board's followers keep what they have${settings.keepRuns ? "; voiding a run reaches them too" : ""}.`;
}

/**
 * The entry's own time picks the period, which may end while the form is open.
 * @param {Board} board
 * @param {Entry} entry
 */
export function correctScore(board, entry) {
  const { playerId, achievedAt } = entry;
  const score = scoreForm(board, entry);
  askToWrite({
    title: `Correct the score of ${fullName(playerOf(entry))}?`,
    description: `This replaces ${displayEntry(board.settings, entry)}, and keeps the time at which it was achieved.${followersNote(board)}`,
    fields: score.elements,
    action: "Replace score",
    destructive: true,
    refusals: {
      CONFLICT: () => "The player has a newer score by now, or no entry. Close this form and look at it again.",
    },
    async run({ send, unanswered }) {
      const input = {
        leaderboard: board.name,
        playerId,
        ...score.read(),
        periodAt: achievedAt,
        ifAchievedAt: achievedAt,
      };
      if (unanswered.length === 0 && (await hasChanged(board, entry))) throw new ApiError("", "CONFLICT");
      const mutation = `mutation ($input: SetScoreInput!) { setScore(input: $input) { ${standingFields} } }`;
      const { setScore } = await send(mutation, { input });
      return describeStanding(board, setScore.entry, setScore.changed || unanswered.length > 0);
    },
  });
}

/**
 * @param {Board} board
 * @param {Entry} entry
 */
export function removeEntry(board, entry) {
  const player = playerOf(entry);
  const score = displayEntry(board.settings, entry);
  askToWrite({
    title: `Remove the entry of ${fullName(player)}?`,
    description: `This deletes their score of ${score}. It cannot be undone, but they can score again.${followersNote(board)}`,
    action: "Remove entry",
    destructive: true,
    async run({ send, unanswered }) {
      const spared =
        unanswered.length > 0
          ? "That entry is gone: your earlier attempt removed it, or it changed meanwhile."
          : "The entry changed meanwhile, so nothing was removed.";
      if (await hasChanged(board, entry)) return spared;
      const mutation = `mutation ($board: String!, $player: ID!, $at: Time!) {
        removeEntry(leaderboard: $board, playerId: $player, periodAt: $at, ifAchievedAt: $at) { changed }
      }`;
      const { removeEntry } = await send(mutation, {
        board: board.name,
        player: player.playerId,
        at: entry.achievedAt,
      });
      return removeEntry.changed ? "The entry is removed." : spared;
    },
  });
}

/**
 * @param {Board} board
 * @param {Player} player
 */
export function banPlayer(board, player) {
  const reach = board.hasFollowers ? `${board.name} and its followers` : board.name;
  askToWrite({
    title: `Ban ${fullName(player)}?`,
    description: `This hides their entries on ${reach}, and refuses their scores until an unban. A final period stays as it is.`,
    fields: [textField("reason", "Reason (optional)")],
    action: "Ban player",
    destructive: true,
    async run({ send, unanswered }, { reason }) {
      const mutation = `mutation ($board: String!, $player: ID!, $reason: String) {
        banPlayer(leaderboard: $board, playerId: $player, reason: $reason) { changed }
      }`;
      const { banPlayer } = await send(mutation, {
        board: board.name,
        player: player.playerId,
        reason: reason || null,
      });
      return `${nameOf(player)} ${banPlayer.changed || unanswered.length > 0 ? "is banned" : "was banned already"}.`;
    },
  });
}

/**
 * @param {Board} board
 * @param {Player} player
 */
export function unbanPlayer(board, player) {
  const { source } = board.settings;
  askToWrite({
    title: `Unban ${fullName(player)}?`,
    description:
      "Their scores count again. Entries that were not removed, reset or expired meanwhile return with their original " +
      `times. A final period stays as it is.${source ? ` A ban on ${source} would still keep them out.` : ""}`,
    action: "Unban player",
    async run({ send, unanswered }) {
      const mutation = `mutation ($board: String!, $player: ID!) {
        unbanPlayer(leaderboard: $board, playerId: $player) { changed }
      }`;
      const { unbanPlayer } = await send(mutation, { board: board.name, player: player.playerId });
      return `The ban on ${nameOf(player)} ${unbanPlayer.changed || unanswered.length > 0 ? "is lifted" : "was lifted already"}.`;
    },
  });
}
