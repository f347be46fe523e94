// A race in the dashboard: clock times, age groups and club teams.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { fromClock, toClock } from "../internal/dashboard/static/text/clock.js";
import { createBoard, submit } from "./support/boards.js";
import { complete, expectTexts, launchBrowser, openPage, press } from "./support/browser.js";
import { startServer } from "./support/processes.js";

const [server, browser] = await Promise.all([startServer(), launchBrowser()]);
after(() => Promise.all([browser.close(), server.stop()]));

const open = (t, query, options) => openPage(t, browser, `${server.url}/?${query}`, options);
const timed = { order: "ASC", format: "DURATION", decimals: 1 };
const rows = "#rows :is(.rank, .name, data)";
const oddClub = '<img src=x> "A&B" #1+';

const mutate = (field, type, input) =>
  server.graphql(`mutation ($input: ${type}!) { ${field}(input: $input) { changed } }`, { input });

function finish(leaderboard, playerId, score, age, club) {
  const segments = Object.entries({ age, club }).map(([name, value]) => ({ name, value }));
  return mutate("submitScore", "SubmitScoreInput", { leaderboard, playerId, score, segments });
}

async function createRace(name, settings) {
  const segments = [{ name: "age" }, { name: "club", teams: { best: 2 } }];
  await createBoard(server, { name, title: "Race", ...timed, segments, ...settings });
  await finish(name, "ann", 3000, "W30", "owls");
  await finish(name, "bob", 3598, "M40", "owls");
  await finish(name, "cy", 3730.5, "M40", oddClub);
  await finish(name, "dan", 4500, "M40", oddClub);
}

test("clock times convert exactly, and a wrong one is refused with its cause", () => {
  const longest = ["2562047:47:16.854775807", "9223372036.854775807"];
  for (const [clock, seconds] of [["59:58", "3598"], ["1:00:00", "3600"], ["-0:07.25", "-7.25"], longest]) {
    assert.equal(fromClock(clock), seconds);
    assert.equal(toClock(seconds), clock);
  }
  assert.deepEqual(["1:02:10.5", "1:02:10,5", "75:00"].map(fromClock), ["3730.5", "3730.5", "4500"]);
  assert.throws(() => fromClock("1:60:00"), /minutes must be below 60/);
  assert.throws(() => fromClock("1:5"), /seconds need two digits/);
  for (const text of ["1:00:00:00", ":30", "1.5:30", "1:30.", "1:-30"])
    assert.throws(() => fromClock(text), /write it as/);
});

test("a DURATION board shows every score as a time, and cuts none off", async (t) => {
  const tiebreakers = [{ name: "last lap", decimals: 2 }];
  await createBoard(server, { name: "ultra", ...timed, tiebreakers, minScore: 600, maxScore: 360_000 });
  const run = (playerId, score) =>
    mutate("submitScore", "SubmitScoreInput", { leaderboard: "ultra", playerId, score, tiebreakers: [61.5] });
  await run("kim", 3730);
  await run("zoe", 93_730.5);
  const page = await open(t, "board=ultra&player=kim&rows=3", { viewport: { width: 280, height: 700 } });
  await expectTexts(page, "#axis span", ["1:02:10.0", "26:02:10.5"]);
  await expectTexts(page, "#rows data", ["1:02:10.0", "26:02:10.5"]);

  await run("kim", 3598);
  await expectTexts(page, "#rows :is(data, .tiebreaker)", ["59:58.0", "61.50", "26:02:10.5", "61.50"]);
  const [time, card] = await Promise.all(["#rows data", ".scroller"].map((s) => page.locator(s).last().boundingBox()));
  assert.ok(time.x + time.width <= card.x + card.width);
  await expectTexts(page, "#player dd", ["1", "59:58.0", "50%"]);
  await expectTexts(page, "#moves .score", ["59:58.0 was 1:02:10.0"]);
  await expectTexts(page, "#rules li:last-child", ["Times from 10:00.0 to 100:00:00.0"]);
  await complete(page, "Submit a score", { Score: "9:59", "last lap": "1" }, "Submit");
  await expectTexts(page, "dialog .failure", ["This board takes only times from 10:00.0 to 100:00:00.0."]);

  await page.setViewportSize({ width: 800, height: 600 });
  await page.goto(`${page.url()}&view=bare`);
  await expectTexts(page, "#rows data", ["59:58.0", "26:02:10.5"]);
  assert.equal(await page.locator(".scroller").evaluate((box) => box.scrollWidth - box.clientWidth), 0);
});

