// What an admin can do to one player on a board.
import { request } from "../client/api.js";
import { ask, textField } from "../page/dialog.js";
import { toast } from "../page/dom.js";
import { formatNumber, nameOf } from "../text/format.js";
import { playerOf } from "../client/model.js";
import { explainBounds, scoreFields, scoreInput } from "./score-form.js";
import { displayEntry } from "../text/scores.js";

/** @typedef {import("../client/model.js").Board} Board */
/** @typedef {import("../client/model.js").Entry} Entry */
/** @typedef {import("../client/model.js").Player} Player */

/**
 * Names are not unique, so a confirmation gives the id too.
 * @param {Player} player
 */
const fullName = ({ name, playerId }) => (name ? `${name} (${playerId})` : playerId);

const submissionFields = "changed entry { rank display playerId player { name } }";

/**
 * @param {Board} board
 * @param {{changed: boolean, entry: Entry}} submission
 */
function announce(board, { changed, entry }) {
  // A submission answers with the whole table's rank, whichever table is on show.
  const rank = formatNumber(entry.rank) + (board.table ? " overall" : "");
  const score = displayEntry(board.settings, entry);
  toast(`${nameOf(playerOf(entry))} ${changed ? "is" : "stays"} at rank ${rank} with ${score}.`);
}

/**
 * @param {Board} board
 * @param {string | null} suggestedId
 */
export function submitScore(board, suggestedId) {
  // One key for the life of the form: pressing the button again after a lost answer counts the score once.
  const idempotencyKey = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const segment = board.table?.segment;
  const listing = segment ? ` This table lists it only if the player's ${segment.name} is ${segment.value}.` : "";
  ask({
    title: "Submit a score",
    description: `It counts on ${board.name} as one sent by a game would.${listing}`,
    fields: [textField("playerId", "Player id", { required: true, value: suggestedId ?? "" }), ...scoreFields(board)],
    action: "Submit",
    async run(values) {
      const input = { ...scoreInput(board, values), playerId: values.playerId, idempotencyKey };
      const mutation = `mutation ($input: SubmitScoreInput!) { submitScore(input: $input) { ${submissionFields} } }`;
      const { submitScore } = await request(mutation, { input }).catch((error) => explainBounds(board, error));
      announce(board, submitScore);
    },
  });
}

/**
 * The entry's own time picks the period, which may end while the form is open.
 * @param {Board} board
 * @param {Entry} entry
 */
export function correctScore(board, entry) {
  ask({
    title: `Correct the score of ${fullName(playerOf(entry))}?`,
    description: `This replaces ${displayEntry(board.settings, entry)}, and keeps the time at which it was achieved.`,
    fields: scoreFields(board, entry),
    action: "Replace score",
    destructive: true,
    async run(values) {
      const input = { ...scoreInput(board, values), playerId: entry.playerId, periodAt: entry.achievedAt };
      const mutation = `mutation ($input: SetScoreInput!) { setScore(input: $input) { ${submissionFields} } }`;
      announce(board, (await request(mutation, { input })).setScore);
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
  ask({
    title: `Remove the entry of ${fullName(player)}?`,
    description: `This deletes their score of ${score}. It cannot be undone, but they can score again.`,
    action: "Remove entry",
    destructive: true,
    async run() {
      const mutation = `mutation ($board: String!, $player: ID!, $at: Time!) {
        removeEntry(leaderboard: $board, playerId: $player, periodAt: $at, ifAchievedAt: $at) { changed }
      }`;
      const variables = { board: board.name, player: player.playerId, at: entry.achievedAt };
      const { removeEntry } = await request(mutation, variables);
      toast(removeEntry.changed ? "The entry is removed." : "The entry changed meanwhile, so nothing was removed.");
    },
  });
}

/**
 * @param {Board} board
 * @param {Player} player
 */
export function banPlayer(board, player) {
  ask({
    title: `Ban ${fullName(player)}?`,
    description: `This hides their entries in every period of ${board.name}, and refuses their scores until an unban.`,
    fields: [textField("reason", "Reason (optional)")],
    action: "Ban player",
    destructive: true,
    async run({ reason }) {
      const mutation = `mutation ($board: String!, $player: ID!, $reason: String) {
        banPlayer(leaderboard: $board, playerId: $player, reason: $reason) { changed }
      }`;
      await request(mutation, { board: board.name, player: player.playerId, reason: reason || null });
      toast(`${nameOf(player)} is banned.`);
    },
  });
}

/**
 * @param {Board} board
 * @param {Player} player
 */
export function unbanPlayer(board, player) {
  ask({
    title: `Unban ${fullName(player)}?`,
    description: "Their entries return, with their original times.",
    action: "Unban player",
    async run() {
      const mutation = `mutation ($board: String!, $player: ID!) {
        unbanPlayer(leaderboard: $board, playerId: $player) { changed }
      }`;
      await request(mutation, { board: board.name, player: player.playerId });
      toast(`${nameOf(player)} is back.`);
    },
  });
}
