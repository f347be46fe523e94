// The feed of recent moves.
import { noteChange, refresh } from "../client/poll.js";
import { el, keyedList, part } from "../page/dom.js";
import { formatNumber, nameOf, shift } from "../text/format.js";
import { playerOf } from "../client/model.js";
import { every } from "../page/scope.js";
import { displayEntry, displayScore, isTimed } from "../text/scores.js";
import { subscribe } from "../client/socket.js";

const movesShown = 8;
const query = `subscription Moves($name: String!, $after: Version, $table: TableInput) {
  rankChanged(leaderboard: $name, top: 100, after: $after, table: $table) {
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

/** @type {Record<string, string>} */
const notes = { SYNC: "Some moves may have been missed.", RESET: "The table started afresh." };

/**
 * @param {import("../client/model.js").Board} board
 * @param {(playerId: string, from: number, to: number) => void} onMove
 * @param {AbortSignal} signal
 */
export function showMoves({ name, settings, table }, onMove, signal) {
  /** @type {Change[]} */
  let changes = [];
  /** @type {number | null} */
  let after = null;
  let currentStart = -Infinity;

  const variables = () => ({ name, after, table });
  subscribe(signal, query, variables, (/** @type {{rankChanged: Change}} */ { rankChanged: change }) => {
    const opening = after === null;
    after = change.version;
    if (!opening) noteChange();
    const start = change.period ? Date.parse(change.period.start) : currentStart;
    if (change.player && start < currentStart) return; // a correction in an ended period
    currentStart = Math.max(start, currentStart);
    if (change.kind === "RESET") refresh();
    const { player, previousRank, entry } = change;
    if (player && previousRank && entry) onMove(change.playerId, previousRank, entry.rank);
    if (player || (change.kind in notes && !opening)) changes = [change, ...changes.slice(0, movesShown - 1)];
  });

  // Drawn on a timer, because a busy board sends more changes than there are frames.
  const showItems = keyedList(
    part("moves"),
    (/** @type {Change} */ change) => `${change.kind} ${change.version}`,
    (change) => createItem(settings, change),
  );
  every(300, signal, () => showItems(changes));
}

/**
 * @param {import("../client/model.js").Settings} settings
 * @param {Change} change
 */
function createItem(settings, { kind, playerId, player, entry, previousRank, previousScore }) {
  if (!player) return { element: el("li", { className: "note" }, notes[kind]) };
  const name = el("bdi", { className: "name" }, nameOf(playerOf({ playerId, player })));
  if (!entry) return { element: el("li", {}, el("span", { className: "shift down" }, "out"), name) };

  const places = previousRank && previousRank - entry.rank;
  const standstill = el("span", { className: places === null ? "shift new" : "shift" }, places === null ? "new" : "–");
  const previous = isTimed(settings) && previousScore !== null && displayScore(settings, previousScore);
  const was = previous && previous !== entry.display && el("small", {}, ` was ${previous}`);
  const score = el("span", { className: "score" }, displayEntry(settings, entry), was);
  const rank = el("b", {}, `#${formatNumber(entry.rank)}`);
  return { element: el("li", {}, places ? shift(places) : standstill, name, score, rank) };
}
