// A player's league: which one it is, and who goes up or down as the table stands.
import { poll } from "../client/poll.js";
import { part, setText } from "../page/dom.js";
import { showTitle } from "./header.js";
import { watchRows } from "./rows.js";
import { readTable } from "./table-choice.js";

/** @typedef {import("../client/model.js").Board} Board */
/** @typedef {import("../client/model.js").Page} Page */
/** @typedef {NonNullable<import("../client/model.js").Settings["league"]>} Rules */
/** @typedef {{division: {name: string}, number: number | null}} Seat */

export const seatFields = "league(playerId: $playerId) { division { name } number }";

/** @param {Seat} seat */
export const describeSeat = ({ division, number }) => `${division.name} league${number ? `\u00a0${number}` : ""}`;

/**
 * Nobody goes above the first division or below the last, whatever its rules say.
 * @param {Rules} rules
 * @param {Seat} seat
 */
function zonesOf({ size, divisions }, seat) {
  const index = divisions.findIndex(({ name }) => name === seat.division.name);
  const { promote, demote } = divisions[index];
  const [above, below] = [promote > 0 && divisions[index - 1], demote > 0 && divisions[index + 1]];
  return [
    above && { kind: "promotion", to: above.name, first: 1, last: promote },
    below && { kind: "demotion", to: below.name, first: size - demote + 1, last: size },
  ].flatMap((zone) => zone || []);
}

/** @param {ReturnType<typeof zonesOf>[number]} zone */
function describeZone({ kind, to, first, last }) {
  const rows = first === last ? `Row ${first} goes` : `Rows ${first} to ${last} go`;
  return `${rows} ${kind === "promotion" ? "up" : "down"} to ${to}.`;
}

/**
 * Zones go by a row's place in the list, which a shared rank does not tell. So the league is read whole and cut here.
 * @param {Board} board
 * @param {import("./rows.js").Window} window
 * @param {AbortSignal} signal
 * @param {(page: Page) => void} show
 */
export function watchLeagueRows(board, { player, page, rows }, signal, show) {
  const rules = /** @type {Rules} */ (board.settings.league);
  const playerId = board.table?.leagueOf;
  /** @type {Page | undefined} */
  let whole;
  /** @type {Seat | null | undefined} */
  let seat;

  function draw() {
    if (!whole || seat === undefined) return;
    const zones = seat ? zonesOf(rules, seat) : [];
    if (seat) showTitle(board, describeSeat(seat));
    setText(part("table-note"), zones.map(describeZone).join(" "));

    const nodes = whole.nodes.map((entry, i) => ({
      ...entry,
      zone: zones.find(({ first, last }) => first <= i + 1 && i + 1 <= last)?.kind,
    }));
    const centre = nodes.findIndex((entry) => entry.playerId === player);
    const around = Math.max(0, Math.min(centre - Math.floor(rows / 2), nodes.length - rows));
    const start = player ? around : (page - 1) * rows;
    const absence = seat
      ? `${playerId} has no seat yet. A first score seats them in ${seat.division.name}.`
      : `${playerId} had no seat in this period.`;
    show({ ...whole, nodes: nodes.slice(start, start + rows), absence: seat?.number ? undefined : absence });
  }

  const read = () =>
    readTable({ ...board, table: null }, { parameters: "$playerId: ID!", fields: seatFields }, { playerId });
  const readSeat = poll({}, signal, read, (found) => {
    seat = found?.league ?? null;
    draw();
  });
  watchRows(board, { player: null, page: 1, rows: rules.size }, signal, (next) => {
    if (whole && (whole.totalCount === 0) !== (next.totalCount === 0)) readSeat();
    whole = next;
    draw();
  });
}
