// Queries and mutations, over HTTP.
import { authorization, dropRefusedCredential } from "./credential.js";
import { parseExactly } from "./json.js";
import { every } from "../page/scope.js";
import { disconnected, report } from "./status.js";

const timeoutMs = 10_000;

export class ApiError extends Error {
  /**
   * @param {string} message
   * @param {string} [code] absent if the server gave no answer
   */
  constructor(message, code) {
    super(message);
    this.code = code;
  }
}

/**
 * Returns an operation's data, or throws its first error as an ApiError.
 * @param {string} query
 * @param {object} [variables]
 * @param {string} [candidate] a credential to try in place of the visitor's
 * @returns {Promise<any>}
 */
export async function request(query, variables, candidate) {
  let response, body;
  try {
    response = await fetch("graphql", {
      method: "POST",
      headers: { "content-type": "application/json", ...authorization(candidate) },
      body: JSON.stringify({ query, variables }),
      signal: AbortSignal.timeout(timeoutMs),
    });
    body = parseExactly(await response.text());
  } catch {
    throw new ApiError(disconnected);
  }
  if (response.status === 401 && !candidate) dropRefusedCredential();
  if (body.errors) throw new ApiError(body.errors[0].message, body.errors[0].extensions?.code);
  return body.data;
}

/** Makes every poll read again now. */
export const refresh = () => void dispatchEvent(new Event("refresh"));

/**
 * Keeps showing what no subscription offers, by reading it at an interval while the page is visible.
 * @template Data
 * @param {number} intervalMs
 * @param {AbortSignal} signal
 * @param {() => Promise<Data>} read
 * @param {(data: Data) => void} show
 */
export function poll(intervalMs, signal, read, show) {
  let reading = false;
  let wanted = false;
  async function run() {
    wanted = true;
    if (reading) return;
    reading = true;
    while (wanted && !signal.aborted && !document.hidden) {
      wanted = false;
      try {
        const data = await read();
        if (signal.aborted) return;
        report(run, null);
        show(data);
      } catch (error) {
        if (!signal.aborted) report(run, /** @type {Error} */ (error).message);
      }
    }
    reading = false;
  }
  addEventListener("refresh", run, { signal });
  signal.addEventListener("abort", () => report(run, null));
  every(intervalMs, signal, run);
}

document.addEventListener("visibilitychange", refresh);
