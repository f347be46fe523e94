// Making a period final.
import { ApiError, request } from "../client/api.js";
import { askToWrite, openAfter } from "../forms/write.js";
import { el } from "../page/dom.js";

/** @typedef {import("../client/model.js").Board} Board */

const pendingQuery = `query AnyPending($name: String!, $at: Time) {
  leaderboard(name: $name, at: $at) { runs(status: PENDING, first: 1) { nodes { id } } }
}`;
const mutation = `mutation ($name: String!, $periodAt: Time) {
  finalizePeriod(leaderboard: $name, periodAt: $periodAt) { id }
}`;

/**
 * A follower's runs wait on its source.
 * @param {Board} board
 * @returns {Promise<string | null>}
 */
async function warnOfPendingRuns({ name, at, settings: { keepRuns, source } }) {
  if (!keepRuns && !source) return null;
  try {
    const { leaderboard } = await request(pendingQuery, { name: source ?? name, at });
    if (!leaderboard?.runs.nodes.length) return null;
    return `Runs are still pending${source ? ` on ${source}` : ""}. Once this is final, counting them changes nothing here.`;
  } catch (error) {
    const code = source && error instanceof ApiError && error.code;
    const sourceListsNone = code === "INVALID_INPUT";
    if (sourceListsNone) return null;
    if (code === "FORBIDDEN") return `Your key cannot see whether runs are still pending on ${source}.`;
    throw error;
  }
}

/** @param {Board} board */
export const finalizePeriod = (board) =>
  openAfter(warnOfPendingRuns(board), (warning) =>
    askToWrite({
      title: `Make ${board.period ? `this period of ${board.name}` : board.name} final?`,
      description:
        "Its rewards can then be claimed, and no correction, ban or judged run changes its rows. It cannot be undone.",
      fields: [warning && el("p", { className: "warning" }, warning)],
      action: "Make final",
      destructive: true,
      async run({ send }) {
        await send(mutation, { name: board.name, periodAt: board.period?.start });
        return "The results are final.";
      },
    }),
  );
