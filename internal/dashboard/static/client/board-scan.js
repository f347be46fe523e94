// Looks through the boards for those that match, in bounded steps, since there may be any number of them.
import { request } from "./api.js";

const callsPerStep = 5;

/**
 * One step finds up to `scan.perStep` boards, or gives up after five calls.
 * @template Found
 * @param {object} scan
 * @param {string} scan.query takes `$after`, and selects the `nodes` and `pageInfo` of `leaderboards`
 * @param {object} scan.variables
 * @param {(board: Found) => unknown} scan.matches
 * @param {number} scan.perStep
 * @param {number} steps
 */
export async function scanBoards({ query, variables, matches, perStep }, steps) {
  /** @type {Found[]} */
  const boards = [];
  const wanted = steps * perStep;
  let pageInfo = { hasNextPage: true, endCursor: null };
  for (let call = 0; call < steps * callsPerStep && pageInfo.hasNextPage && boards.length < wanted; call++) {
    const { leaderboards } = await request(query, { ...variables, after: pageInfo.endCursor });
    boards.push(...leaderboards.nodes.filter(matches));
    pageInfo = leaderboards.pageInfo;
  }
  return { boards: boards.slice(0, wanted), more: pageInfo.hasNextPage || boards.length > wanted };
}
