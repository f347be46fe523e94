import type { ErrorLike, OperationVariables, TypedDocumentNode } from "@apollo/client";
import { useSubscription } from "@apollo/client/react";
import { useState } from "react";
import { useRetry } from "./retry.js";

/** The last data received, and the error since then, if any. */
export type Live<Data = unknown> = { data?: Data; error?: ErrorLike };

/**
 * Follows a subscription whose every message is the whole state, and starts it again after a passing error.
 * The last data outlives a change of variables too: to drop it, give the component a `key`.
 */
export function useLive<Data, Variables extends OperationVariables>(
  subscription: TypedDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
): Live<Data> {
  // useSubscription forgets its data on an error, and its error on a restart.
  const [live, setLive] = useState<Live<Data>>({});
  const { error, restart } = useSubscription<Data, OperationVariables>(subscription, {
    variables,
    fetchPolicy: "no-cache",
    // A component that joined another's subscription would miss the first message.
    context: { queryDeduplication: false },
    onData: ({ data: { data } }) => setLive({ data }),
    onError: (error) => setLive(({ data }) => ({ data, error })),
  });
  useRetry(error, restart);
  return live;
}
