// JSON that keeps every digit: scores, tiebreakers and metadata hold numbers that a double would round.

/**
 * A number as the server wrote it. `JSON.stringify` gives its digits.
 * @typedef {number | {rawJSON: string}} ExactNumber
 */

const { rawJSON } = /** @type {JSON & {rawJSON: (text: string) => ExactNumber}} */ (JSON);

/**
 * @param {string} text
 * @returns {any}
 */
export function parseExactly(text) {
  return JSON.parse(text, (_key, value, /** @type {{source: string} | undefined} */ context = undefined) =>
    typeof value === "number" && context && context.source !== String(value) ? rawJSON(context.source) : value,
  );
}
