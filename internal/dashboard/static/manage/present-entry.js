// A player's entry as it is now, which may not be what a form was opened on.
import { request } from "../client/api.js";
import { entryFields } from "../client/model.js";

/** @typedef {import("../client/model.js").Entry} Entry */

const query = `query PresentEntry($name: String!, $at: Time!, $playerId: ID!) {
  leaderboard(name: $name, at: $at) { entry(playerId: $playerId) { ${entryFields} } }
}`;

/**
 * @param {string} name the board's
 * @param {string} playerId
 * @param {string} at any instant of the period
 * @returns {Promise<Entry | null>}
 */
export const readEntry = async (name, playerId, at) =>
  (await request(query, { name, playerId, at })).leaderboard?.entry ?? null;
