// Which controls a board, a player and a run get. The rest of the page knows no more of managing than this file.
import { el, fill, part } from "../page/dom.js";
import { currentRoute } from "../page/route.js";
import { bansPanel } from "./bans.js";
import { deleteBoard, resetBoard } from "./board-actions.js";
import { banPlayer, correctScore, removeEntry, submitScore, unbanPlayer } from "./player-actions.js";

/** @typedef {import("../client/model.js").Board} Board */

/**
 * @param {string} label
 * @param {string} className
 * @param {() => void} onclick
 */
const button = (label, className, onclick) => el("button", { className, onclick }, label);

/**
 * @param {Board} board
 * @param {() => number} shownVersion that of the rows on screen, or 0 before the first
 * @param {AbortSignal} signal
 */
export function showControls(board, shownVersion, signal) {
  const { may, table, at } = board;
  part("submit-score").hidden = !may.administer || Boolean(at || table?.teams);
  part("submit-score").onclick = () => submitScore(board, currentRoute().player);
  // Under one segment's rows, these would seem to act on that table alone.
  const wholeBoard = [
    !at && button("Reset board", "quiet", () => shownVersion() && resetBoard(board.name)),
    button("Delete board", "quiet", () => deleteBoard(board.name)),
  ];
  fill(
    part("manage"),
    may.moderate && !table?.teams && bansPanel(board, signal),
    may.administer && !table && el("div", { className: "actions" }, ...wholeBoard),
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
  return [
    entry && button("Correct score", "", () => correctScore(board, entry)),
    entry && button("Remove", "danger", () => removeEntry(board, entry)),
    ban
      ? button("Unban", "", () => unbanPlayer(board, player))
      : button("Ban", "danger", () => banPlayer(board, player)),
  ];
}

export const runButtons = (/** @type {Board} */ board, /** @type {object} */ run) => (board && run ? [] : []);
