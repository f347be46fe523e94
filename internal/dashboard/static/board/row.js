// One row of the table, which shows how far it moved.
import { playerOf } from "../client/model.js";
import { el, fill } from "../page/dom.js";
import { currentRoute, linkToPlayer, navigate } from "../page/route.js";
import { age, formatNumber, identity, shift } from "../text/format.js";
import { displayEntry, displayTiebreakers } from "../text/scores.js";
import { tierBadge } from "./tiers.js";

/** @typedef {{entry: import("../client/model.js").Entry, tied: boolean, followed: boolean, moving: boolean}} Row */

const shiftShownMs = 6000;

/**
 * @param {import("../client/model.js").Board} board
 * @param {number | undefined} lastRank
 */
export function createRow(board, lastRank) {
  const { settings } = board;
  // The bare view has no controls, so it would have no way back from a click.
  const link = currentRoute().bare ? null : el("a", { className: "identity" });
  const who = link ?? el("span", { className: "identity" });
  const rank = el("td", { className: "rank" });
  const moved = el("td", { className: "moved" });
  const element = el("tr", {}, rank, el("th", { className: "player", scope: "row" }, who), moved);
  element.onclick = ({ target }) => {
    const selecting = getSelection()?.isCollapsed === false;
    if (link && !link.contains(/** @type {Node} */ (target)) && !selecting) navigate(link.href);
  };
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
      if (link) link.href = linkToPlayer(entry.playerId);
      element.ariaCurrent = followed ? "true" : null;

      const state = JSON.stringify([{ ...entry, topPercent: 0 }, tied]);
      if (state === shown) return;
      shown = state;
      const { zone } = entry;
      Object.assign(element.dataset, { rank: entry.rank, zone: zone ?? "" });
      fill(rank, el("span", {}, formatNumber(entry.rank)));
      fill(who, ...identity(playerOf(entry)), tierBadge(board, entry), zone && el("span", { className: "zone" }, zone));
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
