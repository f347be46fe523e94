// Keeps subscriptions running, on whichever transport is up, and starts again those that end.
import { report } from "./status.js";

const resubscribeMs = 2000;

/**
 * @typedef {object} Sink
 * @property {(data: any) => void} next
 * @property {(error?: {message: string, extensions?: {code?: string}}) => void} end
 */

/**
 * Runs one operation until it ends or `signal` stops it.
 * @typedef {(operation: {query: string, variables: object}, sink: Sink, signal: AbortSignal) => void} Transport
 */

/** @type {Transport | null} */
let transport = null;

/**
 * Moves every subscription to a transport, or with null holds them until there is one.
 * @param {Transport | null} next
 */
export function useTransport(next) {
  transport = next;
  dispatchEvent(new Event("transport"));
}

/**
 * Keeps a subscription running until `signal` ends it.
 * @param {AbortSignal} signal
 * @param {string} query
 * @param {() => object} variables called again each time that it has to be restarted
 * @param {(data: any) => void} show
 */
export function subscribe(signal, query, variables, show) {
  let attempt = new AbortController();

  function start() {
    attempt.abort();
    if (!transport) return;
    const mine = (attempt = new AbortController());
    // A feed that resumes with nothing missed says nothing, so silence counts as success.
    let timer = setTimeout(() => report(start, null), resubscribeMs);
    mine.signal.addEventListener("abort", () => clearTimeout(timer));
    /** @type {Sink} */
    const sink = {
      next(data) {
        report(start, null);
        show(data);
      },
      end(error) {
        clearTimeout(timer);
        timer = setTimeout(start, resubscribeMs * (0.5 + Math.random()));
        report(start, error?.message ?? "The server ended the feed.");
        if (error?.extensions?.code === "NOT_FOUND") dispatchEvent(new Event("board-gone"));
      },
    };
    transport({ query, variables: variables() }, sink, mine.signal);
  }

  addEventListener("transport", start, { signal });
  signal.addEventListener("abort", () => {
    attempt.abort();
    report(start, null);
  });
  start();
}
