// Reading again what no subscription offers. Visitors behind one address share a rate limit, so reads are few.
import { report } from "./status.js";

const retryMs = 1500;

/** Makes every poll read again now. */
export const refresh = () => void dispatchEvent(new Event("refresh"));

/** Tells the polls that the board on show has changed. */
export const noteChange = () => void dispatchEvent(new Event("board-change"));

/**
 * Reads now, and again for as long as the page is visible.
 * @template Data
 * @param {object} pace the pause after a read
 * @param {number} [pace.busyMs] if the board has changed since it began
 * @param {number} [pace.idleMs] otherwise
 * @param {AbortSignal} signal
 * @param {() => Promise<Data>} read
 * @param {(data: Data) => void} show
 * @returns {(longestPauseMs?: number) => void} shortens the present pause, by default to nothing
 */
export function poll({ idleMs = 60_000, busyMs = idleMs }, signal, read, show) {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  let reading = false;
  let lastReadAt = 0;
  let pauseMs = 0;
  let failures = 0;

  function readWithin(longestPauseMs = 0) {
    pauseMs = Math.min(pauseMs, longestPauseMs);
    clearTimeout(timer);
    if (!reading) timer = setTimeout(run, lastReadAt + pauseMs - performance.now());
  }

  async function run() {
    if (signal.aborted || document.hidden) return;
    reading = true;
    pauseMs = idleMs;
    try {
      const data = await read();
      if (signal.aborted) return;
      failures = 0;
      report(run, null);
      show(data);
    } catch (error) {
      if (signal.aborted) return;
      const { message, code } = /** @type {import("./api.js").ApiError} */ (error);
      // When a period ends a whole hall reads at once. Jitter spreads out those refused, before it is worth a banner.
      if (failures++ > 0 || code !== "RATE_LIMITED") report(run, message);
      pauseMs = Math.min(pauseMs, Math.min(failures, 3) * retryMs * (0.5 + Math.random()));
    }
    reading = false;
    lastReadAt = performance.now();
    readWithin(idleMs);
  }

  addEventListener("refresh", () => readWithin(), { signal });
  addEventListener("board-change", () => readWithin(busyMs), { signal });
  signal.addEventListener("abort", () => report(run, null));
  run();
  return readWithin;
}

document.addEventListener("visibilitychange", refresh);
addEventListener("reconnected", refresh);
