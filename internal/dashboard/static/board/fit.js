// Shrinks a table that is too wide, since a score cut short reads as another score.
import { part } from "../page/dom.js";
import { currentRoute } from "../page/route.js";

const mostPasses = 8;
/** Below this the full page would rather scroll sideways to the columns after the score. The bare view cannot. */
const leastComfortableFit = 0.7;

/**
 * Shrinks the table's text until the right edge of one of its parts is in view, or it is down to `least`.
 * @param {Element} last
 * @param {number} from the present fit
 * @param {number} least
 */
function shrinkToShow(last, from, least) {
  const table = part("table");
  const room = /** @type {Element} */ (table.parentElement).getBoundingClientRect().width;
  let fit = from;
  // Borders keep their size and glyphs' widths are rounded, so one pass may fall short.
  for (let pass = 0; pass < mostPasses && fit > least; pass++) {
    const needed = last.getBoundingClientRect().right - table.getBoundingClientRect().left;
    if (needed < room + 0.5) break;
    fit = Math.max(least, (fit * 0.99 * room) / needed);
    table.style.setProperty("--fit", String(fit));
  }
  return fit;
}

function fit() {
  const table = part("table");
  table.style.removeProperty("--fit");
  const fitOfAll = shrinkToShow(table, 1, currentRoute().bare ? 0 : leastComfortableFit);
  shrinkToShow(table.querySelector("td.score") ?? table, fitOfAll, 0);
}

/**
 * Keeps the table fitted as its room and its cells change. Returns a function that fits it at once.
 * @param {AbortSignal} signal
 */
export function keepFitted(signal) {
  // An arrow comes and goes between pages. Ages tick each second, but their column has room to spare.
  const cells = new MutationObserver((changes) => changes.some(({ target }) => target.nodeName !== "TIME") && fit());
  cells.observe(part("rows"), { childList: true, subtree: true });
  // The list of boards or a scrollbar may take room later. Unlike the table, the header keeps its size during a fit.
  const room = new ResizeObserver(fit);
  room.observe(/** @type {Element} */ (part("title").closest("header")));
  addEventListener("resize", fit, { signal });
  signal.addEventListener("abort", () => {
    cells.disconnect();
    room.disconnect();
    part("table").style.removeProperty("--fit");
  });
  return () => {
    cells.takeRecords();
    fit();
  };
}
