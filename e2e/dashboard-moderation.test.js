// Reviewing runs, bans and final periods in the dashboard, under each kind of key.
import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { adminKey, createBoard, serverKey } from "./support/boards.js";
import { complete, expectTexts, launchBrowser, openPage, press } from "./support/browser.js";
import { controls, expectFailure, expectToFit, expectToast, phone } from "./support/forms.js";
import { startRedis, startServer } from "./support/processes.js";

const moderatorKey = "moderator-key-of-the-end-to-end-tests";
const levelKey = "level-editor-key-of-the-end-to-end-tests";
const folder = await mkdtemp(join(tmpdir(), "tiebreak-keys-"));
const keys = [
  { name: "boss", role: "admin", key: adminKey },
  { name: "game", role: "server", key: serverKey },
  { name: "support", role: "moderator", key: moderatorKey },
  { name: "editor", role: "admin", prefix: "level:", key: levelKey },
];
await writeFile(join(folder, "keys.yaml"), JSON.stringify({ keys }));
const [redis, browser] = await Promise.all([startRedis(), launchBrowser()]);
const server = await startServer("--redis-url", redis.url, "--keys-file", join(folder, "keys.yaml"));
after(() => Promise.all([browser.close(), server.stop(), redis.stop(), rm(folder, { recursive: true })]));

const asAdmin = (query, variables) => server.graphql(query, variables, adminKey);
const create = (input, scores) => createBoard(server, input, scores, adminKey);
const propose = async (input) =>
  (await asAdmin("mutation ($input: SubmitScoreInput!) { run: proposeScore(input: $input) { id } }", { input })).run.id;
const waiting = "#pending-runs .name";

async function visit(page, key, query) {
  await page.evaluate((key) => sessionStorage.setItem("tiebreak.credential", key), key);
  await page.goto(`${server.url}/?${query}`);
  return page;
}
const open = async (t, key, query, options) =>
  visit(await openPage(t, browser, `${server.url}/healthz`, options), key, query);

test("a moderator on a phone reads a run, and counts or voids it", async (t) => {
  const tiebreakers = [{ name: "last lap", decimals: 2 }];
  await create({ name: "race", keepRuns: true, order: "ASC", format: "DURATION", decimals: 1, tiebreakers });
  const replay = `https://replays.example/${"a".repeat(120)}<img src=x>`;
  await propose({ leaderboard: "race", playerId: "kim", score: 3730.5, tiebreakers: [61.5], metadata: { replay } });
  await propose({ leaderboard: "race", playerId: "zoe", score: 1, tiebreakers: [1] });
  const page = await open(t, moderatorKey, "board=race", phone);
  await expectTexts(page, "#pending-runs li:last-child :is(.name, data, dt, dd)", [
    "kim",
    "1:02:10.5",
    "last lap",
    "61.50",
    "replay",
    replay,
  ]);
  assert.match(await page.locator("#pending-runs time").last().textContent(), /^now$|ago$/);
  await expectToFit(page, "#queue");
  await expectTexts(page, controls, []);

  await press(page, "Count 1:02:10.5 by kim");
  await page.getByText("A final period stays as it is").waitFor();
  await press(page, "Count run");
  await expectTexts(page, "#rows .name", ["kim"]);
  await complete(page, "Void 0:01.0 by zoe", { Reason: "Took a shortcut" }, "Void run");
  await expectTexts(page, "#queue small", ["No runs are waiting."]);
  const { leaderboard } = await asAdmin(`{ leaderboard(name: "race") { runs { nodes { status reason } } } }`);
  assert.deepEqual(leaderboard.runs.nodes, [
    { status: "VOID", reason: "Took a shortcut" },
    { status: "COUNTED", reason: null },
  ]);
});

test("the queue turns its pages, leaves one that empties, and spares a colleague's judgement", async (t) => {
  await create({ name: "long", keepRuns: true });
  const ids = [];
  for (let score = 1; score <= 11; score++)
    ids.push(await propose({ leaderboard: "long", playerId: `p${score}`, score }));
  const page = await open(t, moderatorKey, "board=long");
  await press(page, "Older runs");
  await expectTexts(page, waiting, ["p6", "p5", "p4", "p3", "p2"]);
  await press(page, "Older runs");
  await complete(page, "Count 1 by p1", {}, "Count run");
  await expectTexts(page, waiting, ["p6", "p5", "p4", "p3", "p2"]);
  await press(page, "Newer runs");

  await press(page, "Count 11 by p11");
  await asAdmin(`mutation ($id: ID!) { judgeRun(leaderboard: "long", runId: $id, status: VOID) { id } }`, {
    id: ids[10],
  });
  await press(page, "Count run");
  await expectFailure(page, "Someone judged this run meanwhile: it is void now.");
  await expectTexts(page, "#rows .name", ["p1"]);
});

test("the queue leads to a player's card, where a judgement says what became of the entry", async (t) => {
  await create({ name: "card", keepRuns: true }, { kim: 10 });
  await create({ name: "card-too", source: "card" });
  for (const score of [5, 20]) await propose({ leaderboard: "card", playerId: "kim", score });
  const page = await open(t, moderatorKey, "board=card");
  await page.locator("#pending-runs a").first().click();

  for (const [button, action, outcome] of [
    ["Count 5 by kim", "Count run", "The run is counted. The entry stays at 10."],
    ["Void 10 by kim", "Void run", "The run is void. The entry is now 5."],
  ]) {
    await press(page.locator("#runs"), button);
    await press(page, action);
    await expectToast(page, outcome);
  }
  await expectTexts(page, "#run-list :is(data, .status)", ["20", "Pending", "5", "10", "Void"]);
  await press(page, "Remove");
  await page.getByText("The board's followers keep what they have; voiding a run reaches them too.").waitFor();
});

