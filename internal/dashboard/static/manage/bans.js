// The list of banned players, for moderators.
import { request } from "../client/api.js";
import { banFields } from "../client/model.js";
import { poll } from "../client/poll.js";
import { el, keyedList } from "../page/dom.js";
import { age, nameOf, playerLink } from "../text/format.js";
import { unbanPlayer } from "./player-actions.js";

/** @typedef {import("../client/model.js").Ban} Ban */

const pageSize = 20;
const query = `query Bans($name: String!, $first: Int!, $after: ID) {
  leaderboard(name: $name) { bans(first: $first, after: $after) { ${banFields} } }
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
  const showItems = keyedList(list, JSON.stringify, (/** @type {Ban} */ { player, reason, at }) => {
    const onclick = () => unbanPlayer(board, player);
    const unban = el("button", { ariaLabel: `Unban ${nameOf(player)}`, onclick }, "Unban");
    const why = reason && el("bdi", { className: "reason" }, reason);
    return {
      element: el(
        "li",
        {},
        el("header", {}, playerLink(player)),
        why,
        el("div", { className: "actions" }, age(at), unban),
      ),
    };
  });
  let pages = 1;
  const read = () => readBans(board.name, pages);
  const readNow = poll({ idleMs: 5000 }, signal, read, ({ bans, more }) => {
    showItems(bans);
    panel.hidden = bans.length === 0;
    moreButton.hidden = !more;
  });
  moreButton.onclick = () => {
    pages++;
    readNow();
  };
  return panel;
}
