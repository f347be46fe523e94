// Calls Tiebreak with the server key, and tries again while the outcome is unknown.
import { setTimeout as sleep } from "node:timers/promises";

export interface Tiebreak {
  url: string;
  serverKey: string;
}

/** The server said no, and would again. */
export class Refusal extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

const passingCodes = ["UNAVAILABLE", "OUTCOME_UNKNOWN", "RATE_LIMITED"];
const mostTries = 10;

async function tryOnce<Data>({ url, serverKey }: Tiebreak, query: string, variables: object): Promise<Data> {
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", authorization: `Bearer ${serverKey}` },
    body: JSON.stringify({ query, variables }),
    signal: AbortSignal.timeout(10_000),
  });
  const { data, errors } = await response.json();
  if (!errors) return data;
  const { message, extensions } = errors[0];
  throw passingCodes.includes(extensions?.code) ? new Error(message) : new Refusal(extensions?.code, message);
}

/** Only for what is safe to repeat: a query, or a write with an idempotency key. */
export async function call<Data>(tiebreak: Tiebreak, query: string, variables: object): Promise<Data> {
  for (let tries = 1; ; tries++) {
    try {
      return await tryOnce<Data>(tiebreak, query, variables);
    } catch (error) {
      if (error instanceof Refusal || tries === mostTries) throw error;
      await sleep(Math.min(100 * 2 ** tries, 5000) * (0.5 + Math.random() / 2));
    }
  }
}