test("the forms create a board of times and take clock times, which a NUMBER board refuses", async (t) => {
  await createBoard(server, { name: "points" });
  const page = await open(t, "board=points");
  await complete(page, "Submit a score", { "Player id": "kim", Score: "59:58" }, "Submit");
  await page.getByText('"59:58" looks like a time, but this board takes numbers').waitFor();
  await page.keyboard.press("Escape");

  await press(page, "+ New board");
  await page.getByLabel("Name in the API").fill("10k");
  await page.getByText("Scores and tiebreakers").click();
  for (const [label, value] of Object.entries({ Format: "DURATION", Decimals: "1", Rounding: "UP" })) {
    await page.getByLabel(label, { exact: true }).selectOption(value);
  }
  await press(page, "Create board");
  await expectTexts(page, "h1", ["10k"]);

  await complete(page, "Submit a score", { "Player id": "kim", Score: "1:75" }, "Submit");
  await expectTexts(page, "dialog .failure", ['Score: "1:75" is not a time: the seconds must be below 60.']);
  const field = page.getByLabel("Score", { exact: true });
  assert.deepEqual(await field.evaluate(({ type, inputMode }) => [type, inputMode]), ["text", "text"]);
  await field.fill("1:02:10,41");
  await page.keyboard.press("Enter");
  await expectTexts(page, "#toast span", ["kim is at rank 1 with 1:02:10.5."]);

  await page.locator("#rows a").click();
  await press(page, "Correct score");
  await page.getByText("This replaces 1:02:10.5,").waitFor();
  assert.equal(await field.inputValue(), "1:02:10.5");
  await field.fill("3598");
  await page.keyboard.press("Enter");
  await expectTexts(page, "#toast span", ["kim is at rank 1 with 59:58.0."]);
});

test("a segment's table has its own rows, pages, chart, moves and periods", async (t) => {
  // Anchored now, so that no period ends during the test.
  const anchor = new Date(Date.now() - 1000);
  await createRace("ages", { schedule: { unit: "DAY", anchor } });
  for (const [playerId, score] of Object.entries({ ann: 60, dan: 90 })) {
    const achievedAt = new Date(anchor - 1000);
    await mutate("setScore", "SetScoreInput", {
      leaderboard: "ages",
      playerId,
      score,
      achievedAt,
      periodAt: achievedAt,
    });
  }
  const page = await open(t, "board=ages&segment=age&value=M40&rows=2");
  await expectTexts(page, "h1", ["Race · age: M40"]);
  await expectTexts(page, rows, ["1", "bob", "59:58.0", "2", "cy", "1:02:10.5"]);
  await expectTexts(page, "#axis span", ["59:58.0", "1:15:00.0"]);
  assert.equal(await page.locator("#bars li").first().getAttribute("aria-label"), "59:58.0 to 59:59.9: 1 player");

  await submit(server, "ages", { ann: 2900, dan: 3500 });
  await expectTexts(page, "#moves li > *", ["▲2", "dan", "58:20.0 was 1:15:00.0", "#1"]);
  await expectTexts(page, rows, ["1", "dan", "58:20.0", "2", "bob", "59:58.0"]);
  await page.getByRole("link", { name: "Next" }).click();
  await expectTexts(page, rows, ["3", "cy", "1:02:10.5"]);
  await page.getByLabel("Find a player").fill("dan");
  await page.keyboard.press("Enter");
  await expectTexts(page, "#player dd", ["1", "58:20.0", "34%"]);

  await page.getByRole("link", { name: "Earlier period" }).click();
  await expectTexts(page, rows, ["1", "dan", "1:30.0"]);
  await expectTexts(page, "#player dd", ["1", "1:30.0", "100%"]);
});

test("the switch leads to the teams and to any value, and a wrong link says what is wrong", async (t) => {
  await createRace("clubs");
  await server.graphql(`mutation { updatePlayer(playerId: "club:owls", name: "Night Owls") { id } }`);
  const page = await open(t, "board=clubs&segment=agee&value=M40");
  await expectTexts(page, "#missing-reason", ["The board clubs has no segment named agee. It has: age, club."]);
  await page.getByRole("link", { name: "Show all players" }).click();
  const tables = page.getByRole("combobox", { name: "Table" });

  await tables.selectOption({ label: `club: ${oddClub}` });
  await expectTexts(page, "h1", [`Race · club: ${oddClub}`]);
  await expectTexts(page, "#rows .name", ["cy", "dan"]);
  assert.equal(new URL(page.url()).searchParams.get("value"), oddClub);

  await tables.selectOption({ label: "club teams" });
  assert.equal(new URL(page.url()).search, "?board=clubs&teams=club");
  await expectTexts(page, rows, ["1", "Night Owls", "1:49:58.0", "2", oddClub, "2:17:10.5"]);
  await expectTexts(page, "#shown", ["1–2 of 2 teams"]);
  await page.getByRole("link", { name: "Night Owls" }).click();
  await expectTexts(page, "#player dd", ["1", "1:49:58.0", "50%"]);
  await expectTexts(page, "main button", ["Find"]);

  await page.getByRole("link", { name: "Bare view" }).click();
  await expectTexts(page, "h1", ["Race · club teams"]);
  await finish("clubs", "eve", 2000, "W30", oddClub);
  await expectTexts(page, rows, ["1", oddClub, "1:35:30.5", "2", "Night Owls", "1:49:58.0"]);
});
