// Bins of a round width over the bulk of a table's scores, in whole units so that 64-bit scores stay exact.

/** @typedef {{min: bigint, max: bigint}} Range both ends are included */
/** @typedef {{position: number, score: bigint}} Sample an entry; the best has position 0 */
/** @typedef {{start: bigint, width: bigint}} Grid where `gridBins` bins lie */

const [leastScore, greatestScore] = [-(2n ** 63n), 2n ** 63n - 1n];
/** The bins that the bulk leaves spare let it drift, and take in its scores that no sample found. */
const gridBins = 32n;
const [fewestBulkBins, mostBulkBins] = [8n, 24n];
/** How far in from each end of the table to sample, deepest first. */
const sampledShares = [0.25, 0.17, 0.1, 0.05, 0.01, 0.002];
/** A sample this many times deeper than was meant still serves. */
const slack = 1.2;
/** Tukey's fence for "far out", in distances between the quartiles. */
const fence = 3n;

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

/** @param {bigint[]} scores at least one */
export const rangeOf = (scores) => ({
  min: scores.reduce((a, b) => (a < b ? a : b)),
  max: scores.reduce((a, b) => (a > b ? a : b)),
});

/**
 * Distances from an end of the table. From five entries on, they leave out the end itself.
 * @param {number} total
 */
const depthsIn = (total) => sampledShares.map((share) => (total < 5 ? 0 : Math.floor(share * (total - 1)) || 1));

/** @param {number} total */
export const positionsToSample = (total) => depthsIn(total).flatMap((depth) => [depth, Math.max(total - 1 - depth, 0)]);

/**
 * The range of the samples that are not outliers.
 * @param {Sample[]} samples with both ends of the table among them
 * @param {number} total
 */
export function findBulk(samples, total) {
  const sorted = samples.toSorted((a, b) => a.position - b.position);
  const cores = depthsIn(total).map((depth) => {
    // The table may have grown since the positions were chosen. Lacking a near one, a sample further out will do.
    const top = sorted.findLast(({ position }) => position <= depth * slack) ?? sorted[0];
    const bottom = sorted.find(({ position }) => total - 1 - position <= depth * slack) ?? top;
    return rangeOf([top.score, bottom.score]);
  });
  // Where most players tie, the quartiles do too, and say nothing of the spread.
  const { min, max } = cores.find(({ min, max }) => min < max) ?? cores[0];
  const reach = fence * (max - min);
  return rangeOf(samples.map(({ score }) => score).filter((score) => min - reach <= score && score <= max + reach));
}

/**
 * Returns `present` for as long as it shows the bulk well, since another grid has to be counted afresh.
 * @param {Range} bulk
 * @param {Grid | null} present
 * @returns {Grid}
 */
export function chooseGrid({ min, max }, present) {
  const least = (max - min) / mostBulkBins + 1n;
  const magnitude = 10n ** BigInt(String(least).length - 1);
  const width = [1n, 2n, 5n].map((step) => step * magnitude).find((width) => width >= least) ?? 10n * magnitude;

  const covered = present && present.start <= min && max < present.start + gridBins * present.width;
  if (covered && (present.width <= width || (max - min) / present.width >= fewestBulkBins)) return present;
  const middle = (min + max) / 2n;
  return { start: middle - (((middle % width) + width) % width) - (gridBins / 2n) * width, width };
}

/**
 * The grid's bins, and one for outliers on each side. Every possible score is in exactly one.
 * @param {Grid} grid
 */
export function binsOf({ start, width }) {
  const edges = Array.from({ length: Number(gridBins) + 1 }, (_, i) => start + BigInt(i) * width);
  const bins = [leastScore, ...edges].map((min, i) => ({
    min: min < leastScore ? leastScore : min,
    max: i < edges.length && edges[i] <= greatestScore ? edges[i] - 1n : greatestScore,
    outlying: i === 0 || i === edges.length,
  }));
  return bins.filter(({ min, max }) => min <= max);
}

/**
 * Leaves out the empty bins around the bulk, and ends the outermost at the scores that the table has.
 * @template {Range & {outlying: boolean, count: number}} Bin
 * @param {Bin[]} bins
 * @param {Range} scores
 */
export function trimBins(bins, scores) {
  const inBulk = bins.map(({ outlying, count }) => !outlying && count > 0);
  const [first, last] = [inBulk.indexOf(true), inBulk.lastIndexOf(true)];
  return bins
    .filter(({ count }, i) => count > 0 || (first < i && i < last))
    .map((bin) => {
      const within = (/** @type {bigint} */ score) => (score < bin.min ? bin.min : score > bin.max ? bin.max : score);
      return { ...bin, min: within(scores.min), max: within(scores.max) };
    });
}
