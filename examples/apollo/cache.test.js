import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { gql } from "@apollo/client";
import WebSocket from "ws";
import { createBoard, numberedScores, submit } from "../../e2e/support/boards.js";
import { binary, startServer } from "../../e2e/support/processes.js";
import { createTiebreakClient } from "./client.js";

globalThis.WebSocket ??= WebSocket; // Node.js 20 has none
const server = await startServer();
after(server.stop);

const row = "playerId rank scoreText player { id name }";
const ScrollDocument = gql`
  query ($board: String!, $after: String) {
    leaderboard(name: $board) {
      id
      entries(first: 20, after: $after) @connection(key: "scroll") { nodes { ${row} } pageInfo { hasNextPage endCursor } }
    }
  }
`;
const MyRankDocument = gql`
  query ($board: String!, $playerId: ID!) { leaderboard(name: $board) { id entry(playerId: $playerId) { ${row} } } }
`;
const SubmitDocument = gql`
  mutation ($board: String!, $playerId: ID!, $score: Score!) {
    submitScore(input: { leaderboard: $board, playerId: $playerId, score: $score }) {
      leaderboard { id entry(playerId: $playerId) { ${row} } }
    }
  }
`;

const connect = () => createTiebreakClient(server.graphqlUrl, async () => null);
const fromCache = (client, query, variables) => client.readQuery({ query, variables })?.leaderboard;
const rankAndScore = ({ rank, scoreText }) => [rank, scoreText];

test("generated.ts is current; if not, run `npm run generate`", () => {
  const input = execFileSync(binary, ["schema"]);
  const types = execFileSync(process.execPath, ["--import", "tsx", "generate.ts"], { cwd: import.meta.dirname, input });
  assert.equal(String(types), readFileSync(new URL("generated.ts", import.meta.url), "utf8"));
});

test("two boards that show one player do not corrupt each other", async () => {
  await createBoard(server, { name: "maze" }, { kim: 90, zoe: 10 });
  await createBoard(server, { name: "race" }, { kim: 5, zoe: 7 });
  const client = connect();
  for (const board of ["maze", "race"]) {
    await client.query({ query: ScrollDocument, variables: { board } });
    await client.query({ query: MyRankDocument, variables: { board, playerId: "kim" } });
  }

  for (const [board, standing] of Object.entries({ maze: [1, "90"], race: [2, "5"] })) {
    const { nodes } = fromCache(client, ScrollDocument, { board }).entries;
    assert.deepEqual(rankAndScore(nodes.find(({ playerId }) => playerId === "kim")), standing);
    assert.deepEqual(rankAndScore(fromCache(client, MyRankDocument, { board, playerId: "kim" }).entry), standing);
  }
});

test("two queries on one board do not evict each other", async () => {
  await createBoard(server, { name: "daily", schedule: { unit: "MONTH", length: 1200 } }, { kim: 2, zoe: 1 });
  const selecting = (entryField, pageField, periodField) => gql`{
    leaderboard(name: "daily") {
      id
      period { ${periodField} }
      entries(first: 20) { nodes { playerId ${entryField} } edges { node { playerId ${entryField} } } pageInfo { ${pageField} } }
      around(playerId: "kim") { nodes { playerId ${entryField} } }
      among(playerIds: ["zoe"]) { nodes { playerId ${entryField} } }
      entry(playerId: "kim") { ${entryField} }
    }
  }`;
  const queries = [selecting("rank", "hasNextPage", "start"), selecting("scoreText", "endCursor", "end")];
  const client = connect();

  const first = await client.query({ query: queries[0] });
  await client.query({ query: queries[1] });

  assert.deepEqual(fromCache(client, queries[0]), first.data.leaderboard);
  assert.equal(fromCache(client, queries[1]).entries.nodes[1].scoreText, "1");
});

test("my rank updates after a submit, with no further request", async () => {
  await createBoard(server, { name: "climb" }, { zoe: 50, kim: 10 });
  const client = connect();
  const me = { board: "climb", playerId: "kim" };
  await client.query({ query: MyRankDocument, variables: me });
  const myRank = client.watchQuery({ query: MyRankDocument, variables: me, fetchPolicy: "cache-only" });
  const shown = [];
  const updated = new Promise((resolve) =>
    myRank.subscribe(({ data }) => shown.push(rankAndScore(data.leaderboard.entry)) === 2 && resolve()),
  );

  await client.mutate({ mutation: SubmitDocument, variables: { ...me, score: "9007199254740993" } });

  await updated;
  assert.deepEqual(shown, [
    [2, "10"],
    [1, "9007199254740993"],
  ]);
});

test("an endless scroll shows no player twice, and a top list beside it does not cut it short", async () => {
  await createBoard(server, { name: "long", aggregation: "LATEST" }, numberedScores(45));
  const client = connect();
  const variables = { board: "long" };
  const entries = () => fromCache(client, ScrollDocument, variables).entries;
  await client.query({ query: ScrollDocument, variables });
  const scroll = client.watchQuery({ query: ScrollDocument, variables });

  await submit(server, "long", { p1: 0 });
  while (entries().pageInfo.hasNextPage) await scroll.fetchMore({ variables: { after: entries().pageInfo.endCursor } });
  const top = await client.query({
    query: gql`
      {
        leaderboard(name: "long") {
          id
          entries(first: 20) {
            nodes {
              playerId
            }
          }
        }
      }
    `,
  });

  const [leader, ...others] = Object.keys(numberedScores(45));
  assert.deepEqual(
    entries().nodes.map(({ playerId }) => playerId),
    [...others, leader],
  );
  assert.equal(top.data.leaderboard.entries.nodes.length, 20);
});
