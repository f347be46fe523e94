// What an admin can do in the dashboard, and what others cannot.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { createBoard, submit } from "./support/boards.js";
import { complete, expectTexts, launchBrowser, openPage, press } from "./support/browser.js";
import { controls, expectFailure, expectToFit, fillIn, phone } from "./support/forms.js";
import { startServer } from "./support/processes.js";

const [server, browser] = await Promise.all([startServer(), launchBrowser()]);
after(() => Promise.all([browser.close(), server.stop()]));

const names = "#rows .name";

test("an empty server leads to the first board and its first score, and back", async (t) => {
  const page = await openPage(t, browser, server.url);

  await complete(page, "Create the first board", { Name: "lap times" }, "Create board");
  await page.getByRole("alert").getByText('Name in the API: "lap times" is not').waitFor();
  await page.getByLabel("Name in the API").fill(" laps ");
  await page.getByLabel("Order", { exact: true }).selectOption("Lowest wins");
  await page.getByLabel("Decimals").selectOption("3");
  await page.getByLabel("Starts afresh").selectOption("Every month");
  await press(page, "Create board");
  await page.getByRole("timer").getByText("left").waitFor();

  await complete(page, "Submit a score", { "Player id": "kim", Score: "61.5" }, "Submit");
  await expectTexts(page, "#toast span", ["kim is at rank 1 with 61.500."]);
  await complete(page, "Submit a score", { "Player id": "zoe", Score: "60" }, "Submit");
  await expectTexts(page, "#rows data", ["60.000", "61.500"]);

  await complete(page, "Reset board", {}, "Reset board");
  await expectTexts(page, "#no-rows", ["No scores here yet."]);
  await complete(page, "Delete board", {}, "Delete board");
  await expectTexts(page, "h1", ["No boards yet"]);
});

test("correct, ban, unban and remove each wait for a confirmation", async (t) => {
  await createBoard(server, { name: "cup" }, { kim: 30, zoe: 20 });
  const page = await openPage(t, browser, `${server.url}/?board=cup&player=kim`);
  const version = async () => (await server.graphql(`{ leaderboard(name: "cup") { version } }`)).leaderboard.version;
  const untouched = await version();

  for (const opener of ["Correct score", "Ban", "Reset board", "Delete board"])
    await complete(page, opener, {}, "Cancel");
  await press(page, "Remove");
  await expectTexts(page, "dialog :focus", ["Cancel"]);
  await page.keyboard.press("Escape");
  await expectTexts(page, ":focus", ["Remove"]);
  assert.equal(await version(), untouched);

  await complete(page, "Correct score", { Score: "−9,007,199,254,740,993" }, "Replace score");
  await expectTexts(page, "#rows data", ["20", "-9,007,199,254,740,993"]);

  await complete(page, "Ban", { Reason: "Too slow" }, "Ban player");
  await expectTexts(page, "#bans bdi", ["kim", "Too slow"]);
  await expectTexts(page, "#player dd", ["No entry"]);
  await complete(page, "Unban kim", {}, "Unban player");
  await expectTexts(page, names, ["zoe", "kim"]);

  await complete(page, "Remove", {}, "Remove entry");
  await page.getByRole("link", { name: "Stop following" }).click();
  await expectTexts(page, names, ["zoe"]);
});

test("a removal spares a score that arrived while the confirmation was open", async (t) => {
  await createBoard(server, { name: "race" }, { kim: 30 });
  const page = await openPage(t, browser, `${server.url}/?board=race&player=kim`);

  await press(page, "Remove");
  await submit(server, "race", { kim: 31 });
  await press(page, "Remove entry");

  await expectTexts(page, "#toast span", ["The entry changed meanwhile, so nothing was removed."]);
  await expectTexts(page, "#rows data", ["31"]);
});

test("a score is submitted with segments, and a refusal names the field and the cause", async (t) => {
  const segments = [{ name: "country", values: ["KR", "NZ"] }, { name: "clan" }];
  const settings = { aggregation: "SUM", minScore: 1000, tiebreakers: [{ name: "coins" }], segments };
  await createBoard(server, { name: "world", ...settings });
  const page = await openPage(t, browser, `${server.url}/?board=world&segment=country&value=KR`, phone);
  await press(page, "Submit a score");
  assert.equal(await page.getByRole("dialog").getByLabel("country").inputValue(), "KR");
  await page.locator('datalist option[value="NZ"]').waitFor({ state: "attached" });

  for (const [fields, failure] of [
    [{}, "Player id: fill this in."],
    [{ "Player id": "kim", Score: "999", coins: "1" }, "This board takes only scores from 1,000."],
    [{ Score: "9,000", coins: "1.5" }, "coins: 1.5 is not a whole number."],
    [{ coins: "1 000", country: "FR" }, 'Segments: "FR" is not one of the values of "country".'],
  ]) {
    await fillIn(page, fields);
    await press(page, "Submit");
    await expectFailure(page, failure);
  }
  await fillIn(page, { country: "KR", clan: "owls" });
  await expectToFit(page);
  await press(page, "Submit");
  await expectTexts(page, "#rows data", ["9,000"]);
  const { leaderboard } = await server.graphql(
    `{ leaderboard(name: "world") { entry(playerId: "kim") { tiebreakers segment(name: "clan") } } }`,
  );
  assert.deepEqual(leaderboard.entry, { tiebreakers: [1000], segment: "owls" });

  await complete(page, "Submit a score", { "Player id": "kim", Score: String(2n ** 63n - 1n), coins: "0" }, "Submit");
  await expectFailure(page, "Score: the sum of the score or of a tiebreaker would not fit in 64 bits.");
  await fillIn(page, { Score: "99999999999999999999" });
  await press(page, "Submit");
  await expectFailure(page, "Score: 99999999999999999999 does not fit in 64 bits.");
});

test("a board offers only what can succeed", async (t) => {
  const [past, future] = ["2025-01-01T00:00:00Z", "2999-01-01T00:00:00Z"];
  await createBoard(server, { name: "source", keepRuns: true });
  await createBoard(server, { name: "follower", source: "source" });
  await createBoard(server, { name: "early", opensAt: future });
  await createBoard(server, { name: "closed", closesAt: past });
  await createBoard(server, { name: "shared", encoding: "COMPOSITE", closesAt: past });
  const page = await openPage(t, browser, `${server.url}/?board=source`);
  await expectTexts(page, controls, ["Submit a score", "Edit settings", "Reset board"]);
  await expectTexts(page, "#queue small", ["No runs are waiting."]);

  for (const [name, extra] of Object.entries({ follower: [], early: [], shared: [], closed: ["Make final"] })) {
    await page.locator("#boards").getByText(name, { exact: true }).click();
    await expectTexts(page, "h1", [name]);
    await expectTexts(page, controls, ["Edit settings", ...extra, "Reset board", "Delete board"]);
    assert.equal(await page.locator("#queue").count(), 0);
  }
});
