// A board's title, its rules, and whether it is open.
import { now } from "../client/server-time.js";
import { el, fill, part, setText } from "../page/dom.js";
import { every } from "../page/scope.js";
import { formatTimeLeft } from "../text/format.js";
import { describeRules } from "../text/rules.js";
import { describeTable } from "./table-choice.js";

/** @typedef {import("../client/model.js").Board} Board */

/**
 * @param {Board} board
 * @param {string | null} tableName
 */
export function showTitle({ name, settings }, tableName) {
  const title = settings.title || name;
  const suffix = tableName ? ` · ${tableName}` : "";
  document.title = `${title}${suffix} · Tiebreak`;
  fill(part("title"), el("bdi", {}, title), suffix && el("bdi", { className: "table-name" }, suffix));
}

/** @param {Board} board */
function describeWindow({ settings: { opensAt, closesAt, finalAfter }, period, finalAt }) {
  const [untilOpen, untilClosed] = [opensAt, closesAt].map((instant) => Date.parse(instant ?? "") - now());
  if (finalAt && !period) return "Closed · final";
  const untilFinal = period || finalAfter === null ? 0 : untilClosed + finalAfter * 1000;
  if (untilClosed <= 0) return untilFinal > 0 ? `Closed · final in ${formatTimeLeft(untilFinal)}` : "Closed";
  if (untilOpen > 0) return `Opens in ${formatTimeLeft(untilOpen)}`;
  return closesAt ? `Closes in ${formatTimeLeft(untilClosed)}` : "";
}

/**
 * @param {Board} board
 * @param {AbortSignal} signal
 */
export function showHeader(board, signal) {
  showTitle(board, board.table && describeTable(board.table));
  const rules = describeRules(board.settings).map((rule) => el("li", {}, rule));
  fill(part("rules"), el("li", {}, el("code", {}, board.name)), ...rules);
  every(250, signal, () => setText(part("window"), board.at ? "" : describeWindow(board)));
}
