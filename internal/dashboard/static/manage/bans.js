// The list of banned players, for admins.
import { request } from "../client/api.js";
import { poll, refresh } from "../client/poll.js";
import { el, keyedList } from "../page/dom.js";
import { nameOf } from "../text/format.js";
import { unbanPlayer } from "./player-actions.js";

/** @typedef {{player: import("../client/model.js").Player, reason: string | null}} Ban */

const pageSize = 20;
const query = `query Bans($name: String!, $first: Int!, $after: ID) {
  leaderboard(name: $name) { bans(first: $first, after: $after) { player { playerId name } reason } }
}`;

/**
 * @param {string} name
 * @param {number} pages
 */
async function readBans(name, pages) {
  /** @type {Ban[]} */
  const bans = [];
  for (let page = 0; page < pages && bans.length === page * pageSize; page++) {
    const { leaderboard } = await request(query, { name, first: pageSize, after: bans.at(-1)?.player.playerId });
    bans.push(...(leaderboard?.bans ?? []));
  }
  return { bans, more: bans.length === pages * pageSize };
}

/**
 * @param {import("../client/model.js").Board} board
 * @param {AbortSignal} signal
 */
export function bansPanel(board, signal) {
  const list = el("ul", { id: "bans" });
  const moreButton = el("button", { className: "quiet" }, "More bans");
  const heading = el("h2", {}, "Banned players");
  const panel = el("section", { id: "banned", className: "card panel", hidden: true }, heading, list, moreButton);
  const showItems = keyedList(list, JSON.stringify, (/** @type {Ban} */ { player, reason }) => {
    const name = el("bdi", { className: "name" }, nameOf(player));
    const who = el("span", { className: "names" }, name, " ", reason && el("bdi", { className: "id" }, reason));
    const onclick = () => unbanPlayer(board, player);
    return { element: el("li", {}, who, el("button", { ariaLabel: `Unban ${nameOf(player)}`, onclick }, "Unban")) };
  });
  let pages = 1;
  const read = () => readBans(board.name, pages);
  poll({ idleMs: 5000 }, signal, read, ({ bans, more }) => {
    showItems(bans);
    panel.hidden = bans.length === 0;
    moreButton.hidden = !more;
  });
  moreButton.onclick = () => {
    pages++;
    refresh();
  };
  return panel;
}
