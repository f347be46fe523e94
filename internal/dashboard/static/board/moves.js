// The list of recent moves.
import { playerOf } from "../client/model.js";
import { subscribe } from "../client/subscriptions.js";
import { el, keyedList, part, setText } from "../page/dom.js";
import { every, restarter } from "../page/scope.js";
import { formatNumber, nameOf, shift } from "../text/format.js";
import { displayEntry, displayScore, isTimed } from "../text/scores.js";
import { hasMoves } from "./feed.js";

/** @typedef {import("./feed.js").Change & {arrivedAt: number}} Move */

const movesShown = 8;
const leastWatchMs = 5000;
const liveNames = `subscription Movers($name: String!, $playerIds: [ID!]!, $table: TableInput) {
  entriesChanged(leaderboard: $name, playerIds: $playerIds, first: ${movesShown}, throttleMs: 1000, table: $table) {
    version nodes { playerId player { name } }
  }
}`;

/**
 * A removal may be a ban or an erasure, so it names nobody.
 * @type {Record<string, (move: Move) => string>}
 */
const notes = {
  SYNC: () => "Some moves may have been missed.",
  RESET: () => "The table started afresh.",
  REMOVED: ({ previousRank }) => `The entry at #${previousRank} left the table.`,
};

/**
 * Returns a function that takes the feed's changes.
 * @param {import("../client/model.js").Board} board
 * @param {AbortSignal} signal
 * @returns {(change: import("./feed.js").Change) => void}
 */
export function showMoves(board, signal) {
  part("feed").hidden = !hasMoves(board);
  /** @type {Move[]} */
  let moves = [];
  const restartWatch = restarter(signal);
  let watchedAt = -Infinity;

  /** Keeps the movers' names current, and drops those who are gone. Each new watch costs an operation. */
  function watchMovers() {
    const isRecent = (/** @type {number} */ instant) => performance.now() - instant < leastWatchMs;
    const turningOver = moves.length === movesShown && isRecent(moves[movesShown - 1].arrivedAt);
    if (turningOver || isRecent(watchedAt)) return;
    const playerIds = [...new Set(moves.filter(({ entry }) => entry).map(({ playerId }) => playerId))].sort();
    restartWatch(playerIds, (signal) => {
      if (playerIds.length === 0) return;
      watchedAt = performance.now();
      const variables = () => ({ name: board.name, playerIds, table: board.table });
      subscribe(signal, liveNames, variables, ({ entriesChanged: { version, nodes } }) => {
        const players = new Map(nodes.map((/** @type {Move} */ { playerId, player }) => [playerId, player]));
        moves = moves.flatMap((move) => {
          if (!move.entry || move.version > version || !playerIds.includes(move.playerId)) return move;
          return players.has(move.playerId) ? { ...move, player: players.get(move.playerId) } : [];
        });
      });
    });
  }

  const showItems = keyedList(
    part("moves"),
    (/** @type {Move} */ move) => `${move.kind} ${move.version}`,
    (move) => createItem(board.settings, move),
  );
  // Drawn on a timer, because a busy board sends more changes than there are frames.
  every(300, signal, () => {
    showItems(moves);
    watchMovers();
  });

  return (change) => {
    if (change.kind === "RESET") moves = [];
    if (change.kind === "REMOVED") moves = moves.filter((move) => !move.entry || move.playerId !== change.playerId);
    if (!change.entry && !(change.kind in notes)) return;
    moves = [{ ...change, arrivedAt: performance.now() }, ...moves.slice(0, movesShown - 1)];
  };
}

/**
 * @param {import("../client/model.js").Settings} settings
 * @param {Move} move
 * @returns {{element: Element, update?: (move: Move) => void}}
 */
function createItem(settings, move) {
  const { kind, entry, previousRank, previousScore } = move;
  if (!entry) return { element: el("li", { className: "note" }, notes[kind](move)) };

  const name = el("bdi", { className: "name" });
  const places = previousRank && previousRank - entry.rank;
  const standstill = el("span", { className: places === null ? "shift new" : "shift" }, places === null ? "new" : "–");
  const previous = isTimed(settings) && previousScore !== null && displayScore(settings, previousScore);
  const was = previous && previous !== entry.display && el("small", {}, ` was ${previous}`);
  const score = el("span", { className: "score" }, displayEntry(settings, entry), was);
  const rank = el("b", {}, `#${formatNumber(entry.rank)}`);
  return {
    element: el("li", {}, places ? shift(places) : standstill, name, score, rank),
    update: ({ playerId, player }) => player && setText(name, nameOf(playerOf({ playerId, player }))),
  };
}
