// What the page shows is all in its URL, so every view can be linked to.

const mostRows = 100;
const mostPages = 10_000_000; // keeps the offset within a GraphQL Int

/** @typedef {import("../client/model.js").Table} Table */
/** @typedef {ReturnType<typeof currentRoute>} Route */

/**
 * @param {URLSearchParams} params
 * @returns {Table}
 */
function tableIn(params) {
  const [name, teams, leagueOf] = ["segment", "teams", "league"].map((key) => params.get(key));
  if (name) return { segment: { name, value: params.get("value") ?? "" } };
  if (teams) return { teams };
  return leagueOf ? { leagueOf } : null;
}

export function currentRoute() {
  const params = new URLSearchParams(location.search);
  const count = (/** @type {string} */ name, /** @type {number} */ most) =>
    Math.min(Math.max(parseInt(params.get(name) ?? ""), 0), most) || null;
  return {
    board: params.get("board") || null,
    player: params.get("player") || null,
    // In a typed URL the plus of an offset reads as a space.
    at: params.get("at")?.replace(/ (\d\d:\d\d)$/, "+$1") || null,
    table: tableIn(params),
    page: count("page", mostPages) ?? 1,
    rows: count("rows", mostRows),
    bare: params.get("view") === "bare",
    theme: params.get("theme") ?? "",
    background: params.get("background") ?? "",
  };
}

/**
 * Returns the current URL with some parameters changed, or removed by null.
 * @param {Record<string, string | number | null>} changes
 */
export function linkTo(changes) {
  const params = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) params.delete(name);
    else params.set(name, String(value));
  }
  return `?${params}`;
}

/**
 * The parameters of a table's first page, or of the rows around a player in it.
 * @param {Table} table
 * @param {string | null} player
 */
const placeIn = (table, player) => ({
  segment: table?.segment?.name ?? null,
  value: table?.segment?.value ?? null,
  teams: table?.teams ?? null,
  league: table?.leagueOf ?? null,
  player,
  page: null,
});

/**
 * @param {string | null} board
 * @param {Table} [table]
 * @param {string | null} [player]
 */
export const linkToBoard = (board, table = null, player = null) =>
  linkTo({ board, at: null, ...placeIn(table, player) });

/**
 * @param {Table} table
 * @param {string | null} [player]
 */
export const linkToTable = (table, player = null) => linkTo(placeIn(table, player));

/** @param {string | null} player */
export const linkToPlayer = (player) => linkTo({ player, page: null });

/**
 * @param {string} href
 * @param {"pushState" | "replaceState"} [how]
 */
export function navigate(href, how = "pushState") {
  const { board } = currentRoute();
  history[how](null, "", href);
  if (currentRoute().board !== board) scrollTo(0, 0);
  dispatchEvent(new PopStateEvent("popstate"));
}

/**
 * Calls `show` with the route now, and whenever it changes.
 * @param {AbortSignal} signal
 * @param {(route: Route) => void} show
 */
export function onRoute(signal, show) {
  addEventListener("popstate", () => show(currentRoute()), { signal });
  show(currentRoute());
}

addEventListener("click", (event) => {
  const link = /** @type {Element} */ (event.target).closest("a");
  const href = link?.getAttribute("href");
  if (link?.ariaDisabled) {
    event.preventDefault();
  } else if (href?.startsWith("?") && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) {
    event.preventDefault();
    navigate(href);
  }
});
