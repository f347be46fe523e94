import { CombinedGraphQLErrors, type ErrorLike } from "@apollo/client";
import { useEffect } from "react";
import type { ErrorCode } from "./generated.js";

const passingCodes: ErrorCode[] = ["UNAVAILABLE", "RATE_LIMITED", "OUTCOME_UNKNOWN", "INTERNAL"];
const retryEveryMs = 2000;

/** Whether another try may succeed: the network failed, or the server could not answer just now. */
export const isPassing = (error: ErrorLike) =>
  !CombinedGraphQLErrors.is(error) ||
  error.errors.every(({ extensions }) => passingCodes.includes(extensions?.code as ErrorCode));

/** Calls `retry` a moment after each passing error. */
export function useRetry(error: ErrorLike | undefined, retry: () => unknown) {
  useEffect(() => {
    if (!error || !isPassing(error)) return;
    // On a beat that starts at page load: one page's retries share a connection, and different pages' are spread out.
    const timer = setTimeout(() => retry(), retryEveryMs - (performance.now() % retryEveryMs));
    return () => clearTimeout(timer);
  }, [error, retry]);
}
