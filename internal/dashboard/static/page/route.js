// What the page shows is all in its URL, so every view can be linked to.

const defaultRows = { full: 12, bare: 10 };
const mostRows = 100;
const mostPages = 10_000_000; // keeps the offset within a GraphQL Int

/** @typedef {ReturnType<typeof currentRoute>} Route */

/**
 * @param {URLSearchParams} params
 * @returns {import("../client/model.js").Table}
 */
function tableIn(params) {
  const [name, teams] = [params.get("segment"), params.get("teams")];
  if (name) return { segment: { name, value: params.get("value") ?? "" } };
  return teams ? { teams } : null;
}

export function currentRoute() {
  const params = new URLSearchParams(location.search);
  const count = (/** @type {string} */ name, /** @type {number} */ fallback, /** @type {number} */ most) =>
    Math.min(Math.max(parseInt(params.get(name) ?? "") || fallback, 1), most);
  const bare = params.get("view") === "bare";
  return {
    board: params.get("board") || null,
    player: params.get("player") || null,
    at: params.get("at") || null,
    table: tableIn(params),
    page: count("page", 1, mostPages),
    rows: count("rows", bare ? defaultRows.bare : defaultRows.full, mostRows),
    bare,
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
 * The parameters of a table's first page.
 * @param {import("../client/model.js").Table} table
 */
const topOf = (table) => ({
  segment: table?.segment?.name ?? null,
  value: table?.segment?.value ?? null,
  teams: table?.teams ?? null,
  player: null,
  page: null,
});

/** @param {string | null} board */
export const linkToBoard = (board) => linkTo({ board, at: null, ...topOf(null) });

/** @param {import("../client/model.js").Table} table */
export const linkToTable = (table) => linkTo(topOf(table));

/** @param {string | null} player */
export const linkToPlayer = (player) => linkTo({ player, page: null });

/**
 * @param {string} href
 * @param {"pushState" | "replaceState"} [how]
 */
export function navigate(href, how = "pushState") {
  history[how](null, "", href);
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
