import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { test } from "node:test";
import { Webhook } from "standardwebhooks";
import { listen } from "../../e2e/support/http.js";
import { createGame } from "./game.js";
import { createReceiver } from "./webhook.js";

const newSecret = () => `whsec_${randomBytes(32).toString("base64")}`;
const secret = newSecret();
const week = { leaderboard: "dice-weekly", start: "2026-03-09T00:00:00Z" };

/** Returns a game whose payouts are a mock, and a way to send it events as Tiebreak does. */
async function startGame(t, payWeek) {
  const pay = t.mock.fn(payWeek);
  const game = createGame({}, "unused", createReceiver(secret, week.leaderboard, pay));
  const url = `${await listen(t, game)}/webhook`;

  async function send({ type = "period.final", leaderboard = week.leaderboard, signedWith = secret, signal } = {}) {
    const body = JSON.stringify({ type, data: { leaderboard, period: { start: week.start } } });
    const now = new Date();
    const headers = {
      "webhook-id": "event-1",
      "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
      "webhook-signature": new Webhook(signedWith).sign("event-1", now, body),
    };
    return (await fetch(url, { method: "POST", headers, body, signal })).status;
  }
  return { game, send, paidWeeks: () => pay.mock.calls.map((call) => call.arguments[0]) };
}

test("only a signed period.final of the weekly board starts a payout", async (t) => {
  const { send, paidWeeks } = await startGame(t, async () => {});
  assert.equal(await send({ signedWith: newSecret() }), 401);
  assert.equal(await send({ type: "period.ended" }), 200);
  assert.equal(await send({ leaderboard: "another" }), 200);
  assert.deepEqual(paidWeeks(), []);

  assert.equal(await send(), 200);
  assert.deepEqual(paidWeeks(), [week]);
});

test("a payout that outlasts a try goes on, and later tries start no other", async (t) => {
  const payout = new EventEmitter();
  const { game, send, paidWeeks } = await startGame(t, async () => {
    payout.emit("started");
    await once(payout, "finished");
  });

  const timeout = new AbortController();
  payout.once("started", () => timeout.abort());
  await assert.rejects(send({ signal: timeout.signal }), { name: "AbortError" });

  game.once("request", (request) => request.once("close", () => setImmediate(() => payout.emit("finished"))));
  assert.equal(await send(), 200, "a try during the payout");
  assert.equal(await send(), 200, "a try after it");
  assert.deepEqual(paidWeeks(), [week]);
});

test("a payout that fails is not acknowledged, and the next try runs it again", async (t) => {
  const logged = t.mock.method(console, "error", () => {});
  const faults = [new Error("the wallet is down")];
  const { send, paidWeeks } = await startGame(t, async () => {
    if (faults.length > 0) throw faults.pop();
  });
  assert.equal(await send(), 503);
  assert.equal(logged.mock.callCount(), 1);
  assert.equal(await send(), 200);
  assert.deepEqual(paidWeeks(), [week, week]);
});
