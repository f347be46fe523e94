// The control that switches between a board's tables.
import { request } from "../client/api.js";
import { poll } from "../client/poll.js";
import { el, keyedList, part } from "../page/dom.js";
import { currentRoute, linkToTable, navigate, onRoute } from "../page/route.js";
import { describeTable } from "./table-choice.js";

/** @typedef {import("../client/model.js").Table} Table */
/** @typedef {Omit<import("../client/model.js").Board, "table">} Board */

const query = `query Values($name: String!, $at: Time, $segment: String!) {
  leaderboard(name: $name, at: $at) { segmentValues(name: $segment, first: 1000) { value } }
}`;

/**
 * The tables of the values that have entries in the period.
 * @param {Board} board
 * @returns {Promise<Table[]>}
 */
async function readSegmentTables({ name, at, settings }) {
  const bySegment = settings.segments.map(async (segment) => {
    const { leaderboard } = await request(query, { name, at, segment: segment.name });
    /** @type {{value: string}[]} */
    const values = leaderboard?.segmentValues ?? [];
    return values.map(({ value }) => ({ segment: { name: segment.name, value } }));
  });
  return (await Promise.all(bySegment)).flat();
}

/** @param {Table} table */
const createOption = (table) => ({
  element: el("option", { value: JSON.stringify(table) }, table ? describeTable(table) : "All players"),
});

/**
 * @param {Board} board
 * @param {AbortSignal} signal
 */
export function showTableSwitch(board, signal) {
  const { segments } = board.settings;
  const select = /** @type {HTMLSelectElement} */ (part("table-switch"));
  select.hidden = segments.length === 0;
  if (select.hidden) return;

  const showOptions = keyedList(select, JSON.stringify, createOption);
  const teamTables = segments.filter(({ teams }) => teams).map(({ name }) => ({ teams: name }));
  /** @type {Table[]} */
  let segmentTables = [];

  function show() {
    const { table } = currentRoute();
    // The table on show is listed even while nobody has its value.
    showOptions([null, ...teamTables, ...segmentTables, table]);
    // Setting it anew would move the highlight of an open list.
    if (select.value !== JSON.stringify(table)) select.value = JSON.stringify(table);
  }
  onRoute(signal, show);
  poll(
    { idleMs: 5000 },
    signal,
    () => readSegmentTables(board),
    (tables) => {
      segmentTables = tables;
      show();
    },
  );
  select.onchange = () => navigate(linkToTable(JSON.parse(select.value)));
}
