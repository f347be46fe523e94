// The fields for a score and its tiebreakers, in the forms that submit and correct one.
import { textField } from "../page/dialog.js";
import { describeTimeBounds } from "../text/rules.js";
import { isTimed, readScore, withDecimals } from "../text/scores.js";

/** @typedef {import("../client/model.js").Board} Board */

// A phone's numeric keyboards have no colon.
const timeField = { inputMode: "text", placeholder: "m:ss, h:mm:ss or seconds" };

/**
 * @param {Board} board
 * @param {import("../client/model.js").Entry} [entry]
 */
export const scoreFields = ({ settings }, entry) => [
  textField("score", "Score", { required: true, value: entry?.display ?? "", ...(isTimed(settings) && timeField) }),
  ...settings.tiebreakers.map(({ name, decimals }, i) =>
    textField(`tiebreaker${i}`, name, {
      required: true,
      value: entry ? withDecimals(entry.tiebreakers[i], decimals) : "",
    }),
  ),
];

/**
 * Scores travel as strings, so no digit is lost.
 * @param {Board} board
 * @param {Record<string, string>} values
 */
export const scoreInput = ({ name, settings }, values) => ({
  leaderboard: name,
  score: readScore(settings, values.score),
  tiebreakers: settings.tiebreakers.map((_, i) => values[`tiebreaker${i}`]),
});

/**
 * Throws a refusal again, in clock times if it is about bounds, which the server gives in seconds.
 * @param {Board} board
 * @param {import("../client/api.js").ApiError} error
 * @returns {never}
 */
export function explainBounds({ settings }, error) {
  // An overflow has the same code.
  const outside = error.code === "SCORE_OUT_OF_RANGE" && /minScore|maxScore/.test(error.message);
  const bounds = outside && describeTimeBounds(settings);
  throw bounds ? new Error(`This board takes only ${bounds.toLowerCase()}.`) : error;
}
