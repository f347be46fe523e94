// Shrinks a table of times that is too wide, since "1:02:10" cut short reads as another time.
import { part } from "./dom.js";
import { currentRoute } from "./route.js";

/** The full page scrolls sideways to the tiebreakers. The bare view cannot, so there they have to fit too. */
export function fitTimes() {
  const table = part("table");
  table.style.removeProperty("--fit");
  const last = currentRoute().bare ? table : /** @type {Element} */ (table.querySelector("th.score"));
  const needed = last.getBoundingClientRect().right - table.getBoundingClientRect().left;
  const room = /** @type {Element} */ (table.parentElement).clientWidth;
  // `clientWidth` is rounded, and so are the widths of glyphs at the smaller size.
  if (needed > room + 1) table.style.setProperty("--fit", String((0.98 * room) / needed));
}
