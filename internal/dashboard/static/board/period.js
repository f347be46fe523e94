// The period on show: the time left in it, whether it is final, and links to its neighbours.
import { instantBefore } from "../client/model.js";
import { now } from "../client/server-time.js";
import { part, setLink, setText } from "../page/dom.js";
import { linkTo, onRoute } from "../page/route.js";
import { every } from "../page/scope.js";
import { formatTimeLeft, instantFormat } from "../text/format.js";

/**
 * @param {Omit<import("../client/model.js").Board, "table">} board
 * @param {import("../client/model.js").Period} current
 * @param {AbortSignal} signal
 */
export function showPeriod({ period, finalAt, settings: { finalAfter, opensAt, closesAt } }, current, signal) {
  part("period").hidden = !period;
  if (!period) return;
  const [start, end] = [Date.parse(period.start), Date.parse(period.end)];
  const ended = period.start !== current.start;

  // The time left in a period is not the time left to play if the board opens later or closes sooner.
  const isOverruled = () => !ended && (Date.parse(opensAt ?? "") > now() || Date.parse(closesAt ?? "") < end);

  function describe() {
    if (isOverruled()) return "";
    if (!ended) return end > now() ? `${formatTimeLeft(end - now())} left` : "Ending";
    if (finalAt) return "Final";
    const untilFinal = finalAfter === null ? 0 : end + finalAfter * 1000 - now();
    return untilFinal > 0 ? `Ended · final in ${formatTimeLeft(untilFinal)}` : "Ended";
  }

  setText(part("period-span"), instantFormat.formatRange(start, end));
  onRoute(signal, () => {
    setLink("earlier", linkTo({ at: instantBefore(period), page: null }));
    setLink("later", ended && linkTo({ at: period.end === current.start ? null : period.end, page: null }));
  });
  every(250, signal, () => {
    setText(part("period-left"), describe());
    Object.assign(part("period-progress"), {
      hidden: isOverruled(),
      value: ended ? 1 : (now() - start) / (end - start),
    });
  });
}
