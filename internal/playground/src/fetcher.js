// Sends GraphiQL's operations, and says in words why a subscription's socket ended.
import { createGraphiQLFetcher } from "@graphiql/toolkit";
import { createClient } from "graphql-ws";

const url = new URL("graphql", location.href).href;

/** @param {unknown} error */
function inWords(error) {
  if (Array.isArray(error)) return error;
  const reason = error instanceof CloseEvent && error.reason;
  return [{ message: reason ? `The server closed the socket: ${reason}` : "The server cannot be reached." }];
}

/** @type {import("@graphiql/toolkit").Fetcher} */
export function fetcher(operation, options) {
  // It connects only for a subscription. Retrying would hide a wrong key behind a spinner.
  const client = createClient({
    url: url.replace(/^http/, "ws"),
    connectionParams: options?.headers,
    retryAttempts: 0,
  });
  /** @type {typeof client} */
  const wsClient = {
    ...client,
    subscribe: (payload, sink) =>
      client.subscribe(payload, {
        ...sink,
        // As a result it is shown without a stack trace.
        error(error) {
          sink.next({ errors: inWords(error) });
          sink.complete();
        },
      }),
  };
  return createGraphiQLFetcher({ url, wsClient, enableIncrementalDelivery: false })(operation, options);
}
