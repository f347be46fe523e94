// Chooses which rows the table shows, keeps them current, and pages through them.
import { poll } from "../client/poll.js";
import { part, setLink, setText } from "../page/dom.js";
import { formatNumber } from "../text/format.js";
import { pageFields } from "../client/model.js";
import { linkTo, onRoute } from "../page/route.js";
import { restarter } from "../page/scope.js";
import { subscribe } from "../client/socket.js";
import { formatEntrants, readTable } from "./table-choice.js";
import { createTable } from "./table.js";

/** @typedef {import("../client/model.js").Board} Board */
/** @typedef {import("../client/model.js").Page} Page */
/** @typedef {import("../page/route.js").Route} Route */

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
 * Returns the table's `noteMove`.
 * @param {Board} board
 * @param {AbortSignal} signal
 */
export function showStandings(board, signal) {
  const table = createTable(board, signal);
  const restart = restarter(signal);
  const nothing = { nodes: [], totalCount: 0, version: 0, pageInfo: { hasNextPage: false } };
  showPager(board, nothing, { player: null, page: 1, rows: 0 });
  part("no-rows").hidden = true;
  let version = 0;

  onRoute(signal, (route) =>
    restart([route.player, route.page, route.rows], (signal) => {
      let first = true;
      watchRows(board, route, signal, (page) => {
        table.show(page.nodes, route.player, !first);
        first = false;
        version = page.version;
        showPager(board, page, route);
      });
    }),
  );
  return { noteMove: table.noteMove, shownVersion: () => version };
}

/**
 * The top of the current period, and the rows around a player in it, are pushed. Any others are polled.
 * @param {Board} board
 * @param {Route} route
 * @param {AbortSignal} signal
 * @param {(page: Page) => void} show
 */
function watchRows(board, { player, page, rows }, signal, show) {
  const { name, at, table } = board;
  if (!at && (player || page === 1)) {
    const variables = () => ({ name, rows, player, table });
    subscribe(signal, liveRows, variables, (data) => show(data.entriesChanged));
    return;
  }
  const read = () =>
    player
      ? readTable(board, rowsAround, { rows, player })
      : readTable(board, rowsByOffset, { rows, offset: (page - 1) * rows });
  poll({ idleMs: at ? 5000 : 1000 }, signal, read, (found) => found && show(found.page));
}

/**
 * @param {Board} board
 * @param {Page} page
 * @param {Pick<Route, "player" | "page" | "rows">} route
 */
function showPager(board, { nodes, totalCount, pageInfo }, { player, page, rows }) {
  const linkToPage = (/** @type {number} */ number) => linkTo({ player: null, page: number > 1 ? number : null });
  setLink("top", (Boolean(player) || page > 1) && linkToPage(1));
  setLink("previous", page > 1 && linkToPage(Math.min(page - 1, Math.ceil(totalCount / rows))));
  setLink("next", pageInfo.hasNextPage && linkToPage(page + 1));
  part("previous").hidden = part("next").hidden = Boolean(player);

  const skipped = (page - 1) * rows;
  const span = `${formatNumber(skipped + 1)}–${formatNumber(skipped + nodes.length)} of `;
  setText(
    part("shown"),
    totalCount === 0 ? "" : (player || nodes.length === 0 ? "" : span) + formatEntrants(board, totalCount),
  );

  part("no-rows").hidden = nodes.length > 0;
  const absence = player ? `${player} has no entry here.` : "This page is past the end of the board.";
  setText(part("no-rows"), totalCount === 0 ? "No scores here yet." : absence);
}
