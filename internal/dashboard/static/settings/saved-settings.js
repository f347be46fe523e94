// A board's settings as the store has them now, with those that only managing needs.
import { ApiError, request } from "../client/api.js";

// Lists and objects are sent back whole, so they are read with every field that their input type has.
const query = `query Settings($name: String!) {
  leaderboard(name: $name) {
    finalAt
    settings {
      title visibility format decimals rounding minScore maxScore opensAt closesAt playersCanSubmit encoding source
      keepRuns maxRuns playersCanPropose finalAfter schedule { unit keep } league { size } events { kinds top }
      segments { name playersCanSet values teams { best least } } tiers { name rank percent score division reward }
    }
  }
}`;

/**
 * Returns the settings by the names of their fields, or null if there is no such board.
 * @param {string} name
 * @returns {Promise<(import("../forms/fields.js").Values & import("../forms/typed-numbers.js").Notation) | null>}
 */
export async function readSettings(name) {
  try {
    const { leaderboard } = await request(query, { name });
    return leaderboard && { ...leaderboard.settings, ...leaderboard.settings.schedule, finalAt: leaderboard.finalAt };
  } catch (error) {
    const isMalformedName = error instanceof ApiError && error.code === "INVALID_INPUT";
    if (isMalformedName) return null;
    throw error;
  }
}
