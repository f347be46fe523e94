// Chooses which rows the table shows, keeps them current, and pages through them.
import { poll, request } from "./api.js";
import { part, setLink, setText } from "./dom.js";
import { formatNumber, formatPlayers } from "./format.js";
import { pageFields } from "./model.js";
import { linkTo, onRoute } from "./route.js";
import { restarter } from "./scope.js";
import { subscribe } from "./socket.js";
import { createTable } from "./table.js";

/** @typedef {import("./model.js").Board} Board */
/** @typedef {import("./model.js").Page} Page */
/** @typedef {import("./route.js").Route} Route */

// The throttle lets one slide finish before the next begins.
const liveRows = `subscription Rows($name: String!, $rows: Int!, $player: ID) {
  entriesChanged(leaderboard: $name, first: $rows, around: $player, throttleMs: 600) { ${pageFields} }
}`;
const rowsByOffset = `query Rows($name: String!, $at: Time, $rows: Int!, $offset: Int!) {
  leaderboard(name: $name, at: $at) { page: entries(first: $rows, offset: $offset) { ${pageFields} } }
}`;
const rowsAround = `query Rows($name: String!, $at: Time, $rows: Int!, $player: ID!) {
  leaderboard(name: $name, at: $at) { page: around(playerId: $player, size: $rows) { ${pageFields} } }
}`;

/**
 * Returns the table's `noteMove`.
 * @param {Board} board
 * @param {AbortSignal} signal
 */
export function showStandings(board, signal) {
  const table = createTable(board, signal);
  const restart = restarter(signal);
  showPager({ nodes: [], totalCount: 0, pageInfo: { hasNextPage: false } }, { player: null, page: 1, rows: 0 });
  part("no-rows").hidden = true;

  onRoute(signal, (route) =>
    restart([route.player, route.page, route.rows], (signal) => {
      let first = true;
      watchRows(board, route, signal, (page) => {
        table.show(page.nodes, route.player, !first);
        first = false;
        showPager(page, route);
      });
    }),
  );
  return table.noteMove;
}

/**
 * The top of the current period, and the rows around a player in it, are pushed. Any others are polled.
 * @param {Board} board
 * @param {Route} route
 * @param {AbortSignal} signal
 * @param {(page: Page) => void} show
 */
function watchRows({ name, at }, { player, page, rows }, signal, show) {
  if (!at && (player || page === 1)) {
    const variables = () => ({ name, rows, player });
    subscribe(signal, liveRows, variables, (data) => show(data.entriesChanged));
    return;
  }
  const read = () =>
    player
      ? request(rowsAround, { name, at, rows, player })
      : request(rowsByOffset, { name, at, rows, offset: (page - 1) * rows });
  poll(at ? 5000 : 1000, signal, read, ({ leaderboard }) => leaderboard && show(leaderboard.page));
}

/**
 * @param {Page} page
 * @param {Pick<Route, "player" | "page" | "rows">} route
 */
function showPager({ nodes, totalCount, pageInfo }, { player, page, rows }) {
  const linkToPage = (/** @type {number} */ number) => linkTo({ player: null, page: number > 1 ? number : null });
  setLink("top", (Boolean(player) || page > 1) && linkToPage(1));
  setLink("previous", page > 1 && linkToPage(Math.min(page - 1, Math.ceil(totalCount / rows))));
  setLink("next", pageInfo.hasNextPage && linkToPage(page + 1));
  part("previous").hidden = part("next").hidden = Boolean(player);

  const skipped = (page - 1) * rows;
  const span = `${formatNumber(skipped + 1)}–${formatNumber(skipped + nodes.length)} of `;
  setText(
    part("shown"),
    totalCount === 0 ? "" : (player || nodes.length === 0 ? "" : span) + formatPlayers(totalCount),
  );

  part("no-rows").hidden = nodes.length > 0;
  const absence = player ? `${player} has no entry here.` : "This page is past the end of the board.";
  setText(part("no-rows"), totalCount === 0 ? "No scores here yet." : absence);
}
