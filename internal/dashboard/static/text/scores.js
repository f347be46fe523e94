// Scores and tiebreakers in a board's own format.
import { toClock } from "./clock.js";
import { formatNumber, formatScore } from "./format.js";

/** @typedef {import("../client/model.js").Settings} Settings */
/** @typedef {import("../client/json.js").ExactNumber} ExactNumber */

/** @param {Pick<Settings, "format">} settings */
export const isTimed = (settings) => settings.format === "DURATION";

/**
 * Pads a number to the form of `scoreText`.
 * @param {ExactNumber} number
 * @param {number} decimals
 */
export function withDecimals(number, decimals) {
  const format = new Intl.NumberFormat("en", {
    useGrouping: false,
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
  });
  return format.format(/** @type {`${number}`} */ (JSON.stringify(number)));
}

/**
 * An entry's score. On a NUMBER board `display` lacks only the grouping of digits.
 * @param {Settings} settings
 * @param {{display: string}} entry
 */
export const displayEntry = (settings, { display }) => (isTimed(settings) ? display : formatScore(display));

/**
 * A score that comes without an entry, and so without `display`.
 * @param {Settings} settings
 * @param {string | ExactNumber} score a string has the board's decimals already
 */
export function displayScore(settings, score) {
  const text = typeof score === "string" ? score : withDecimals(score, settings.decimals);
  return isTimed(settings) ? toClock(text) : formatScore(text);
}

/**
 * @param {Settings} settings
 * @param {import("../client/model.js").Entry} entry
 */
export const displayTiebreakers = (settings, entry) =>
  settings.tiebreakers.map(({ decimals }, i) => formatScore(withDecimals(entry.tiebreakers[i], decimals)));

/**
 * Such as "#2 · 8,000".
 * @param {Settings} settings
 * @param {{rank: number, display: string}} entry
 */
export const displayStanding = (settings, entry) => `#${formatNumber(entry.rank)} · ${displayEntry(settings, entry)}`;
