// Properties of the chart's bins, over seeded tables of 1 to a million scores.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  binsOf,
  chooseGrid,
  findBulk,
  positionsToSample,
  rangeOf,
  trimBins,
} from "../internal/dashboard/static/board/bins.js";

const [least, greatest] = [-(2n ** 63n), 2n ** 63n - 1n];

let seed = 1;
const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
const pick = (choices) => choices[Math.floor(random() * choices.length)];

/** Each gives the score, from 0 to 1, at a share of the way up the table. */
const shapes = {
  even: (share) => share,
  bell: (share) => 0.5 + Math.log(share / (1 - share)) / 32,
  tailed: (share) => -Math.log(1 - share) / 16,
  mostlyTied: (share) => Math.max(0, share - 0.8),
  allTied: () => 0,
};

/** A table is a function from a position to its score, rising, so that a million entries cost nothing. */
function randomTable() {
  const total = pick([1, 2, 3, 5, 11, 12, 30, 1000, 54_321, 1_000_000]);
  const shape = pick(Object.keys(shapes));
  const span = pick([3, 1000, 1e6, 1e12]);
  const base = pick([0n, -500n, 2n ** 62n + 1n, least, greatest - BigInt(span)]);
  const someOutliers = () => (total > 10 ? pick([0, 1, Math.floor(total / 12)]) : 0);
  const [below, above] = [base === least ? 0 : someOutliers(), base > 2n ** 62n + 1n ? 0 : someOutliers()];
  /** @param {number} i */
  function scoreAt(i) {
    if (i < below) return least + BigInt(i);
    if (i >= total - above) return greatest - BigInt(total - 1 - i);
    return base + BigInt(Math.floor(span * shapes[shape]((i - below + 0.5) / (total - below - above))));
  }
  return { total, shape, span, base, below, above, descending: random() < 0.5, scoreAt };
}

function countUpTo({ total, scoreAt }, score) {
  let [low, high] = [0, total];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (scoreAt(middle) <= score) low = middle + 1;
    else high = middle;
  }
  return low;
}

function sample({ total, descending, scoreAt }) {
  const ends = Array.from({ length: Math.min(total, 10) }, (_, i) => [i, total - 1 - i]);
  return [...ends, ...positionsToSample(total)]
    .flat()
    .map((position) => ({ position, score: scoreAt(descending ? total - 1 - position : position) }));
}

const sum = (bars) => bars.reduce((sum, { count }) => sum + count, 0);

test("the bars count each score once, show the bulk's shape, and keep outliers apart", () => {
  let grid = null;
  for (let round = 0; round < 1000; round++) {
    const table = randomTable();
    const { total, shape, span, below, above } = table;
    const about = JSON.stringify({ round, ...table, base: String(table.base) });
    const samples = sample(table);
    const bulk = findBulk(samples, total);
    grid = chooseGrid(bulk, grid);
    assert.equal(chooseGrid(bulk, grid), grid, `the grid settles: ${about}`);

    const bins = binsOf(grid);
    const expectedStarts = [least, ...bins.map(({ max }) => max + 1n)];
    assert.deepEqual([...bins.map(({ min }) => min), greatest + 1n], expectedStarts, `no gap or overlap: ${about}`);

    const countIn = ({ min, max }) => countUpTo(table, max) - countUpTo(table, min - 1n);
    const counted = bins.map((bin) => ({ ...bin, count: countIn(bin) }));
    const bars = trimBins(counted, rangeOf(samples.map(({ score }) => score)));
    assert.equal(sum(bars), total, about);
    assert.deepEqual(
      bars.map(countIn),
      bars.map(({ count }) => count),
      `the labels are true: ${about}`,
    );
    assert.deepEqual([bars[0].min, bars.at(-1).max], [table.scoreAt(0), table.scoreAt(total - 1)], about);
    assert.ok(bars.length <= 34 && !bars.slice(1, -1).some(({ outlying }) => outlying), about);

    // Where the rest tie, several far scores are all the spread there is.
    const tied = span < 1000 || shape.endsWith("Tied");
    if (tied && Math.max(below, above) > 1) continue;
    assert.ok((!below || bars[0].outlying) && (!above || bars.at(-1).outlying), `outliers are marked: ${about}`);
    const inBulk = bars.filter(({ outlying }) => !outlying);
    if (total < 11 || tied) continue;
    assert.ok(inBulk.length >= 8, `the bulk has ${inBulk.length} bars: ${about}`);
    assert.ok(sum(inBulk) >= 0.9 * (total - below - above), `the bulk has ${sum(inBulk)} scores: ${about}`);
  }
});
