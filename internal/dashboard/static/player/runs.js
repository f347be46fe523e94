// The followed player's runs, as a chart and a list.
import { runButtons } from "../manage/controls.js";
import { el, fillIfChanged, keyedList, part } from "../page/dom.js";
import { age } from "../text/format.js";
import { displayScore } from "../text/scores.js";
import { drawRuns } from "./run-chart.js";

/** @typedef {import("../client/model.js").Board} Board */
/** @typedef {import("../client/model.js").Run} Run */

const perStep = 20;
const mostRuns = 1000;
const statusLabels = { COUNTED: "", PENDING: "Pending", VOID: "Void" };

/**
 * @param {Board} board
 * @param {Run} run
 */
function createItem(board, run) {
  const element = el("li", {});
  return {
    element,
    update(/** @type {Run} */ { status, reason }) {
      element.dataset.status = status;
      const children = [
        el("data", { value: run.scoreText }, displayScore(board.settings, run.scoreText)),
        statusLabels[status] && el("span", { className: "status" }, statusLabels[status]),
        age(run.achievedAt),
        ...runButtons(board, { ...run, status, reason }),
        reason && el("bdi", { className: "reason" }, reason),
      ];
      fillIfChanged(element, children, [status, reason]);
    },
  };
}

/**
 * @param {Board} board
 * @param {() => void} readAgain called when `wanted` has grown
 */
export function createRuns(board, readAgain) {
  const showItems = keyedList(
    part("run-list"),
    (/** @type {Run} */ run) => run.id,
    (run) => createItem(board, run),
  );
  let wanted = perStep;
  part("more-runs").onclick = () => {
    wanted = Math.min(2 * wanted, mostRuns);
    readAgain();
  };
  return {
    wanted: () => wanted,
    /**
     * @param {Run[]} runs the last to arrive first
     * @param {boolean} more
     */
    show(runs, more) {
      part("runs").hidden = runs.length === 0;
      part("more-runs").hidden = !more || wanted === mostRuns;
      fillIfChanged(part("run-chart"), runs.length > 1 ? drawRuns(board.settings, runs.toReversed()) : [], [
        board,
        runs,
      ]);
      showItems(runs);
    },
  };
}
