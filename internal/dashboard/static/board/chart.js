// The histogram of scores: one `count` per bar, so its cost does not grow with the board.
import { poll } from "../client/poll.js";
import { splitIntoBins, toScoreText, toUnits } from "./bins.js";
import { el, fill, keyedList, part } from "../page/dom.js";
import { displayScore } from "../text/scores.js";
import { formatEntrants, readTable } from "./table-choice.js";

/** @typedef {{index: number, min: string, max: string, count: number, height: number, followed: boolean}} Bar */

const mostBars = 30;
const endScores = {
  parameters: "$followed: [ID!]!",
  fields: `best: entries(first: 1) { nodes { scoreText } }
    worst: entries(last: 1) { nodes { scoreText } }
    followed: among(playerIds: $followed) { nodes { scoreText } }`,
};

/**
 * @param {import("../client/model.js").Board} board
 * @param {string | null} playerId
 * @returns {Promise<Bar[]>}
 */
async function readBars(board, playerId) {
  const { settings } = board;
  const ends = await readTable(board, endScores, { followed: playerId ? [playerId] : [] });
  const [best, worst, followed] = ["best", "worst", "followed"].map((key) => ends?.[key].nodes[0]?.scoreText);
  if (!best || !worst) return [];
  const [low, high] = [toUnits(best), toUnits(worst)].sort((a, b) => Number(a - b));
  const bins = splitIntoBins(low, high, mostBars).map(({ min, max }) => ({
    min: toScoreText(min, settings.decimals),
    max: toScoreText(max, settings.decimals),
    followed: Boolean(followed) && min <= toUnits(followed) && toUnits(followed) <= max,
  }));

  // The bounds travel as variables, so the server sees the same few documents again and again.
  const parameters = bins.map((_, i) => `$min${i}: Score, $max${i}: Score`).join();
  const fields = bins.map((_, i) => `bin${i}: count(min: $min${i}, max: $max${i})`).join();
  const bounds = Object.assign({}, ...bins.map(({ min, max }, i) => ({ [`min${i}`]: min, [`max${i}`]: max })));
  /** @type {number[]} */
  const counts = Object.values((await readTable(board, { parameters, fields }, bounds)) ?? {});
  const tallest = Math.max(1, ...counts);
  return counts.map((count, index) => {
    const { min, max, followed } = bins[index];
    const labels = { min: displayScore(settings, min), max: displayScore(settings, max) };
    return { ...labels, followed, index, count, height: count / tallest };
  });
}

/** @param {import("../client/model.js").Board} board */
function createBar(board) {
  const element = el("li", {});
  return {
    element,
    update(/** @type {Bar} */ { min, max, count, height, followed }) {
      const range = min === max ? min : `${min} to ${max}`;
      element.title = element.ariaLabel = `${range}: ${formatEntrants(board, count)}`;
      element.className = count === 0 ? "vacant" : followed ? "followed" : "";
      element.style.setProperty("--height", String(height));
    },
  };
}

/**
 * Returns a function that keeps the chart current, with one player's bar standing out.
 * @param {import("../client/model.js").Board} board
 */
export function createChart(board) {
  const showBars = keyedList(
    part("bars"),
    (/** @type {Bar} */ bar) => String(bar.index),
    () => createBar(board),
  );
  /** @param {Bar[]} bars */
  function show(bars) {
    showBars(bars);
    const ends = bars.length > 0 ? [bars[0].min, bars[bars.length - 1].max] : [];
    fill(part("axis"), ...ends.map((score) => el("span", {}, score)));
  }
  show([]);
  return (/** @type {string | null} */ playerId, /** @type {AbortSignal} */ signal) =>
    poll({ busyMs: 10_000 }, signal, () => readBars(board, playerId), show);
}
