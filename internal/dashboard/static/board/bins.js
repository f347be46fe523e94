// Splits a range of scores into bins of a round width, in whole units so that 64-bit scores stay exact.

/** @param {string} scoreText */
export const toUnits = (scoreText) => BigInt(scoreText.replace(".", ""));

/**
 * @param {bigint} units
 * @param {number} decimals
 */
export function toScoreText(units, decimals) {
  const digits = String(units < 0n ? -units : units).padStart(decimals + 1, "0");
  const point = digits.length - decimals;
  return (units < 0n ? "-" : "") + digits.slice(0, point) + (decimals > 0 ? "." : "") + digits.slice(point);
}

/**
 * Returns at most `most` + 1 bins that cover `low` to `high` exactly. Both ends of a bin are included.
 * @param {bigint} low
 * @param {bigint} high
 * @param {number} most
 */
export function splitIntoBins(low, high, most) {
  const least = (high - low) / BigInt(most) + 1n;
  const magnitude = 10n ** BigInt(String(least).length - 1);
  const width = [1n, 2n, 5n].map((step) => step * magnitude).find((width) => width >= least) ?? 10n * magnitude;

  const bins = [];
  for (let start = low - (((low % width) + width) % width); start <= high; start += width) {
    const end = start + width - 1n;
    bins.push({ min: start < low ? low : start, max: end > high ? high : end });
  }
  return bins;
}
