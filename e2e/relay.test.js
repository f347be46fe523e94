// The Relay compiler takes the schema, and the queries that it writes run against a server.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import compiler from "relay-compiler";
import { binary, startServer } from "./support/processes.js";

const pageArguments = `@argumentDefinitions(count: { type: "Int", defaultValue: 1 }, cursor: { type: "String" })`;
const fragments = [
  `fragment app_entries on Leaderboard @refetchable(queryName: "Entries") ${pageArguments} {
    entries(first: $count, after: $cursor) @connection(key: "app_entries") { edges { node { rank player { name } } } }
  }`,
  `fragment app_runs on Leaderboard @refetchable(queryName: "Runs") ${pageArguments} {
    runs(first: $count, after: $cursor) @connection(key: "app_runs") { edges { node { score } } }
  }`,
  `fragment app_boards on Query @refetchable(queryName: "Boards") ${pageArguments} {
    leaderboards(first: $count, after: $cursor) @connection(key: "app_leaderboards") { edges { node { name } } }
  }`,
  `fragment app_settings on LeaderboardSettings @refetchable(queryName: "Settings") { keepRuns }`,
  `fragment app_player on Player @refetchable(queryName: "Profile") { playerId }`,
  `fragment app_run on Run @refetchable(queryName: "OneRun") { status }`,
];

const [server, project] = await Promise.all([startServer(), mkdtemp(join(tmpdir(), "tiebreak-relay-"))]);
after(() => Promise.all([server.stop(), rm(project, { recursive: true })]));

async function compile() {
  await mkdir(join(project, "src"));
  await writeFile(join(project, "schema.graphql"), execFileSync(binary, ["schema"]));
  await writeFile(join(project, "src/app.js"), fragments.map((text) => `graphql\`${text}\`;`).join("\n"));
  await writeFile(join(project, "package.json"), JSON.stringify({ type: "module" }));
  const config = { src: "src", schema: "schema.graphql", language: "javascript", eagerEsModules: true };
  await writeFile(join(project, "relay.config.json"), JSON.stringify(config));
  execFileSync(compiler, ["--noWatchman"], { cwd: project, encoding: "utf8" });
}

async function run(query, variables) {
  const artifact = await import(pathToFileURL(join(project, `src/__generated__/${query}.graphql.js`)).href);
  return server.graphql(artifact.default.params.text, variables);
}

test("Relay compiles refetchable fragments and connections, and their queries run", async () => {
  await compile();
  const { board, last } = await server.graphql(`mutation {
    board: createLeaderboard(input: { name: "arcade", keepRuns: true }) { id settings { id } }
    submitScore(input: { leaderboard: "arcade", playerId: "kim", score: 9 }) { changed }
    last: submitScore(input: { leaderboard: "arcade", playerId: "zoe", score: 5 }) { run { id player { id } } }
  }`);

  const { pageInfo } = (await run("Entries", { id: board.id })).node.entries;
  const { entries } = (await run("Entries", { id: board.id, cursor: pageInfo.endCursor })).node;
  assert.deepEqual([pageInfo.hasNextPage, entries.edges[0].node.rank, entries.pageInfo.hasNextPage], [true, 2, false]);
  assert.equal((await run("Runs", { id: board.id })).node.runs.edges[0].node.id, last.run.id);
  assert.equal((await run("Boards")).leaderboards.edges[0].node.id, board.id);
  assert.equal((await run("Settings", { id: board.settings.id })).node.keepRuns, true);
  assert.equal((await run("Profile", { id: last.run.player.id })).node.playerId, "zoe");
  assert.equal((await run("OneRun", { id: last.run.id })).node.status, "COUNTED");
});
