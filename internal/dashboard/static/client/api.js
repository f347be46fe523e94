// Queries and mutations, over HTTP.
import { authorization, dropRefusedCredential } from "./credential.js";
import { parseExactly } from "./json.js";
import { noteServerTime } from "./server-time.js";
import { disconnected } from "./status.js";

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
    noteServerTime(response);
    body = parseExactly(await response.text());
  } catch {
    throw new ApiError(disconnected);
  }
  if (response.status === 401 && !candidate) dropRefusedCredential();
  if (body?.errors) throw new ApiError(body.errors[0].message, body.errors[0].extensions?.code);
  // A gateway that gave up on the server may answer in JSON of its own.
  if (!body?.data) throw new ApiError(disconnected);
  return body.data;
}
