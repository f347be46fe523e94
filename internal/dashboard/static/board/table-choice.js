// Which of a board's tables is on show: the whole one, a segment's, the teams' or a league's.
import { request } from "../client/api.js";
import { formatNumber, formatPlayers } from "../text/format.js";

/** @typedef {import("../client/model.js").Board} Board */
/** @typedef {import("../client/model.js").Table} Table */

const longestValueBytes = 95;
const longestIdBytes = 128;

/**
 * @param {string} text
 * @param {number} mostBytes
 */
const fits = (text, mostBytes) => new TextEncoder().encode(text).length <= mostBytes && !/\p{Cc}/u.test(text);

export const couldBeId = (/** @type {string} */ text) => fits(text, longestIdBytes);
export const notAnId = `A player's id has at most ${longestIdBytes} bytes, and no control characters.`;

/** @param {NonNullable<Table>} table */
export function describeTable({ segment, teams, leagueOf }) {
  if (segment) return `${segment.name}: ${segment.value}`;
  return teams ? `${teams} teams` : `${leagueOf}'s league`;
}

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
export function whyNoTable({ name, settings: { segments, league }, table }) {
  if (!table) return null;
  if (table.leagueOf && !couldBeId(table.leagueOf)) return notAnId;
  if (table.leagueOf) return league ? null : `The board ${name} has no leagues.`;
  const wanted = table.segment?.name ?? table.teams;
  const segment = segments.find(({ name }) => name === wanted);
  if (!segment) {
    const known = segments.length > 0 ? `It has: ${segments.map(({ name }) => name).join(", ")}.` : "It has none.";
    return `The board ${name} has no segment named ${wanted}. ${known}`;
  }
  if (!table.segment) return segment.teams ? null : `The segment ${wanted} does not rank its values as teams.`;
  const { value } = table.segment;
  if (!value) return `The link names the segment ${wanted}, but no value.`;
  return fits(value, longestValueBytes)
    ? null
    : `A segment's value has at most ${longestValueBytes} bytes, and no control characters.`;
}

/**
 * The fields of `Leaderboard` that lead to a table. Their arguments are variables, so that users' text stays data.
 * @param {Table} table
 */
function pathTo(table) {
  if (table?.segment) {
    const variables = { segment: table.segment.name, value: table.segment.value };
    return {
      declared: "$segment: String!, $value: String!",
      steps: ["segment(name: $segment, value: $value)"],
      variables,
    };
  }
  if (table?.teams) return { declared: "$teams: String!", steps: ["teams(segment: $teams)"], variables: table };
  if (table?.leagueOf)
    return { declared: "$leagueOf: ID!", steps: ["league(playerId: $leagueOf)", "table"], variables: table };
  return { declared: "", steps: [], variables: {} };
}

/**
 * Reads fields of the table and period on show. The result is null or undefined if there is no such table.
 * @param {Board} board
 * @param {{parameters: string, fields: string}} selection
 * @param {object} variables
 * @returns {Promise<any>}
 */
export async function readTable({ name, at, table }, { parameters, fields }, variables) {
  const path = pathTo(table);
  const steps = ["leaderboard(name: $name, at: $at)", ...path.steps];
  const selection = steps.reduceRight((inner, step) => `next: ${step} { ${inner} }`, fields);
  const query = `query Table($name: String!, $at: Time, ${parameters} ${path.declared}) { ${selection} }`;
  const data = await request(query, { name, at, ...variables, ...path.variables });
  return steps.reduce((outer) => outer?.next, data);
}
