// The parts of the schema that the page reads: each selection with the type of its result.

/** @typedef {import("./json.js").ExactNumber} ExactNumber */
/** @typedef {{start: string, end: string}} Period */
/** @typedef {{playerId: string, name: string | null}} Player */

/** @param {Period} period */
export const instantBefore = (period) => new Date(Date.parse(period.start) - 1).toISOString();

/**
 * @typedef {object} Entry
 * @property {string} playerId
 * @property {{name: string | null}} player
 * @property {number} rank
 * @property {string} scoreText
 * @property {string} display
 * @property {ExactNumber[]} tiebreakers
 * @property {string} achievedAt
 * @property {ExactNumber} [topPercent] this and the rest only on the table's rows
 * @property {{name: string} | null} [tier]
 * @property {string} [zone] in a league: "promotion" or "demotion"
 */
export const entryFields = "playerId player { name } rank scoreText display tiebreakers achievedAt";

/**
 * Whom an entry is about. Its own id counts, because a team's profile has another: SEGMENT:VALUE.
 * @param {Pick<Entry, "playerId" | "player">} entry
 * @returns {Player}
 */
export const playerOf = ({ playerId, player }) => ({ playerId, name: player.name });

/**
 * @param {Entry | null} a
 * @param {Entry | null} b
 */
export function isSameScore(a, b) {
  const [left, right] = [a, b].map((entry) =>
    JSON.stringify([entry?.scoreText, entry?.tiebreakers, entry?.achievedAt]),
  );
  return left === right;
}

/**
 * @typedef {object} Page
 * @property {Entry[]} nodes
 * @property {number} totalCount
 * @property {number} version
 * @property {string} [absence] why it has no rows, where that needs more than the usual words
 */

/**
 * @typedef {object} Run
 * @property {string} id
 * @property {Player} player
 * @property {string} scoreText
 * @property {ExactNumber[]} tiebreakers
 * @property {string} achievedAt
 * @property {"COUNTED" | "PENDING" | "VOID"} status
 * @property {string | null} reason
 */
export const runFields = "id player { playerId name } scoreText tiebreakers achievedAt status reason";

/** @typedef {{player: Player, reason: string | null, at: string}} Ban */
export const banFields = "player { playerId name } reason at";

/** @typedef {{name: string, promote: number, demote: number}} Division */

/**
 * @typedef {object} Tier
 * @property {string} name
 * @property {number | null} rank
 * @property {number | null} percent
 * @property {ExactNumber | null} score
 * @property {string | null} division
 */

/**
 * @typedef {object} Settings
 * @property {string | null} title
 * @property {"DESC" | "ASC"} order
 * @property {"BEST" | "LATEST" | "SUM"} aggregation
 * @property {"UNIQUE" | "SHARED" | "DENSE"} ranks
 * @property {number} decimals
 * @property {"NUMBER" | "DURATION"} format
 * @property {ExactNumber | null} minScore
 * @property {ExactNumber | null} maxScore
 * @property {{name: string, order: "DESC" | "ASC", decimals: number}[]} tiebreakers
 * @property {{name: string, teams: object | null}[]} segments
 * @property {"PUBLIC" | "PLAYERS" | "PRIVATE"} visibility
 * @property {"EXACT" | "COMPOSITE"} encoding
 * @property {string | null} opensAt
 * @property {string | null} closesAt
 * @property {string | null} source
 * @property {{size: number, divisions: Division[]} | null} league
 * @property {boolean} keepRuns
 * @property {Tier[]} tiers
 * @property {number | null} finalAfter
 */
export const settingsFields = `id title order aggregation ranks decimals format minScore maxScore visibility encoding
  tiebreakers { name order decimals } segments { name teams { least } } opensAt closesAt source keepRuns finalAfter
  league { size divisions { name promote demote } } tiers { name rank percent score division }`;

/**
 * A `TableInput`, with one field set, or null for the whole table.
 * @typedef {{segment?: {name: string, value: string}, teams?: string, leagueOf?: string} | null} Table
 */

/**
 * One table of a board in one period.
 * @typedef {object} Board
 * @property {string} name
 * @property {Settings} settings
 * @property {Table} table
 * @property {string | null} at an instant of an ended period, or null for the current one
 * @property {Period | null} period
 * @property {string | null} finalAt
 * @property {boolean} hasFollowers
 * @property {import("./viewer.js").Viewer} viewer
 * @property {import("./viewer.js").Rights} may
 */
