// The control that switches between a board's tables.
import { poll } from "../client/poll.js";
import { ask, textField } from "../page/dialog.js";
import { el, keyedList, part } from "../page/dom.js";
import { currentRoute, linkToTable, navigate, onRoute } from "../page/route.js";
import { describeTable, readTable } from "./table-choice.js";

/** @typedef {import("../client/model.js").Table} Table */
/** @typedef {Omit<import("../client/model.js").Board, "table">} Board */

/**
 * A table, or one that the visitor still has to name: a segment's value past those listed, or anyone's league.
 * @typedef {{table: Table} | {anyValueOf: string} | {league: true}} Choice
 */

const mostValues = 1000;

/**
 * The tables of the values that have entries in the period.
 * @param {Board} board
 * @returns {Promise<Choice[]>}
 */
async function readSegmentChoices(board) {
  const names = board.settings.segments.map(({ name }) => name);
  const selection = {
    parameters: names.map((_, i) => `$name${i}: String!`).join(),
    fields: names.map((_, i) => `of${i}: segmentValues(name: $name${i}, first: ${mostValues}) { value }`).join(),
  };
  const variables = Object.fromEntries(names.map((name, i) => [`name${i}`, name]));
  const found = await readTable({ ...board, table: null }, selection, variables);
  return names.flatMap((name, i) => {
    /** @type {{value: string}[]} */
    const values = found?.[`of${i}`] ?? [];
    const listed = values.map(({ value }) => ({ table: { segment: { name, value } } }));
    return values.length < mostValues ? listed : [{ anyValueOf: name }, ...listed];
  });
}

/** @param {Choice} choice */
function describe(choice) {
  if ("table" in choice) return choice.table ? describeTable(choice.table) : "All players";
  return "league" in choice ? "A player's league…" : `${choice.anyValueOf}: another value…`;
}

/**
 * @param {string} title
 * @param {string} label
 * @param {(text: string) => Table} tableOf
 */
function askForTable(title, label, tableOf) {
  ask({
    title,
    description: "Upper and lower case matter.",
    fields: [textField("text", label, { required: true })],
    action: "Show table",
    run: async ({ text }) => navigate(linkToTable(tableOf(text))),
  });
}

/** @param {Choice} choice */
function choose(choice) {
  if ("table" in choice) navigate(linkToTable(choice.table));
  else if ("league" in choice) askForTable("Whose league?", "Player id", (leagueOf) => ({ leagueOf }));
  else
    askForTable(`Which ${choice.anyValueOf}?`, "Value", (value) => ({ segment: { name: choice.anyValueOf, value } }));
}

/**
 * @param {Board} board
 * @param {AbortSignal} signal
 */
export function showTableSwitch(board, signal) {
  const { segments, league } = board.settings;
  const select = /** @type {HTMLSelectElement} */ (part("table-switch"));
  select.hidden = segments.length === 0 && !league;
  if (select.hidden) return;

  const showOptions = keyedList(select, JSON.stringify, (/** @type {Choice} */ choice) => ({
    element: el("option", { value: JSON.stringify(choice) }, describe(choice)),
  }));
  const teams = segments.filter(({ teams }) => teams).map(({ name }) => ({ table: { teams: name } }));
  /** @type {Choice[]} */
  let values = [];

  function show() {
    const { table, player } = currentRoute();
    const known = [board.viewer.player?.playerId, !table?.teams && player].flatMap((id) => id || []);
    /** @type {Choice[]} */
    const leagues = league ? [...known.map((leagueOf) => ({ table: { leagueOf } })), { league: true }] : [];
    // The table on show is listed even while nobody has its value.
    showOptions([{ table: null }, ...leagues, ...teams, ...values, { table }]);
    // Setting it anew would move the highlight of an open list.
    if (select.value !== JSON.stringify({ table })) select.value = JSON.stringify({ table });
  }
  onRoute(signal, show);
  select.onchange = () => {
    choose(JSON.parse(select.value));
    show();
  };
  if (segments.length === 0) return;

  const read = () => readSegmentChoices(board);
  const readAgain = poll({}, signal, read, (choices) => {
    values = choices;
    show();
  });
  for (const approach of ["focus", "pointerenter"])
    select.addEventListener(approach, () => readAgain(5000), { signal });
}
