// Who the visitor is, and what that lets them do.
import { request } from "./api.js";

/**
 * @typedef {object} Viewer
 * @property {"ADMIN" | "MODERATOR" | "SERVER" | "PLAYER" | "ANONYMOUS"} role
 * @property {import("./model.js").Player | null} player
 * @property {string | null} keyName
 * @property {string | null} prefix
 */

/**
 * @param {string} [candidate] a credential to try in place of the visitor's
 * @returns {Promise<Viewer>}
 */
export async function readViewer(candidate) {
  const query = "query Viewer { viewer { role player { playerId name } keyName prefix } }";
  return (await request(query, {}, candidate)).viewer;
}

/** @typedef {ReturnType<typeof rightsOn>} Rights */

/**
 * @param {Viewer} viewer
 * @param {string} boardName
 */
export function rightsOn({ role, prefix }, boardName) {
  const within = boardName.startsWith(prefix ?? "");
  return {
    moderate: within && (role === "ADMIN" || role === "MODERATOR"),
    administer: within && role === "ADMIN",
  };
}
