// The histogram of scores: the shape of the bulk, between bars that count the outliers.
import { poll } from "../client/poll.js";
import { el, fill, keyedList, part } from "../page/dom.js";
import { displayScore } from "../text/scores.js";
import { binsOf, chooseGrid, findBulk, rangeOf, toScoreText, trimBins } from "./bins.js";
import { survey } from "./chart-survey.js";
import { formatEntrants } from "./table-choice.js";

/** @typedef {import("../client/model.js").Board} Board */
/** @typedef {{min: string, max: string, count: number, height: number, outlying: boolean, followed: boolean}} Bar */

/** The first learns the table's size, the second finds its quartiles, and the third counts the bins that suit them. */
const mostSurveys = 3;

/**
 * Returns a function that reads the bars. It remembers the bins, so one request does while they suit the scores.
 * @param {Board} board
 * @returns {(playerId: string | null) => Promise<Bar[]>}
 */
function barReader(board) {
  const display = (/** @type {bigint} */ units) =>
    displayScore(board.settings, toScoreText(units, board.settings.decimals));
  /** @type {import("./bins.js").Grid | null} */
  let grid = null;
  let total = 0;

  return async (playerId) => {
    for (let surveys = 1; ; surveys++) {
      const counted = grid;
      const bins = counted ? binsOf(counted) : [];
      const found = await survey(board, playerId, total, bins);
      if (!found) return [];
      total = found.total;
      grid = chooseGrid(findBulk(found.samples, total), counted);
      if (grid !== counted && surveys < mostSurveys) continue;

      const tallest = Math.max(...found.counts);
      return trimBins(
        bins.map((bin, i) => ({ ...bin, count: found.counts[i] })),
        rangeOf(found.samples.map(({ score }) => score)),
      ).map(({ min, max, count, outlying }) => ({
        min: display(min),
        max: display(max),
        count,
        height: count / tallest,
        outlying,
        followed: found.followed.some((score) => min <= score && score <= max),
      }));
    }
  };
}

/** @param {Board} board */
function createBar(board) {
  const element = el("li", {});
  return {
    element,
    update(/** @type {Bar} */ { min, max, count, height, outlying, followed }) {
      const range = min === max ? min : `${min} to ${max}`;
      element.title = element.ariaLabel = `${outlying ? "Outliers, " : ""}${range}: ${formatEntrants(board, count)}`;
      element.className = count === 0 ? "vacant" : followed ? "followed" : "";
      element.classList.toggle("outlying", outlying);
      element.style.setProperty("--height", String(height));
    },
  };
}

/**
 * Labels the ends of the bulk, and under them the outliers, since a touch screen shows no bar's title.
 * @param {Board} board
 * @param {Bar[]} bars
 */
function showAxis(board, bars) {
  const bulk = bars.filter(({ outlying }) => !outlying);
  if (bulk.length === 0) return fill(part("axis"));
  const [first, last] = [bars[0], bars[bars.length - 1]];
  fill(
    part("axis"),
    el("span", {}, bulk[0].min),
    el("span", {}, bulk[bulk.length - 1].max),
    first.outlying && el("small", {}, `${formatEntrants(board, first.count)} below, down to ${first.min}`),
    last.outlying && el("small", {}, `${formatEntrants(board, last.count)} above, up to ${last.max}`),
  );
}

/**
 * Returns a function that keeps the chart current, with one player's bar standing out.
 * @param {Board} board
 */
export function createChart(board) {
  const readBars = barReader(board);
  const showBars = keyedList(
    part("bars"),
    (/** @type {Bar & {index: number}} */ bar) => String(bar.index),
    () => createBar(board),
  );
  /** @param {Bar[]} bars */
  function show(bars) {
    showBars(bars.map((bar, index) => ({ ...bar, index })));
    showAxis(board, bars);
  }
  show([]);
  return (/** @type {string | null} */ playerId, /** @type {AbortSignal} */ signal) =>
    poll({ busyMs: 10_000 }, signal, () => readBars(playerId), show);
}
