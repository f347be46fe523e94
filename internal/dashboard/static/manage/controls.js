// Which controls a board, a player and a run get. The rest of the page knows no more of managing than this file.
import { now } from "../client/server-time.js";
import { el, fill, part, toast } from "../page/dom.js";
import { currentRoute } from "../page/route.js";
import { every } from "../page/scope.js";
import { editBoard } from "../settings/edit-board.js";
import { bansPanel } from "./bans.js";
import { deleteBoard, resetBoard } from "./board-actions.js";
import { finalizePeriod } from "./finalize.js";
import { mayJudge } from "./judge.js";
import { banPlayer, correctScore, removeEntry, unbanPlayer } from "./player-actions.js";
import { queuePanel } from "./queue.js";
import { submitScore } from "./submit-score.js";

export { runButtons } from "./judge.js";

/** @typedef {import("../client/model.js").Board} Board */

/**
 * @param {string} label
 * @param {string} className
 * @param {() => void} onclick
 */
const button = (label, className, onclick) => el("button", { className, onclick }, label);

/** @param {string | null} instant */
const hasPassed = (instant) => instant !== null && Date.parse(instant) <= now();

/** @param {Board} board */
const takesScores = ({ at, finalAt, settings: { source, opensAt, closesAt } }) =>
  !at && !finalAt && !source && (!opensAt || hasPassed(opensAt)) && !hasPassed(closesAt);

/**
 * @param {Board} board
 * @param {AbortSignal} signal
 */
function finalizeButton(board, signal) {
  const { at, period, settings } = board;
  const finalize = button("Make final", "quiet", () => finalizePeriod(board));
  if (period) return Boolean(at) && finalize;
  if (settings.encoding === "COMPOSITE") return false;
  every(1000, signal, () => (finalize.hidden = !hasPassed(settings.closesAt)));
  return finalize;
}

/**
 * @param {Board} board
 * @param {() => number} shownVersion
 * @param {AbortSignal} signal
 */
function boardButtons(board, shownVersion, signal) {
  const { name, at, finalAt, hasFollowers } = board;
  /** @param {(board: Board, version: number) => void} act */
  const onceLoaded = (act) => () =>
    shownVersion() ? act(board, shownVersion()) : toast("Wait until the rows have loaded.");
  return [
    button("Edit settings", "quiet", () => editBoard(name)),
    !finalAt && finalizeButton(board, signal),
    !finalAt && !at && button("Reset board", "quiet", onceLoaded(resetBoard)),
    !hasFollowers && !at && button("Delete board", "quiet", onceLoaded(deleteBoard)),
  ];
}

/**
 * @param {Board} board
 * @param {() => number} shownVersion that of the rows on screen, or 0 before the first
 * @param {AbortSignal} signal
 */
export function showControls(board, shownVersion, signal) {
  const { may, table } = board;
  const listsPlayers = !table?.teams;
  // The window opens and closes with no change to the board.
  every(1000, signal, () => (part("submit-score").hidden = !(may.administer && listsPlayers && takesScores(board))));
  part("submit-score").onclick = () => submitScore(board, currentRoute().player);
  fill(
    part("manage"),
    listsPlayers && mayJudge(board) && queuePanel(board, signal),
    listsPlayers && may.moderate && bansPanel(board, signal),
    // Under one segment's or league's rows, these would seem to act on that table alone.
    may.administer && !table && el("div", { className: "actions" }, ...boardButtons(board, shownVersion, signal)),
  );
}

/**
 * @param {Board} board
 * @param {import("../client/model.js").Player} player
 * @param {import("../client/model.js").Entry | null} entry
 * @param {import("../client/model.js").Ban | null} ban the board's own
 * @returns {import("../page/dom.js").Child[]}
 */
export function playerButtons(board, player, entry, ban) {
  if (!board.may.moderate || board.table?.teams) return [];
  const changeable = !board.finalAt && entry;
  return [
    changeable && button("Correct score", "", () => correctScore(board, entry)),
    changeable && button("Remove", "danger", () => removeEntry(board, entry)),
    ban
      ? button("Unban", "", () => unbanPlayer(board, player))
      : button("Ban", "danger", () => banPlayer(board, player)),
  ];
}
