// The table's rows, which slide to their new places and show how far they moved.
import { el, fill, keyedList, part } from "../page/dom.js";
import { keepFitted } from "./fit.js";
import { age, formatNumber, identity, shift } from "../text/format.js";
import { playerOf } from "../client/model.js";
import { linkToPlayer } from "../page/route.js";
import { displayEntry, displayTiebreakers } from "../text/scores.js";

/** @typedef {import("../client/model.js").Entry} Entry */
/** @typedef {{entry: Entry, tied: boolean, followed: boolean, moving: boolean}} Row */

const slide = { duration: 550, easing: "cubic-bezier(0.3, 0.8, 0.3, 1)" };
const shiftShownMs = 6000;
const originKeptMs = 3000;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * @param {import("../client/model.js").Board} board
 * @param {AbortSignal} signal
 */
export function createTable({ settings, table }, signal) {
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
    (row) => createRow(settings, origins.get(row.entry.playerId)),
  );
  let rowsById = showRows([]);
  const fit = keepFitted(signal);

  return {
    /**
     * Takes a move from the feed, which may arrive before or after the page that shows it.
     * @param {string} playerId
     * @param {number} from
     * @param {number} to
     */
    noteMove(playerId, from, to) {
      const row = rowsById.get(playerId);
      if (row) {
        row.explain(from, to);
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

/**
 * @param {import("../client/model.js").Settings} settings
 * @param {number | undefined} lastRank
 */
function createRow(settings, lastRank) {
  const link = el("a", { className: "identity" });
  const rank = el("td", { className: "rank" });
  const player = el("th", { className: "player", scope: "row" }, link);
  const moved = el("td", { className: "moved" });
  const element = el("tr", {}, rank, player, moved);
  let shown = "";

  /** @param {number} places */
  function showShift(places) {
    const arrow = shift(places);
    fill(moved, arrow);
    setTimeout(() => arrow.remove(), shiftShownMs);
  }

  return {
    element,
    explain(/** @type {number} */ from, /** @type {number} */ to) {
      if (to === lastRank && to !== from && !moved.firstChild) showShift(from - to);
    },
    update(/** @type {Row} */ { entry, tied, followed, moving }) {
      if (moving && lastRank && lastRank !== entry.rank) showShift(lastRank - entry.rank);
      lastRank = entry.rank;
      link.href = linkToPlayer(entry.playerId);
      element.ariaCurrent = followed ? "true" : null;

      const state = JSON.stringify([entry, tied]);
      if (state === shown) return;
      shown = state;
      element.dataset.rank = String(entry.rank);
      fill(rank, el("span", {}, formatNumber(entry.rank)));
      fill(link, ...identity(playerOf(entry)));
      while (moved.nextSibling) moved.nextSibling.remove();
      const tie = tied && el("span", { className: "tie", title: "Equal scores are listed earliest first" }, "tie");
      const score = el("data", { value: entry.scoreText }, displayEntry(settings, entry));
      moved.after(
        el("td", { className: "score" }, tie, score),
        ...displayTiebreakers(settings, entry).map((text) => el("td", { className: "tiebreaker" }, text)),
        el("td", { className: "achieved" }, age(entry.achievedAt)),
      );
    },
  };
}
