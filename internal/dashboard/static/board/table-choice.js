// Which of a board's tables is on show: the whole one, a segment's or the teams'.
import { request } from "../client/api.js";
import { formatNumber, formatPlayers } from "../text/format.js";

/** @typedef {import("../client/model.js").Board} Board */
/** @typedef {import("../client/model.js").Table} Table */

const longestValueBytes = 95;

/** @param {NonNullable<Table>} table */
export const describeTable = ({ segment, teams }) => (segment ? `${segment.name}: ${segment.value}` : `${teams} teams`);

/**
 * Such as "12 teams".
 * @param {Board} board
 * @param {number} count
 */
export const formatEntrants = ({ table }, count) =>
  table?.teams ? `${formatNumber(count)} ${count === 1 ? "team" : "teams"}` : formatPlayers(count);

/**
 * Says why the board has no such table, or returns null if it has.
 * @param {Board} board
 */
export function whyNoTable({ name, settings: { segments }, table }) {
  if (!table) return null;
  const wanted = table.segment?.name ?? table.teams;
  const segment = segments.find(({ name }) => name === wanted);
  if (!segment) {
    const known = segments.length > 0 ? `It has: ${segments.map(({ name }) => name).join(", ")}.` : "It has none.";
    return `The board ${name} has no segment named ${wanted}. ${known}`;
  }
  if (!table.segment) return segment.teams ? null : `The segment ${wanted} does not rank its values as teams.`;
  const { value } = table.segment;
  if (!value) return `The link names the segment ${wanted}, but no value.`;
  const possible = new TextEncoder().encode(value).length <= longestValueBytes && !/\p{Cc}/u.test(value);
  return possible ? null : `A segment's value has at most ${longestValueBytes} bytes, and no control characters.`;
}

/**
 * The field of `Leaderboard` that leads to a table. Its arguments are variables, so that users' text stays data.
 * @param {NonNullable<Table>} table
 */
const pathTo = ({ segment, teams }) =>
  segment
    ? {
        parameters: "$segment: String!, $value: String!",
        field: "segment(name: $segment, value: $value)",
        variables: { segment: segment.name, value: segment.value },
      }
    : { parameters: "$segment: String!", field: "teams(segment: $segment)", variables: { segment: teams } };

/**
 * Reads fields of the table and period on show. The result is null or undefined if the board is gone.
 * @param {Board} board
 * @param {{parameters: string, fields: string}} selection
 * @param {object} variables
 * @returns {Promise<any>}
 */
export async function readTable({ name, at, table }, { parameters, fields }, variables) {
  const path = table && pathTo(table);
  const query = `query Table($name: String!, $at: Time, ${parameters} ${path?.parameters ?? ""}) {
    leaderboard(name: $name, at: $at) { ${path ? `chosen: ${path.field} { ${fields} }` : fields} }
  }`;
  const { leaderboard } = await request(query, { name, at, ...variables, ...path?.variables });
  return path ? leaderboard?.chosen : leaderboard;
}
