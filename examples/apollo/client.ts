// An Apollo Client for Tiebreak: queries and mutations over HTTP, subscriptions over graphql-ws.
import { ApolloClient, ApolloLink, HttpLink, InMemoryCache, ServerError } from "@apollo/client";
import { SetContextLink } from "@apollo/client/link/context";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { createClient } from "graphql-ws";
import { catchError, of, timeout } from "rxjs";
import { typePolicies } from "./cache.js";

// A network that is gone often fails nothing: it only stops answering.
const patienceMs = 10_000;

// Apollo reports only the status of some refusals, such as a bad token's 401. The message and the code are in the body.
function readRefusal(error: unknown) {
  if (!ServerError.is(error) || !error.bodyText.startsWith('{"errors":')) throw error;
  return of(JSON.parse(error.bodyText));
}

/** `getToken` is asked before each request and each connection, so it can renew a token that has expired. */
export function createTiebreakClient(url: string, getToken: () => Promise<string | null>): ApolloClient {
  async function authorization() {
    const token = await getToken();
    return token ? { authorization: `Bearer ${token}` } : undefined;
  }

  const http = ApolloLink.from([
    new ApolloLink((operation, forward) => forward(operation).pipe(timeout(patienceMs), catchError(readRefusal))),
    new SetContextLink(async () => ({ headers: await authorization() })),
    new HttpLink({ uri: url }),
  ]);

  let pongDeadline: ReturnType<typeof setTimeout>;
  const socket = createClient({
    url: url.replace(/^http/, "ws"),
    connectionParams: authorization,
    // graphql-ws would reconnect in silence. This way each subscription fails, and useLive says so and starts it again.
    retryAttempts: 0,
    connectionAckWaitTimeout: patienceMs,
    keepAlive: patienceMs,
    on: {
      ping(received) {
        if (!received) pongDeadline = setTimeout(() => socket.terminate(), patienceMs);
      },
      pong: () => clearTimeout(pongDeadline),
      closed: () => clearTimeout(pongDeadline),
    },
  });

  return new ApolloClient({
    link: ApolloLink.split(({ operationType }) => operationType === "subscription", new GraphQLWsLink(socket), http),
    cache: new InMemoryCache({ typePolicies }),
  });
}
