// The transport of choice: one graphql-transport-ws socket for all subscriptions.
import { authorization } from "./credential.js";
import { parseExactly } from "./json.js";

const heartbeatMs = 5000;

/**
 * Opens a socket, which lasts until it is lost or `signal` closes it.
 * @param {AbortSignal} signal
 * @param {(transport: import("./subscriptions.js").Transport) => void} onReady
 * @param {(closeCode?: number) => void} onLost
 */
export function openSocket(signal, onReady, onLost) {
  const socket = new WebSocket(new URL("graphql", location.href.replace(/^http/, "ws")), "graphql-transport-ws");
  const send = (/** @type {object} */ message) =>
    socket.readyState === socket.OPEN && socket.send(JSON.stringify(message));
  /** @type {Map<string, import("./subscriptions.js").Sink>} */
  const sinks = new Map();
  let lastId = 0;

  /** @type {import("./subscriptions.js").Transport} */
  function transport(payload, sink, signal) {
    const id = String(++lastId);
    sinks.set(id, sink);
    send({ type: "subscribe", id, payload });
    signal.addEventListener("abort", () => sinks.delete(id) && send({ type: "complete", id }));
  }

  // A network that vanishes closes nothing, so silence after a ping counts as a close.
  let heard = true;
  const heartbeat = setInterval(() => {
    if (!heard) return onLost();
    heard = false;
    send({ type: "ping" });
  }, heartbeatMs);

  socket.onopen = () => send({ type: "connection_init", payload: authorization() });
  socket.onclose = ({ code }) => onLost(code);
  socket.onmessage = ({ data }) => {
    heard = true;
    const { type, id, payload } = parseExactly(data);
    if (type === "connection_ack") onReady(transport);
    else if (type === "ping") send({ type: "pong" });
    else if (type === "next" && !payload.errors) sinks.get(id)?.next(payload.data);
    else sinks.get(id)?.end(type === "error" ? payload[0] : payload?.errors[0]);
  };
  signal.addEventListener("abort", () => {
    clearInterval(heartbeat);
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  });
}
