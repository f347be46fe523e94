// What it takes to reach each of a board's tiers.
import { el, fill, part } from "../page/dom.js";
import { formatNumber } from "../text/format.js";
import { displayScore } from "../text/scores.js";

/**
 * @param {import("../client/model.js").Settings} settings
 * @param {import("../client/model.js").Tier} tier
 */
function describeBound(settings, { rank, percent, score }) {
  if (score !== null) return `${displayScore(settings, score)} or better`;
  if (rank === 1) return "Rank 1";
  return `Top ${rank ? formatNumber(rank) : `${JSON.stringify(percent)}%`}`;
}

/** @param {import("../client/model.js").Board} board */
export function showTiers({ settings, finalAt }) {
  // A final period keeps the tiers that it had, which only its rows tell.
  part("tiers").hidden = settings.tiers.length === 0 || Boolean(finalAt);
  const items = settings.tiers.map((tier) => {
    const bound = describeBound(settings, tier) + (tier.division ? ` in ${tier.division}` : "");
    return el("li", {}, el("bdi", { className: "tier" }, tier.name), el("span", {}, bound));
  });
  fill(part("tier-list"), ...items);
}

/**
 * Every table has tiers of its own, but only one table's are rewarded. Badges elsewhere would promise too much.
 * @param {import("../client/model.js").Board} board
 * @param {import("../client/model.js").Entry | null} entry
 */
export function tierBadge({ settings, table }, entry) {
  const rewarded = settings.league ? Boolean(table?.leagueOf) : !table;
  return rewarded && entry?.tier && el("bdi", { className: "tier" }, entry.tier.name);
}
