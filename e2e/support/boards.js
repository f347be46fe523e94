// Boards and scores for tests to start from.

/** @typedef {import("./processes.js").Server} Server */
/** @typedef {Record<string, number | string>} Scores by player id, in order of arrival */

export const adminKey = "admin-key-of-the-end-to-end-tests";
export const serverKey = "server-key-of-the-end-to-end-tests";

/**
 * Players p1, p2 and so on, with scores that put them in that order on a DESC board: 10 x count down to 10.
 * @param {number} count
 */
export const numberedScores = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`p${i + 1}`, 10 * (count - i)]));

/**
 * @param {Server} server
 * @param {string} leaderboard
 * @param {Scores} scores
 * @param {string} [credential]
 */
export async function submit(server, leaderboard, scores, credential) {
  const inputs = Object.entries(scores).map(([playerId, score]) => ({ leaderboard, playerId, score }));
  const mutation = "mutation ($inputs: [SubmitScoreInput!]!) { submitScores(inputs: $inputs) { error { message } } }";
  for (const { error } of (await server.graphql(mutation, { inputs }, credential)).submitScores) {
    if (error) throw new Error(error.message);
  }
}

/**
 * @param {Server} server
 * @param {{name: string}} input a CreateLeaderboardInput
 * @param {Scores} [scores]
 * @param {string} [credential]
 */
export async function createBoard(server, input, scores = {}, credential) {
  const mutation = "mutation ($input: CreateLeaderboardInput!) { createLeaderboard(input: $input) { id } }";
  await server.graphql(mutation, { input }, credential);
  await submit(server, input.name, scores, credential);
}

/**
 * @param {Server} server
 * @param {string} playerId
 * @param {string} name
 */
export function rename(server, playerId, name) {
  const mutation = "mutation ($playerId: ID!, $name: String) { updatePlayer(playerId: $playerId, name: $name) { id } }";
  return server.graphql(mutation, { playerId, name });
}
