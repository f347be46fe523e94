// Each part of the page runs until an AbortSignal ends it.

/**
 * Returns a function that runs `start` in place of the previous run, unless `key` is the same as last time.
 * @param {AbortSignal} parent ends every run
 */
export function restarter(parent) {
  let run = new AbortController();
  /** @type {string | undefined} */
  let running;
  parent.addEventListener("abort", () => run.abort());
  return (/** @type {unknown} */ key, /** @type {(signal: AbortSignal) => void} */ start) => {
    if (parent.aborted || JSON.stringify(key) === running) return;
    running = JSON.stringify(key);
    run.abort();
    run = new AbortController();
    start(run.signal);
  };
}

/**
 * Calls `tick` now, and then at an interval.
 * @param {number} intervalMs
 * @param {AbortSignal} signal
 * @param {() => void} tick
 */
export function every(intervalMs, signal, tick) {
  const timer = setInterval(tick, intervalMs);
  signal.addEventListener("abort", () => clearInterval(timer));
  tick();
}
