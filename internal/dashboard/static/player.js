// The card of the followed player.
import { poll, request } from "./api.js";
import { el, fill, part, setLink, setText } from "./dom.js";
import { formatNumber, identity } from "./format.js";
import { entryFields } from "./model.js";
import { banPlayer, correctScore, removeEntry } from "./player-actions.js";
import { linkToPlayer } from "./route.js";
import { displayEntry } from "./scores.js";
import { subscribe } from "./socket.js";

/** @typedef {import("./model.js").Entry & {topPercent: number, metadata: object | null}} Standing */

const standingFields = `${entryFields} topPercent metadata`;
const liveStanding = `subscription Standing($name: String!, $playerId: ID!) {
  playerRankChanged(leaderboard: $name, playerId: $playerId, throttleMs: 600) { entry { ${standingFields} } }
}`;
const pastStanding = `query Standing($name: String!, $at: Time, $playerId: ID!) {
  leaderboard(name: $name, at: $at) { entry(playerId: $playerId) { ${standingFields} } }
}`;

const percentFormat = new Intl.NumberFormat("en", { maximumSignificantDigits: 2, roundingMode: "ceil" });

/**
 * @param {import("./model.js").Board} board
 * @param {string | null} playerId
 * @param {AbortSignal} signal
 */
export function showPlayer(board, playerId, signal) {
  part("player").hidden = true;
  if (!playerId) return;
  setLink("unfollow", linkToPlayer(null));
  /** @type {import("./model.js").Player} */
  let player = { playerId, name: null };

  /** @param {Standing | null | undefined} entry */
  function show(entry) {
    player = entry?.player ?? player;
    part("player").hidden = false;
    fill(part("player-identity"), ...identity(player));
    const figures = entry
      ? { Rank: formatNumber(entry.rank), Score: displayEntry(board.settings, entry), Top: `${percent(entry)}%` }
      : { Rank: "No entry" };
    fill(
      part("player-figures"),
      ...Object.entries(figures).map(([label, value]) => el("div", {}, el("dt", {}, label), el("dd", {}, value))),
    );
    setText(part("player-metadata"), entry?.metadata ? JSON.stringify(entry.metadata, null, 2) : "");

    part("correct").hidden = part("remove").hidden = !entry;
    part("correct").onclick = () => entry && correctScore(board, entry);
    part("remove").onclick = () => entry && removeEntry(board, entry);
    part("ban").onclick = () => banPlayer(board, player);
  }

  const { name, at } = board;
  if (at) {
    const read = () => request(pastStanding, { name, at, playerId });
    poll(5000, signal, read, (data) => show(data.leaderboard?.entry));
  } else {
    const variables = () => ({ name, playerId });
    subscribe(signal, liveStanding, variables, (data) => show(data.playerRankChanged.entry));
  }
}

/** @param {Standing} entry */
const percent = (entry) => percentFormat.format(+JSON.stringify(entry.topPercent));
