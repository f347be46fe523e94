// Chooses the transport: a websocket that reconnects for as long as the page is open, and event streams while it cannot.
import { request } from "./api.js";
import { dropRefusedCredential } from "./credential.js";
import { overEventStream } from "./event-stream.js";
import { openSocket } from "./socket.js";
import { disconnected, report } from "./status.js";
import { useTransport } from "./subscriptions.js";

/** @typedef {"offline" | "socket" | "streaming"} State */

const slowHandshakeMs = 3000;
const longestRetryMs = { offline: 5000, streaming: 60_000 };
const forbiddenCloseCode = 4403;

let attempt = new AbortController();
let failures = 0;
/** @type {State} */
let state = "offline";

/** Opens the socket, in place of any earlier one. */
export function connect() {
  attempt.abort();
  attempt = new AbortController();
  if (state === "socket") enter("offline", null);
  const slow = setTimeout(streamIfAnswered, slowHandshakeMs);
  attempt.signal.addEventListener("abort", () => clearTimeout(slow));

  /** @param {import("./subscriptions.js").Transport} transport */
  function onReady(transport) {
    clearTimeout(slow);
    failures = 0;
    enter("socket", transport);
  }
  openSocket(attempt.signal, onReady, onLost);
}

/** @param {number} [closeCode] */
function onLost(closeCode) {
  attempt.abort();
  attempt = new AbortController();
  if (state === "socket") {
    enter("offline", null);
    report(connect, disconnected);
  } else {
    streamIfAnswered();
  }
  // Jitter keeps a hall of screens from returning in the same instant.
  const pauseMs = Math.min(500 * 2 ** failures++, longestRetryMs[state === "streaming" ? state : "offline"]);
  const retry = setTimeout(connect, pauseMs * (0.5 + Math.random() / 2));
  attempt.signal.addEventListener("abort", () => clearTimeout(retry));
  if (closeCode === forbiddenCloseCode) dropRefusedCredential();
}

/** A server that answers a query and no handshake is behind something that blocks websockets. */
async function streamIfAnswered() {
  if (state !== "offline") return;
  const answered = await request("query Reachable { __typename }").catch((error) => error.code);
  if (state !== "offline") return;
  if (answered) enter("streaming", streams());
  else report(connect, disconnected);
}

// Over HTTP/1.1 a browser has six connections to a server for all its tabs, so hidden ones give theirs back.
const streams = () => (document.hidden ? null : overEventStream);
document.addEventListener("visibilitychange", () => state === "streaming" && useTransport(streams()));

/**
 * @param {State} next
 * @param {import("./subscriptions.js").Transport | null} transport
 */
function enter(next, transport) {
  state = next;
  useTransport(transport);
  if (next !== "offline") report(connect, null);
}
