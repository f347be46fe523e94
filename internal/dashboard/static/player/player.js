// The card of the followed player or team.
import { poll } from "../client/poll.js";
import { el, fill, part, setLink, setText } from "../page/dom.js";
import { formatNumber, identity } from "../text/format.js";
import { entryFields, playerOf } from "../client/model.js";
import { playerButtons } from "../manage/controls.js";
import { linkToPlayer } from "../page/route.js";
import { displayEntry } from "../text/scores.js";
import { subscribe } from "../client/socket.js";
import { readTable } from "../board/table-choice.js";

/** @typedef {import("../client/model.js").Entry & {topPercent: number, metadata: object | null}} Standing */

const standingFields = `${entryFields} topPercent metadata`;
const liveStanding = `subscription Standing($name: String!, $playerId: ID!, $table: TableInput) {
  playerRankChanged(leaderboard: $name, playerId: $playerId, throttleMs: 600, table: $table) { entry { ${standingFields} } }
}`;
const pastStanding = { parameters: "$playerId: ID!", fields: `entry(playerId: $playerId) { ${standingFields} }` };

const percentFormat = new Intl.NumberFormat("en", { maximumSignificantDigits: 2, roundingMode: "ceil" });

/**
 * @param {import("../client/model.js").Board} board
 * @param {string | null} playerId
 * @param {AbortSignal} signal
 */
export function showPlayer(board, playerId, signal) {
  part("player").hidden = true;
  if (!playerId) return;
  part("player").ariaLabel = board.table?.teams ? "Followed team" : "Followed player";
  setLink("unfollow", linkToPlayer(null));
  /** @type {import("../client/model.js").Player} */
  let player = { playerId, name: null };

  /** @param {Standing | null | undefined} entry */
  function show(entry) {
    if (entry) player = playerOf(entry);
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
    fill(part("player-actions"), ...playerButtons(board, player, entry ?? null, null));
  }

  const { name, at, table } = board;
  if (at) {
    const read = () => readTable(board, pastStanding, { playerId });
    poll({ idleMs: 5000 }, signal, read, (found) => show(found?.entry));
  } else {
    const variables = () => ({ name, playerId, table });
    subscribe(signal, liveStanding, variables, (data) => show(data.playerRankChanged.entry));
  }
}

/** @param {Standing} entry */
const percent = (entry) => percentFormat.format(+JSON.stringify(entry.topPercent));
