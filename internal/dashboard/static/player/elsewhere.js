// Where else the followed player stands: this board's other tables, and other boards.
import { scanBoards } from "../client/board-scan.js";
import { poll } from "../client/poll.js";
import { el, fillIfChanged, part } from "../page/dom.js";
import { linkToBoard, linkToTable } from "../page/route.js";
import { displayStanding } from "../text/scores.js";

/**
 * @typedef {object} Listing
 * @property {string} name
 * @property {import("../client/model.js").Settings} settings only its title and format
 * @property {{rank: number, display: string}} entry
 */

const perStep = 10;
const query = `query PlayerBoards($first: Int!, $after: String, $playerId: ID!, $listing: ID) {
  leaderboards(first: $first, after: $after, playerId: $listing) {
    nodes { name settings { title format } entry(playerId: $playerId) { rank display } }
    pageInfo { hasNextPage endCursor }
  }
}`;

/** @param {import("./details.js").OtherTable[]} tables */
export function showOtherTables(tables) {
  const links = tables.map(({ label, table, player }) =>
    el("a", { href: linkToTable(table, player) }, el("bdi", {}, label)),
  );
  // Each link is made from the URL, so it also names the board and the period.
  fillIfChanged(part("player-tables"), links, [tables, location.search]);
}

/**
 * Returns a function that reads them again.
 * @param {import("../client/model.js").Board} board
 * @param {string} playerId
 * @param {AbortSignal} signal
 */
export function showOtherBoards({ name, table, viewer }, playerId, signal) {
  part("player-boards").hidden = true;
  if (table?.teams) return () => {};
  // Only a caller with a credential may have the server pick the boards.
  const filter = viewer.role === "ANONYMOUS" ? { first: 100 } : { first: perStep + 1, listing: playerId };
  const matches = (/** @type {Listing} */ other) => other.entry && other.name !== name;
  let steps = 1;
  const read = () => scanBoards({ query, variables: { playerId, ...filter }, matches, perStep }, steps);

  const readAgain = poll({ busyMs: 30_000 }, signal, read, ({ boards, more }) => {
    const links = boards.map(({ name, settings, entry }) => {
      const standing = el("small", {}, displayStanding(settings, entry));
      const title = el("bdi", {}, settings.title || name);
      return el("li", {}, el("a", { href: linkToBoard(name, null, playerId) }, title, standing));
    });
    fillIfChanged(part("player-board-list"), links, [playerId, boards]);
    part("more-player-boards").hidden = !more;
    part("player-boards").hidden = boards.length === 0 && !more;
  });
  part("more-player-boards").onclick = () => {
    steps++;
    readAgain();
  };
  return readAgain;
}
