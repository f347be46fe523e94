// Keeps some rows of a table current.
import { entryFields } from "../client/model.js";
import { poll } from "../client/poll.js";
import { subscribe } from "../client/subscriptions.js";
import { readTable } from "./table-choice.js";

/**
 * Which rows: those around `player`, or else a page.
 * @typedef {{player: string | null, page: number, rows: number}} Window
 */

const mostLiveRows = 100;
const pageFields = `nodes { ${entryFields} topPercent tier { name } } totalCount version`;

// The throttle lets one slide finish before the next begins.
const liveRows = `subscription Rows($name: String!, $rows: Int!, $player: ID, $table: TableInput) {
  entriesChanged(leaderboard: $name, first: $rows, around: $player, throttleMs: 600, table: $table) { ${pageFields} }
}`;
const rowsByOffset = {
  parameters: "$rows: Int!, $offset: Int!",
  fields: `page: entries(first: $rows, offset: $offset) { ${pageFields} }`,
};
const rowsAround = {
  parameters: "$rows: Int!, $player: ID!",
  fields: `page: around(playerId: $player, size: $rows) { ${pageFields} }`,
};

/**
 * The top of the current period, and the rows around a player in it, are pushed. No subscription gives the others.
 * @param {import("../client/model.js").Board} board
 * @param {Window} window
 * @param {AbortSignal} signal
 * @param {(page: import("../client/model.js").Page) => void} show
 */
export function watchRows(board, { player, page, rows }, signal, show) {
  const { name, at, table } = board;
  if (!at && (player || page === 1) && rows <= mostLiveRows) {
    const variables = () => ({ name, rows, player, table });
    subscribe(signal, liveRows, variables, (data) => show(data.entriesChanged));
    return;
  }
  const read = () =>
    player
      ? readTable(board, rowsAround, { rows, player })
      : readTable(board, rowsByOffset, { rows, offset: (page - 1) * rows });
  // A rename is no change to the board, so idle rows are read too.
  const pace = { busyMs: at ? 10_000 : 3000, idleMs: 15_000 };
  poll(pace, signal, read, (found) => show(found?.page ?? { nodes: [], totalCount: 0, version: 0 }));
}
