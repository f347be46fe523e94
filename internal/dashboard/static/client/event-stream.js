// The transport where websockets are blocked: server-sent events, one request for each subscription.
// An EventSource could not send a credential, except in its URL.
import { authorization, dropRefusedCredential } from "./credential.js";
import { parseExactly } from "./json.js";
import { disconnected } from "./status.js";

// The server sends a comment every 15 s.
const longestSilenceMs = 20_000;

/**
 * Yields the results in a stream of events, until it ends or goes silent.
 * @param {Response} response
 */
async function* resultsOf(response) {
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const silence = setTimeout(() => reader.cancel(), longestSilenceMs);
    const { value, done } = await reader.read().finally(() => clearTimeout(silence));
    if (done) return;
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) if (line.startsWith("data: ")) yield parseExactly(line.slice("data: ".length));
  }
}

/** @type {import("./subscriptions.js").Transport} */
export async function overEventStream(operation, sink, signal) {
  let error = { message: disconnected };
  try {
    const response = await fetch("graphql", {
      method: "POST",
      headers: { "content-type": "application/json", accept: "text/event-stream", ...authorization() },
      body: JSON.stringify(operation),
      signal,
    });
    if (response.status === 401) dropRefusedCredential();
    for await (const { data, errors } of response.ok ? resultsOf(response) : [await response.json()]) {
      if (signal.aborted) return;
      if (errors) {
        error = errors[0];
        break;
      }
      sink.next(data);
    }
  } catch {
    // The connection broke, as `error` says already.
  }
  if (!signal.aborted) sink.end(error);
}
