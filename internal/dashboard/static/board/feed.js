// The board's feed of changes. It brings the moves, and tells the polls when there is something to read.
import { noteChange, refresh } from "../client/poll.js";
import { subscribe } from "../client/subscriptions.js";
import { every } from "../page/scope.js";

const query = `subscription Moves($name: String!, $top: Int!, $after: Version, $table: TableInput) {
  rankChanged(leaderboard: $name, top: $top, after: $after, table: $table) {
    kind version period { start } previousRank previousScore playerId player { name } entry { rank display }
  }
}`;

/**
 * @typedef {object} Change
 * @property {string} kind
 * @property {number} version
 * @property {{start: string} | null} period
 * @property {number | null} previousRank
 * @property {import("../client/json.js").ExactNumber | null} previousScore
 * @property {string} playerId set whenever `player` is
 * @property {{name: string | null} | null} player
 * @property {{rank: number, display: string} | null} entry
 */

/**
 * The API has no feed of a league's moves.
 * @param {import("../client/model.js").Board} board
 */
export const hasMoves = ({ at, table }) => !at && !table?.leagueOf;

/**
 * @param {import("../client/model.js").Board} board
 * @param {AbortSignal} signal
 * @param {(change: Change) => void} onChange called for the table on show, if it `hasMoves`
 */
export function watchFeed(board, signal, onChange) {
  /** @type {number | null} */
  let after = null;
  let currentStart = -Infinity;

  // Any change outside `top`, or to another table or the settings, still brings a CHECKPOINT.
  const scope = hasMoves(board) ? { top: 100, table: board.table } : { top: 1 };
  const variables = () => ({ name: board.name, after, ...scope });
  subscribe(signal, query, variables, (/** @type {{rankChanged: Change}} */ { rankChanged: change }) => {
    const opening = after === null;
    after = change.version;
    const start = change.period ? Date.parse(change.period.start) : currentStart;
    const inEndedPeriod = start < currentStart;
    currentStart = Math.max(start, currentStart);
    if (opening) return;
    if (change.kind === "RESET") refresh();
    else noteChange();
    if (hasMoves(board) && !inEndedPeriod) onChange(change);
  });

  // Other programs may write to such a board's sorted set, which no feed reports.
  if (board.settings.encoding === "COMPOSITE") every(5000, signal, noteChange);
}
