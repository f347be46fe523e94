// The followed player's card, and the names in the moves.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { createBoard, rename, submit } from "./support/boards.js";
import { expectTexts, launchBrowser, openPage, press, sizes } from "./support/browser.js";
import { startRedis, startServer } from "./support/processes.js";

const redis = await startRedis();
const [server, browser] = await Promise.all([startServer("--redis-url", redis.url), launchBrowser()]);
after(() => Promise.all([browser.close(), server.stop(), redis.stop()]));

const open = (t, query, options) => openPage(t, browser, `${server.url}/?${query}`, options);
const names = "#rows .name";

test("the card and the moves follow newcomers, a rename and an erasure", async (t) => {
  await createBoard(server, { name: "cup" }, { zoe: 10 });
  await rename(server, "kim", "Kim Park");
  const page = await open(t, "board=cup&player=kim");
  await expectTexts(page, "#player dd", ["No entry"]);
  await submit(server, "cup", { kim: 20 });
  await expectTexts(page, "#player dd", ["1", "20", "50%"]);

  await submit(server, "cup", { abe: 2, lee: 1 });
  await expectTexts(page, "#player dd", ["1", "20", "25%"]);
  await rename(server, "kim", "Kimchi");
  await expectTexts(page, ":is(#player-identity, #moves) .name", ["Kimchi", "lee", "abe", "Kimchi"]);

  await server.graphql(`mutation { erasePlayer(playerId: "kim") { entriesRemoved } }`);
  await expectTexts(page, ":is(#player-identity, #moves) .name", ["kim", "lee", "abe"]);
  assert.doesNotMatch(await page.locator("body").textContent(), /Kimchi/);
});

test("the card charts and lists runs, without a voided cheat flattening the rest", async (t) => {
  await createBoard(server, { name: "laps", order: "ASC", format: "DURATION", keepRuns: true });
  for (const score of [90, 70, -9999, 80]) await submit(server, "laps", { kim: score });
  const { leaderboard } = await server.graphql(`{ leaderboard(name: "laps") { runs(first: 2) { nodes { id } } } }`);
  await server.graphql(`mutation {
    judgeRun(leaderboard: "laps", runId: "${leaderboard.runs.nodes[1].id}", status: VOID, reason: "<b>cut</b>") { id }
    proposeScore(input: { leaderboard: "laps", playerId: "kim", score: 75 }) { id }
  }`);
  const page = await open(t, "board=laps&player=kim", { viewport: sizes.phone });

  const listed = ["1:15", "Pending", "1:20", "-2:46:39", "Void", "<b>cut</b>", "1:10", "1:30"];
  await expectTexts(page, "#run-list :is(data, .status, .reason)", listed);
  await expectTexts(page, "#run-chart span", ["1:10", "1:30"]);
  const depths = await page
    .locator("#run-chart circle")
    .evaluateAll((dots) => dots.map((dot) => dot.getAttribute("cy")));
  assert.deepEqual(depths, ["100%", "0%", "-10%", "50%", "25%"]);

  for (let score = 60; score > 40; score--) await submit(server, "laps", { kim: score });
  await page.locator("#run-list").getByText("0:41").waitFor();
  await press(page, "More runs");
  await page.locator("#run-list li").nth(24).waitFor();
});

test("the card leads to the player's other boards and team, and shows a ban on the board or its source", async (t) => {
  await createBoard(server, { name: "raid", segments: [{ name: "clan", teams: {} }] });
  await createBoard(server, { name: "raid-sum", source: "raid", aggregation: "SUM" });
  await createBoard(server, { name: "solo", title: "Solo" }, { zoe: 9000, ida: 8000 });
  await server.graphql(
    `mutation { setSegments(leaderboard: "raid", playerId: "ida", segments: [{ name: "clan", value: "owls" }]) { id } }`,
  );
  await submit(server, "raid", { ida: 5 });
  const page = await open(t, "board=raid&player=ida");
  await expectTexts(page, "#player-board-list a > *", ["raid-sum", "#1 · 5", "Solo", "#2 · 8,000"]);

  await page.getByRole("link", { name: "clan teams" }).click();
  await expectTexts(page, "#player-identity .name", ["owls"]);
  await page.getByRole("link", { name: "Members" }).click();
  await expectTexts(page, names, ["ida"]);

  await page.goto(`${server.url}/?board=raid-sum&player=ida`);
  await expectTexts(page, "#player dd", ["1", "5", "100%"]);
  await server.graphql(`mutation { banPlayer(leaderboard: "raid", playerId: "ida", reason: "Bot") { changed } }`);
  await expectTexts(page, "#player-bans :is(strong, bdi)", ["Banned on raid", "Bot"]);
  await expectTexts(page, "#player-board-list bdi", ["Solo"]);
  await expectTexts(page, "#moves li", ["The entry at #1 left the table."]);
  await page.locator("#player-boards").getByText("Solo").click();
  await expectTexts(page, "#player dd", ["2", "8,000", "100%"]);
  await expectTexts(page, "#player-bans p", []);
});
