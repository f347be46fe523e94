// Runs as points from the first to the last, with better scores higher.
import { toUnits } from "../board/bins.js";
import { el } from "../page/dom.js";
import { displayScore } from "../text/scores.js";

/** @typedef {import("../client/model.js").Run} Run */

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

const unitsOf = (/** @type {Run} */ run) => toUnits(run.scoreText);

/**
 * Returns the chart and its scale. A voided cheat would flatten the rest, so it stands at the edge of their scale.
 * @param {import("../client/model.js").Settings} settings
 * @param {Run[]} runs at least two, in order of arrival
 */
export function drawRuns(settings, runs) {
  const valid = runs.filter(({ status }) => status !== "VOID");
  const ordered = (valid.length > 0 ? valid : runs).toSorted((a, b) => Number(unitsOf(a) - unitsOf(b)));
  if (settings.order === "DESC") ordered.reverse();
  const [best, worst] = [ordered[0], ordered[ordered.length - 1]];
  const span = Number(unitsOf(worst) - unitsOf(best));
  const direction = settings.order === "DESC" ? -1 : 1;

  const points = runs.map((run, i) => {
    const behind = Number(unitsOf(run) - unitsOf(best));
    const depth = span === 0 ? 0.5 + Math.sign(behind) * direction : behind / span;
    return { run, x: `${(100 * i) / (runs.length - 1)}%`, y: `${100 * Math.min(Math.max(depth, -0.1), 1.1)}%` };
  });
  const counted = points.filter(({ run }) => run.status === "COUNTED");
  const lines = counted
    .slice(1)
    .map(({ x, y }, i) => svg("line", { x1: counted[i].x, y1: counted[i].y, x2: x, y2: y }));
  const dots = points.map(({ run, x, y }) =>
    svg(
      "circle",
      { cx: x, cy: y, r: 3.5, "data-status": run.status },
      svg("title", {}, displayScore(settings, run.scoreText)),
    ),
  );

  const ends = [...new Set([best, worst].map((run) => displayScore(settings, run.scoreText)))];
  const label = `${runs.length} runs, between ${ends.join(" and ")}`;
  return [
    el("p", { ariaHidden: "true" }, ...ends.map((score) => el("span", {}, score))),
    svg("svg", { role: "img", "aria-label": label }, ...lines, ...dots),
  ];
}
