// Reads, in one request, what the card shows beyond the player's row.
import { describeSeat, seatFields } from "../board/league.js";
import { describeTable } from "../board/table-choice.js";
import { request } from "../client/api.js";
import { banFields, runFields } from "../client/model.js";
import { rightsOn } from "../client/viewer.js";

/** @typedef {import("../client/model.js").Board} Board */
/** @typedef {{label: string, table: import("../client/model.js").Table, player: string | null}} OtherTable */

/**
 * @typedef {object} Details
 * @property {object | null} metadata
 * @property {OtherTable[]} tables
 * @property {(import("../client/model.js").Ban & {board: string})[]} bans
 * @property {import("../client/model.js").Run[]} runs
 * @property {boolean} hasMoreRuns
 */

/** @param {number} segmentCount */
function queryFor(segmentCount) {
  const indexes = [...Array(segmentCount).keys()];
  return `query Player(
    $name: String!, $at: Time, $playerId: ID!, $runs: Int!, $withRuns: Boolean!, $withBan: Boolean!,
    $source: String!, $withSourceBan: Boolean! ${indexes.map((i) => `$segment${i}: String!`)}
  ) {
    leaderboard(name: $name, at: $at) {
      entry(playerId: $playerId) { metadata ${indexes.map((i) => `value${i}: segment(name: $segment${i})`)} }
      ${seatFields}
      ban(playerId: $playerId) @include(if: $withBan) { ${banFields} }
      runs(playerId: $playerId, first: $runs) @include(if: $withRuns) { nodes { ${runFields} } pageInfo { hasNextPage } }
    }
    source: leaderboard(name: $source) @include(if: $withSourceBan) { ban(playerId: $playerId) { ${banFields} } }
  }`;
}

/**
 * @param {Board} board
 * @param {string} playerId
 * @param {number} runs how many
 * @returns {Promise<Details>}
 */
export async function readDetails({ name, at, table, settings, viewer, may }, playerId, runs) {
  if (table?.teams) {
    const members = { label: "Members", table: { segment: { name: table.teams, value: playerId } }, player: null };
    return { metadata: null, tables: [members], bans: [], runs: [], hasMoreRuns: false };
  }
  const { segments, source, keepRuns } = settings;
  const data = await request(queryFor(segments.length), {
    name,
    at,
    playerId,
    runs,
    withRuns: keepRuns,
    withBan: may.moderate,
    // A source's ban hides the player here too.
    source: source ?? name,
    withSourceBan: Boolean(source && rightsOn(viewer, source).moderate),
    ...Object.fromEntries(segments.map(({ name }, i) => [`segment${i}`, name])),
  });
  const found = data.leaderboard ?? {};

  /** @type {OtherTable[]} */
  const tables = table ? [{ label: "All players", table: null, player: playerId }] : [];
  if (found.league) tables.push({ label: describeSeat(found.league), table: { leagueOf: playerId }, player: playerId });
  for (const [i, { name, teams }] of segments.entries()) {
    const segment = { name, value: found.entry?.[`value${i}`] };
    if (!segment.value) continue;
    tables.push({ label: describeTable({ segment }), table: { segment }, player: playerId });
    if (teams) tables.push({ label: describeTable({ teams: name }), table: { teams: name }, player: segment.value });
  }
  return {
    metadata: found.entry?.metadata ?? null,
    tables: tables.filter((other) => JSON.stringify(other.table) !== JSON.stringify(table)),
    bans: [
      found.ban && { ...found.ban, board: name },
      data.source?.ban && { ...data.source.ban, board: source },
    ].filter(Boolean),
    runs: found.runs?.nodes ?? [],
    hasMoreRuns: found.runs?.pageInfo.hasNextPage ?? false,
  };
}
