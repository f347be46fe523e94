// The table, whose rows slide to their new places.
import { el, fill, keyedList, part } from "../page/dom.js";
import { keepFitted } from "./fit.js";
import { createRow } from "./row.js";

/** @typedef {import("../client/model.js").Entry} Entry */
/** @typedef {import("./row.js").Row} Row */

const slide = { duration: 550, easing: "cubic-bezier(0.3, 0.8, 0.3, 1)" };
const originKeptMs = 3000;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * @param {import("../client/model.js").Board} board
 * @param {AbortSignal} signal
 */
export function createTable(board, signal) {
  const { settings, table } = board;
  const heading = (/** @type {string} */ className, /** @type {string} */ label) =>
    el("th", { className, scope: "col" }, label);
  fill(
    part("columns"),
    heading("rank", "Rank"),
    heading("player", table?.teams ? "Team" : "Player"),
    heading("moved", "Moved"),
    heading("score", "Score"),
    ...settings.tiebreakers.map(({ name }) => heading("tiebreaker", name)),
    heading("achieved", "Achieved"),
  );

  /**
   * Where players just came from, which a page cannot say of a row that is new to it.
   * @type {Map<string, number>}
   */
  const origins = new Map();
  const body = part("rows");
  const showRows = keyedList(
    body,
    (/** @type {Row} */ row) => row.entry.playerId,
    (row) => createRow(board, origins.get(row.entry.playerId)),
  );
  let rowsById = showRows([]);
  const fit = keepFitted(signal);

  return {
    /**
     * Takes a move from the feed, which may arrive before or after the page that shows it.
     * @param {import("./feed.js").Change} change
     */
    explain({ playerId, previousRank: from, entry }) {
      if (!from || !entry) return;
      const row = rowsById.get(playerId);
      if (row) {
        row.explain(from, entry.rank);
      } else {
        origins.set(playerId, from);
        setTimeout(() => origins.get(playerId) === from && origins.delete(playerId), originKeptMs);
      }
    },
    /**
     * @param {Entry[]} entries
     * @param {string | null} followedId
     * @param {boolean} moving false for the first page of a view, whose rows came from nowhere
     */
    show(entries, followedId, moving) {
      const columns = entries.map(({ scoreText, tiebreakers }) => JSON.stringify([scoreText, tiebreakers]));
      const rows = entries.map((entry, i) => ({
        entry,
        tied: columns[i] === columns[i - 1] || columns[i] === columns[i + 1],
        followed: entry.playerId === followedId,
        moving,
      }));
      const change = () => {
        rowsById = showRows(rows);
        fit();
      };
      if (moving && !reducedMotion.matches) slideDuring(body, change);
      else change();
    },
  };
}

/**
 * Runs `change`, then slides each row from where it was to where it is. New rows rise from below the table.
 * @param {HTMLElement} body
 * @param {() => void} change
 */
function slideDuring(body, change) {
  const tops = () => new Map([...body.children].map((row) => [row, row.getBoundingClientRect().top]));
  const before = tops();
  for (const animation of body.getAnimations({ subtree: true })) if (animation.id === "slide") animation.cancel();
  change();
  const { bottom } = body.getBoundingClientRect();
  for (const [row, top] of tops()) {
    const distance = (before.get(row) ?? bottom) - top;
    if (Math.abs(distance) < 1) continue;
    // A climbing row passes in front of those that it overtakes.
    const zIndex = distance > 0 ? 1 : 0;
    const from = { translate: `0 ${distance}px`, opacity: before.has(row) ? 1 : 0, zIndex };
    row.animate([from, { translate: "0 0", opacity: 1, zIndex }], { ...slide, id: "slide" });
  }
}