test("runs that were left waiting when a period ended are pointed out", async (t) => {
  let name, end;
  // The run must arrive before the period ends, which on a busy machine takes a longer one.
  for (let lengthMs = 500; !end || Date.now() >= end; lengthMs *= 2) {
    [name, end] = [`left-${lengthMs}`, Date.now() + lengthMs];
    await create({ name, keepRuns: true, schedule: { unit: "DAY", anchor: new Date(end) } });
    await propose({ leaderboard: name, playerId: "kim", score: 1 });
  }
  const page = await open(t, moderatorKey, `board=${name}`);

  await page.getByRole("link", { name: "Runs wait in the period before" }).click();
  await expectTexts(page, "#period-left, #pending-runs .name", ["Ended", "kim"]);
});

test("the ban list has the id and the whole reason, and an unban promises no entry", async (t) => {
  await create({ name: "banned" }, { kim: 1 });
  const reason = "Sent the same replay again and again. ".repeat(5).trim();
  await asAdmin(
    `mutation ($reason: String) {
      updatePlayer(playerId: "cheat-7", name: "Kim") { id }
      banPlayer(leaderboard: "banned", playerId: "cheat-7", reason: $reason) { changed }
    }`,
    { reason },
  );
  const page = await open(t, moderatorKey, "board=banned", phone);
  await expectTexts(page, "#bans bdi", ["Kim", "cheat-7", reason]);
  await expectToFit(page, "#bans .reason");

  await press(page, "Unban Kim");
  await page.getByText("Entries that were not removed, reset or expired meanwhile return").waitFor();
  await press(page, "Unban player");
  await expectToast(page, "The ban on Kim is lifted.");
});

test("a key gets controls only where its role and prefix allow them", async (t) => {
  for (const name of ["level:1", "other"]) await create({ name, keepRuns: true }, { kim: 1 });
  const buttons = "#submit-score, #manage :is(button, h2), #player button";
  const page = await open(t, levelKey, "board=level:1");
  await expectTexts(page, controls, ["Submit a score", "Edit settings", "Reset board", "Delete board"]);
  await press(page, "+ New board");
  assert.equal(await page.getByLabel("Name in the API").inputValue(), "level:");
  await page.getByLabel("Name in the API").fill("mine");
  await press(page, "Create board");
  await expectFailure(page, 'Your key may not do this (this key is for the boards whose names start with "level:").');

  for (const key of [levelKey, serverKey]) {
    await visit(page, key, "board=other&player=kim");
    await page.locator("#player dd").first().waitFor();
    await expectTexts(page, buttons, []);
  }
});

test("making a closed board final warns of pending runs, and ends its corrections", async (t) => {
  await create({ name: "cup", keepRuns: true }, { kim: 10 });
  await create({ name: "cup-too", source: "cup", closesAt: "2025-01-01T00:00:00Z" });
  await propose({ leaderboard: "cup", playerId: "zoe", score: 20 });
  await asAdmin(`mutation { updateLeaderboard(name: "cup", input: { closesAt: "2025-01-01T00:00:00Z" }) { id } }`);
  const page = await open(t, adminKey, "board=cup-too");
  await press(page, "Make final");
  await page.getByText("Runs are still pending on cup.").waitFor();

  await visit(page, adminKey, "board=cup&player=kim");
  await page.getByRole("button", { name: "Correct score" }).waitFor();
  await press(page, "Make final");
  await page.getByText("Runs are still pending.").waitFor();
  await page.getByText("It cannot be undone.").waitFor();
  await press(page.getByRole("dialog"), "Make final");
  await expectTexts(page, controls, ["Edit settings"]);
  await expectTexts(page, "#player-actions button", ["Ban"]);

  await press(page, "Count 20 by zoe");
  await page.getByText("This period is final and stays as it is").waitFor();
  await press(page, "Count run");
  await expectToast(page, "The run is counted. The table does not list the player.");
  const { leaderboard } = await asAdmin(`{ leaderboard(name: "cup") { totalCount } }`);
  assert.equal(leaderboard.totalCount, 1);
});

test("under a schedule, the ended period on show is the one made final", async (t) => {
  await create({ name: "daily", schedule: { unit: "DAY", anchor: new Date(Date.now() - 1000) } });
  const page = await open(t, adminKey, "board=daily");
  await expectTexts(page, controls, ["Submit a score", "Edit settings", "Reset board", "Delete board"]);
  await page.getByRole("link", { name: "Earlier period" }).click();
  await press(page, "Make final");
  await page.getByRole("dialog").waitFor();
  await expectTexts(page, "dialog .warning", []);
  await press(page.getByRole("dialog"), "Make final");

  await expectTexts(page, controls, ["Edit settings"]);
  const { last, earlier } = await asAdmin(`{
    last: leaderboard(name: "daily", periodsAgo: 1) { finalAt }
    earlier: leaderboard(name: "daily", periodsAgo: 2) { finalAt }
  }`);
  assert.deepEqual([Boolean(last.finalAt), earlier.finalAt], [true, null]);
});
