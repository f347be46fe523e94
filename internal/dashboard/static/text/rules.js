// A board's settings in words, for its header and for the forms that create and edit one.
import { displayScore, isTimed } from "./scores.js";

export const ruleLabels = {
  order: { DESC: "Highest wins", ASC: "Lowest wins" },
  aggregation: { BEST: "Best score counts", LATEST: "Latest score counts", SUM: "Scores add up" },
  ranks: { UNIQUE: "First come wins ties", SHARED: "Ties share: 1 2 2 4", DENSE: "Ties share: 1 2 2 3" },
  format: { NUMBER: "Number", DURATION: "Time, such as 1:02:10" },
  rounding: { NONE: "Refuse extra decimals", NEAREST: "To the nearest", DOWN: "Towards zero", UP: "Away from zero" },
  visibility: { PUBLIC: "Public", PLAYERS: "Players only", PRIVATE: "Private" },
};

/**
 * Such as "Times from 10:00 to 5:00:00" or "Scores up to 9,000". Null without bounds.
 * @param {import("../client/model.js").Settings} settings
 */
export function describeBounds(settings) {
  const [min, max] = [settings.minScore, settings.maxScore].map((at) => at !== null && displayScore(settings, at));
  if (!min && !max) return null;
  const range = min ? `from ${min}${max ? ` to ${max}` : ""}` : `up to ${max}`;
  return `${isTimed(settings) ? "Times" : "Scores"} ${range}`;
}

/** @param {import("../client/model.js").Settings} settings */
export const describeRules = (settings) =>
  [
    ruleLabels.order[settings.order],
    ...settings.tiebreakers.map(({ name, order }) => `Then ${order === "DESC" ? "highest" : "lowest"} ${name}`),
    ruleLabels.aggregation[settings.aggregation],
    ruleLabels.ranks[settings.ranks],
    isTimed(settings) && describeBounds(settings),
    settings.visibility !== "PUBLIC" && ruleLabels.visibility[settings.visibility],
  ].filter(Boolean);
