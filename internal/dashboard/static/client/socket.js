// Subscriptions, over one graphql-transport-ws socket that reconnects for as long as the page is open.
import { refresh } from "./poll.js";
import { authorization, dropRefusedCredential } from "./credential.js";
import { parseExactly } from "./json.js";
import { disconnected, report } from "./status.js";

const heartbeatMs = 5000;
const resubscribeMs = 2000;
const longestRetryMs = 5000;
const forbiddenCloseCode = 4403;

/** @typedef {{query: string, variables: () => object, next: (data: any) => void, failed?: boolean}} Subscription */

/** @type {Map<string, Subscription>} */
const subscriptions = new Map();
let lastId = 0;
let failures = 0;
/** @type {WebSocket | null} */
let ready = null;
let hangUp = () => {};

/** Opens the socket, in place of any earlier one. It dispatches "connected" once the server accepts it. */
export function connect() {
  hangUp();
  const url = new URL("graphql", location.href.replace(/^http/, "ws"));
  const socket = new WebSocket(url, "graphql-transport-ws");

  // A network that vanishes closes nothing, so silence after a ping counts as a close.
  let heard = true;
  let timer = setInterval(() => {
    if (!heard) return retry();
    heard = false;
    send({ type: "ping" });
  }, heartbeatMs);

  hangUp = () => {
    clearInterval(timer);
    ready = socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  };
  function retry() {
    hangUp();
    report(connect, disconnected);
    // Jitter keeps a hall of screens from returning in the same instant.
    timer = setTimeout(connect, Math.min(500 * 2 ** failures++, longestRetryMs) * (0.5 + Math.random() / 2));
  }

  socket.onopen = () => socket.send(JSON.stringify({ type: "connection_init", payload: authorization() }));
  socket.onclose = ({ code }) => {
    retry();
    if (code === forbiddenCloseCode) dropRefusedCredential();
  };
  socket.onmessage = ({ data }) => {
    heard = true;
    const { type, id, payload } = parseExactly(data);
    if (type === "connection_ack") accept(socket);
    else if (type === "ping") send({ type: "pong" });
    else if (id) deliver(type, id, payload);
  };
}

/** @param {object} message */
const send = (message) => ready?.send(JSON.stringify(message));

/** @param {WebSocket} socket */
function accept(socket) {
  ready = socket;
  failures = 0;
  report(connect, null);
  for (const id of subscriptions.keys()) start(id);
  dispatchEvent(new Event("connected"));
  refresh();
}

/** @param {string} id */
function start(id) {
  const subscription = subscriptions.get(id);
  if (!subscription) return;
  send({ type: "subscribe", id, payload: { query: subscription.query, variables: subscription.variables() } });
  // A feed that resumes with nothing missed says nothing, so silence counts as success.
  if (subscription.failed) setTimeout(() => subscription.failed || report(subscription, null), resubscribeMs);
  subscription.failed = false;
}

/**
 * @param {"next" | "error" | "complete"} type
 * @param {string} id
 * @param {any} payload
 */
function deliver(type, id, payload) {
  const subscription = subscriptions.get(id);
  if (!subscription) return;
  const error = type === "error" ? payload[0] : payload?.errors?.[0];
  subscription.failed = Boolean(error);
  if (error) report(subscription, error.message);
  if (type !== "next") {
    // Its board may be gone, which the polls will notice, or may come back.
    const socket = ready;
    setTimeout(() => socket === ready && start(id), resubscribeMs);
    refresh();
  } else if (!error) {
    report(subscription, null);
    subscription.next(payload.data);
  }
}

/**
 * Keeps a subscription running until `signal` ends it.
 * @param {AbortSignal} signal
 * @param {string} query
 * @param {() => object} variables called again each time that it has to be restarted
 * @param {(data: any) => void} next
 */
export function subscribe(signal, query, variables, next) {
  const id = String(++lastId);
  const subscription = { query, variables, next };
  subscriptions.set(id, subscription);
  start(id);
  signal.addEventListener("abort", () => {
    subscriptions.delete(id);
    send({ type: "complete", id });
    report(subscription, null);
  });
}
