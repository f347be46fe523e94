// A board's settings in words, for its header and for the form that creates one.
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
 * Such as "Times from 10:00 to 5:00:00". Null unless the board has times and bounds.
 * @param {import("../client/model.js").Settings} settings
 */
export function describeTimeBounds(settings) {
  const [min, max] = [settings.minScore, settings.maxScore].map((at) => at !== null && displayScore(settings, at));
  if (!isTimed(settings) || !(min || max)) return null;
  return min ? `Times from ${min}${max ? ` to ${max}` : ""}` : `Times up to ${max}`;
}

/** @param {import("../client/model.js").Settings} settings */
export const describeRules = (settings) =>
  [
    ruleLabels.order[settings.order],
    ...settings.tiebreakers.map(({ name, order }) => `Then ${order === "DESC" ? "highest" : "lowest"} ${name}`),
    ruleLabels.aggregation[settings.aggregation],
    ruleLabels.ranks[settings.ranks],
    describeTimeBounds(settings),
    settings.visibility !== "PUBLIC" && ruleLabels.visibility[settings.visibility],
  ].filter(Boolean);
