// Shows the rows that the URL asks for.
import { part, setText } from "../page/dom.js";
import { onRoute } from "../page/route.js";
import { restarter } from "../page/scope.js";
import { watchLeagueRows } from "./league.js";
import { enableJump, showPager } from "./pager.js";
import { watchRows } from "./rows.js";
import { createTable } from "./table.js";

/** @typedef {import("../client/model.js").Board} Board */
/** @typedef {import("../client/model.js").Entry} Entry */

const defaultRows = { full: 12, bare: 10, mostOfALeague: 50 };

/**
 * A league is shown whole, so that both of its zones are in sight.
 * @param {Board} board
 * @param {import("../page/route.js").Route} route
 */
function rowsFor({ table, settings: { league } }, { rows, bare }) {
  if (table?.leagueOf && league) return rows ?? Math.min(league.size, defaultRows.mostOfALeague);
  return rows ?? (bare ? defaultRows.bare : defaultRows.full);
}

/**
 * @param {Board} board
 * @param {AbortSignal} signal
 */
export function showStandings(board, signal) {
  const table = createTable(board, signal);
  const restart = restarter(signal);
  const watch = board.table?.leagueOf ? watchLeagueRows : watchRows;
  let version = 0;
  /** @type {(entry: Entry | null) => void} */
  let showFollowed = () => {};

  showPager(board, { nodes: [], totalCount: 0, version }, { player: null, page: 1, rows: 1 });
  setText(part("no-rows"), "");
  setText(part("table-note"), "");

  onRoute(signal, (route) => {
    const { player } = route;
    const window = { player, page: route.page, rows: rowsFor(board, route) };
    restart(window, (signal) => {
      document.documentElement.style.setProperty("--rows", String(window.rows));
      enableJump(board, window.rows, signal);
      let first = true;
      watch(board, window, signal, (page) => {
        table.show(page.nodes, player ?? board.table?.leagueOf ?? null, !first);
        first = false;
        version = page.version;
        showPager(board, page, window);
        setText(part("no-rows"), page.nodes.length > 0 ? "" : (page.absence ?? whyNoRows(page.totalCount, player)));
        showFollowed(page.nodes.find(({ playerId }) => playerId === player) ?? null);
      });
    });
  });

  return {
    explain: table.explain,
    shownVersion: () => version,
    /** The card takes its figures from the rows, so that the two never disagree. */
    onFollowedEntry: (/** @type {typeof showFollowed} */ show) => void (showFollowed = show),
  };
}

/**
 * @param {number} totalCount
 * @param {string | null} player
 */
function whyNoRows(totalCount, player) {
  if (totalCount === 0) return "No scores here yet.";
  return player ? `${player} has no entry here.` : "This page is past the end of the board.";
}
