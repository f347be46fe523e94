// What an admin can do to a whole board.
import { ApiError, request } from "../client/api.js";
import { askToWrite } from "../forms/write.js";
import { currentRoute, linkToBoard, navigate } from "../page/route.js";

/** @typedef {import("../client/model.js").Board} Board */

const stateQuery = "query State($name: String!) { leaderboard(name: $name) { version totalCount period { start } } }";
const reset = "mutation ($name: String!, $seen: Version!) { resetLeaderboard(name: $name, seen: $seen) { version } }";
const deletion = "mutation ($name: String!, $seen: Version!) { existed: deleteLeaderboard(name: $name, seen: $seen) }";

/**
 * By board, a version at which it was empty. Resetting an empty board sends no rows, so the version on screen stays
 * behind, and by itself would be a conflict until the next score.
 * @type {Map<string, number>}
 */
const emptyAt = new Map();

/**
 * Returns a function that sends a mutation on condition of what is known now.
 * @param {string} name
 * @param {number} shownVersion
 */
function asSeen(name, shownVersion) {
  const seen = Math.max(shownVersion, emptyAt.get(name) ?? 0);
  return (/** @type {import("../forms/write.js").Attempt} */ { send }, /** @type {string} */ mutation) =>
    send(mutation, { name, seen }).catch(async (error) => {
      if (error instanceof ApiError && error.code === "CONFLICT") {
        const state = (await request(stateQuery, { name }).catch(() => null))?.leaderboard;
        emptyAt.set(name, state?.totalCount === 0 ? state.version : 0);
      }
      throw error;
    });
}

/**
 * @param {Board} board
 * @param {number} shownVersion
 */
export function resetBoard({ name, hasFollowers }, shownVersion) {
  const sendAsSeen = asSeen(name, shownVersion);
  askToWrite({
    title: `Reset ${name}?`,
    description: `This removes every entry from the current period${hasFollowers ? ", but none from the board's followers" : ""}. It cannot be undone.`,
    action: "Reset board",
    destructive: true,
    async run(attempt) {
      emptyAt.set(name, (await sendAsSeen(attempt, reset)).resetLeaderboard.version);
      return `${name} is empty again.`;
    },
  });
}

/**
 * @param {Board} board
 * @param {number} shownVersion
 */
export function deleteBoard({ name, period }, shownVersion) {
  const sendAsSeen = asSeen(name, shownVersion);
  askToWrite({
    title: `Delete ${name}?`,
    description: "This deletes the board with all its periods and bans. It cannot be undone.",
    action: "Delete board",
    destructive: true,
    async run(attempt) {
      // The API lets a deletion through in any period, but a new one may hold scores that were never on screen.
      const current = period && (await request(stateQuery, { name })).leaderboard?.period;
      if (current && current.start !== period.start)
        throw new ApiError("a new period has begun since it opened", "CONFLICT");
      const { existed } = await sendAsSeen(attempt, deletion);
      if (currentRoute().board === name) navigate(linkToBoard(null));
      return existed || attempt.unanswered.length > 0 ? `${name} is deleted.` : `${name} was deleted already.`;
    },
  });
}
