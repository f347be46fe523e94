// The period on show: the time left in it, and links to its neighbours.
import { part, setLink, setText } from "../page/dom.js";
import { formatDuration } from "../text/format.js";
import { linkTo, onRoute } from "../page/route.js";
import { every } from "../page/scope.js";

const spanFormat = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short", hourCycle: "h23" });

/**
 * @param {import("../client/model.js").Period | null} shown
 * @param {import("../client/model.js").Period} current
 * @param {AbortSignal} signal
 */
export function showPeriod(shown, current, signal) {
  part("period").hidden = !shown;
  if (!shown) return;
  const [start, end] = [Date.parse(shown.start), Date.parse(shown.end)];
  const ended = shown.start !== current.start;

  setText(part("period-span"), spanFormat.formatRange(start, end));
  onRoute(signal, () => {
    setLink("earlier", linkTo({ at: new Date(start - 1).toISOString(), page: null }));
    setLink("later", ended && linkTo({ at: shown.end === current.start ? null : shown.end, page: null }));
  });
  every(250, signal, () => {
    const left = ended ? 0 : end - Date.now();
    const label = left > 0 ? `${formatDuration(Math.ceil(left / 1000), 2)} left` : "Ending";
    setText(part("period-left"), ended ? "Ended" : label);
    /** @type {HTMLProgressElement} */ (part("period-progress")).value = 1 - left / (end - start);
  });
}
