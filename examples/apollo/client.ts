// An Apollo Client for Tiebreak: queries and mutations over HTTP, subscriptions over graphql-ws.
import { ApolloClient, ApolloLink, HttpLink, InMemoryCache } from "@apollo/client";
import { SetContextLink } from "@apollo/client/link/context";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { createClient } from "graphql-ws";
import { timeout } from "rxjs";
import { typePolicies } from "./cache.js";

// A network that is gone often fails nothing: it only stops answering.
const patienceMs = 10_000;

/** `getToken` is asked before each request and each connection, so it can renew a token that has expired. */
export function createTiebreakClient(url: string, getToken: () => Promise<string | null>): ApolloClient {
  async function authorization() {
    const token = await getToken();
    return token ? { authorization: `Bearer ${token}` } : undefined;
  }

  const http = ApolloLink.from([
    new ApolloLink((operation, forward) => forward(operation).pipe(timeout(patienceMs))),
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
