import assert from "node:assert/strict";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { after, test } from "node:test";
import { adminKey, createBoard, serverKey } from "../../e2e/support/boards.js";
import { listen } from "../../e2e/support/http.js";
import { startServer } from "../../e2e/support/processes.js";
import { createGame } from "./game.js";
import { submitScore } from "./submit.js";

const jwtSecret = "secret-of-the-game-server-example-test";
const server = await startServer("--admin-key", adminKey, "--server-key", serverKey, "--jwt-secret", jwtSecret);
after(server.stop);
await createBoard(server, { name: "dice", aggregation: "SUM", visibility: "PLAYERS", maxScore: 6 }, {}, adminKey);

/** Passes every request on to Tiebreak, and lets each of `mishaps` answer one in place of Tiebreak's reply. */
async function unreliableProxy(t, ...mishaps) {
  const proxy = { requests: 0, serverKey };
  const forward = async (request, response) => {
    const headers = { "content-type": "application/json", authorization: request.headers.authorization };
    const reply = await (await fetch(server.graphqlUrl, { method: "POST", headers, body: await text(request) })).text();
    const mishap = mishaps[proxy.requests++];
    if (mishap) mishap(response);
    else response.end(reply);
  };
  proxy.url = await listen(t, createServer(forward));
  return proxy;
}

async function scoreOf(playerId, credential) {
  const query = `query ($playerId: ID!) { leaderboard(name: "dice") { entry(playerId: $playerId) { score } } }`;
  return (await server.graphql(query, { playerId }, credential)).leaderboard?.entry.score;
}

test("a minted token lets a player roll and read the board, but not choose a score", async (t) => {
  const game = await listen(t, createGame({ url: server.graphqlUrl, serverKey }, jwtSecret));
  const post = (path, token) => fetch(game + path, { method: "POST", headers: { authorization: `Bearer ${token}` } });
  const { playerId, token } = await (await post("/join")).json();

  const first = await (await post("/roll", token)).json();
  const second = await (await post("/roll", token)).json();

  assert.equal(second.total, String(first.rolled + second.rolled));
  assert.equal(await scoreOf(playerId, token), first.rolled + second.rolled);
  assert.equal(await scoreOf(playerId), undefined, "without the token the board is hidden");
  const ownScore = `mutation ($playerId: ID!) {
    submitScore(input: { leaderboard: "dice", playerId: $playerId, score: 6 }) { changed }
  }`;
  await assert.rejects(server.graphql(ownScore, { playerId }, token), { code: "FORBIDDEN" });
  assert.equal((await post("/roll", "not-a-token")).status, 401);
});

test("a score counts once though three replies are lost", async (t) => {
  const proxy = await unreliableProxy(
    t,
    (response) => response.destroy(),
    (response) => response.writeHead(502).end("Bad Gateway"),
    (response) => response.end(JSON.stringify({ errors: [{ message: "", extensions: { code: "OUTCOME_UNKNOWN" } }] })),
  );

  const result = await submitScore(proxy, { leaderboard: "dice", playerId: "kim", score: 5, idempotencyKey: "m1" });

  assert.equal(proxy.requests, 4);
  assert.equal(result.replayed, true);
  assert.equal(await scoreOf("kim", serverKey), 5);
});

test("a score sent while Tiebreak restarts arrives", async () => {
  await server.halt();
  const score = { leaderboard: "dice", playerId: "zoe", score: 4, idempotencyKey: "m2" };
  await Promise.all([submitScore({ url: server.graphqlUrl, serverKey }, score), server.resume()]);
  assert.equal(await scoreOf("zoe", serverKey), 4);
});

test("a refusal is not retried", async (t) => {
  const proxy = await unreliableProxy(t);
  const score = { leaderboard: "dice", playerId: "abe", score: 7, idempotencyKey: "m3" };
  await assert.rejects(submitScore(proxy, score), { code: "SCORE_OUT_OF_RANGE" });
  assert.equal(proxy.requests, 1);
});
