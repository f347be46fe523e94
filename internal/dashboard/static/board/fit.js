// Shrinks a table of times that is too wide, since "1:02:10" cut short reads as another time.
import { part } from "../page/dom.js";
import { currentRoute } from "../page/route.js";

const mostPasses = 3;

/** The full page scrolls sideways to the tiebreakers. The bare view cannot, so there they have to fit too. */
function fit() {
  const table = part("table");
  table.style.removeProperty("--fit");
  const last = currentRoute().bare ? table : /** @type {Element} */ (table.querySelector("th.score"));
  const room = /** @type {Element} */ (table.parentElement).clientWidth;
  // Some paddings keep their size and glyphs' widths are rounded, so one pass may fall short.
  for (let pass = 0, fit = 1; pass < mostPasses; pass++) {
    const needed = last.getBoundingClientRect().right - table.getBoundingClientRect().left;
    if (Math.round(needed) <= room) return;
    fit *= (0.98 * room) / needed;
    table.style.setProperty("--fit", String(fit));
  }
}

/**
 * Returns a function to call after the rows have changed.
 * @param {AbortSignal} signal
 */
export function keepFitted(signal) {
  addEventListener("resize", fit, { signal });
  signal.addEventListener("abort", () => part("table").style.removeProperty("--fit"));
  return fit;
}
