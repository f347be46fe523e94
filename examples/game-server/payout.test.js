import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { appendFile, mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { adminKey, createBoard, numberedScores, serverKey } from "../../e2e/support/boards.js";
import { listen } from "../../e2e/support/http.js";
import { launch, startServer } from "../../e2e/support/processes.js";

const secret = `whsec_${randomBytes(32).toString("base64")}`;
const leaderboard = "dice-weekly";
const tiers = [
  { name: "gold", rank: 3, reward: { coins: 100 } },
  { name: "silver", rank: 120, reward: { coins: 10 } }, // more than a page
];

/** Passes requests on to `target()`. The sender waits for `onReply`, and is hung up on if the target dies. */
function relay(t, target, onReply) {
  const forward = async (request, response) => {
    try {
      const body = await text(request);
      const headers = Object.entries(request.headers).filter(([name]) => /^(webhook-|content-type|auth)/.test(name));
      const reply = await fetch(await target(), { method: "POST", headers, body });
      const answer = await reply.text();
      await onReply(body, reply.status);
      response.writeHead(reply.status).end(answer);
    } catch {
      response.destroy();
    }
  };
  return listen(t, createServer(forward));
}

/** Fills last week by corrections, and returns an instant of it. */
async function playLastWeek(server, scores) {
  const anchor = new Date(Date.now() - 3_600_000);
  const periodAt = new Date(anchor.getTime() - 3_600_000);
  const settings = { schedule: { unit: "WEEK", anchor }, tiers, events: { kinds: ["PERIOD_FINAL"] } };
  await createBoard(server, { name: leaderboard, ...settings }, {}, adminKey);
  const mutation = "mutation ($input: SetScoreInput!) { setScore(input: $input) { changed } }";
  const inputs = Object.entries(scores).map(([playerId, score]) => ({ leaderboard, playerId, score, periodAt }));
  await Promise.all(
    inputs.map((input) => server.graphql(mutation, { input: { ...input, achievedAt: periodAt } }, adminKey)),
  );
  return periodAt.toISOString();
}

function startGame(t, tiebreakUrl, ledgerFile) {
  const main = fileURLToPath(new URL("main.ts", import.meta.url));
  const game = launch(process.execPath, ["--import", "tsx", main], /http:\/\/127\.0\.0\.1:\d+(?=\D)/, {
    PORT: "0",
    LEDGER_FILE: ledgerFile,
    TIEBREAK_URL: tiebreakUrl,
    TIEBREAK_SERVER_KEY: serverKey,
    TIEBREAK_JWT_SECRET: "secret-of-the-game-server-example-test",
    TIEBREAK_WEBHOOK_SECRET: secret,
  });
  t.after(async () => (await game).stop("SIGKILL"));
  return game;
}

async function paymentsIn(ledgerFile) {
  const lines = (await readFile(ledgerFile, "utf8")).trimEnd().split("\n");
  return lines.map((line) => JSON.parse(line)).map(({ playerId, coins }) => [playerId, coins]);
}

test("each winner is paid once, though the game server is killed halfway", async (t) => {
  const dir = await mkdtemp(join(tmpdir(), "tiebreak-ledger-"));
  t.after(() => rm(dir, { recursive: true }));
  const ledgerFile = join(dir, "ledger.jsonl");
  const signals = new EventEmitter();

  const webhookUrl = await relay(
    t,
    async () => `${(await game).match}/webhook`,
    (_, status) => signals.emit("answered", status),
  );
  const webhookFlags = ["--webhook-url", webhookUrl, "--webhook-secret", secret];
  const server = await startServer("--admin-key", adminKey, "--server-key", serverKey, ...webhookFlags);
  t.after(server.stop);
  const admin = (field) => server.graphql(`mutation { ${field} }`, {}, adminKey);

  // The worst moment to die: Tiebreak has granted p60's reward, and the game server has not heard.
  const tiebreakUrl = await relay(
    t,
    () => server.graphqlUrl,
    async (body) => {
      if (JSON.parse(body).variables.playerId === "p60" && signals.emit("halfway")) await once(signals, "killed");
    },
  );
  let game = startGame(t, tiebreakUrl, ledgerFile);

  const periodAt = await playLastWeek(server, numberedScores(130));
  const week = `leaderboard: "${leaderboard}", periodAt: "${periodAt}"`;
  const answered = once(signals, "answered");
  const halfway = once(signals, "halfway");
  await admin(`finalizePeriod(${week}) { finalAt }`);
  assert.deepEqual(await Promise.race([halfway, answered]), [], "the event is not answered before all are paid");
  await (await game).stop("SIGKILL");
  signals.emit("killed");
  // A retry that came too soon would fail, and double Tiebreak's pause.
  game = once(signals, "restart").then(() => startGame(t, tiebreakUrl, ledgerFile));
  assert.equal((await paymentsIn(ledgerFile)).length, 59);

  await appendFile(ledgerFile, '{"key":"torn'); // as a power cut leaves it
  await admin(`banPlayer(leaderboard: "${leaderboard}", playerId: "p70") { changed }`);
  await admin(`erasePlayer(playerId: "p80") { entriesRemoved }`);
  await admin(`claimReward(${week}, playerId: "p90", idempotencyKey: "paid-by-support") { granted }`);
  signals.emit("restart");

  assert.deepEqual(await answered, [200]);
  const winners = Object.keys(numberedScores(120)).map((playerId, above) => [playerId, above < 3 ? 100 : 10]);
  const owed = winners.filter(([playerId]) => !["p70", "p80", "p90"].includes(playerId));
  assert.deepEqual(await paymentsIn(ledgerFile), owed);
});
