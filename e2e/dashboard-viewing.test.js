// What any visitor of the dashboard sees, in Chromium, on real Redis.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { createBoard, numberedScores, rename, submit } from "./support/boards.js";
import { expectTexts, launchBrowser, openPage, sizes } from "./support/browser.js";
import { startRedis, startServer } from "./support/processes.js";

const redis = await startRedis();
const [server, browser] = await Promise.all([startServer("--redis-url", redis.url), launchBrowser()]);
after(() => Promise.all([browser.close(), server.stop(), redis.stop()]));

const open = (t, query, options) => openPage(t, browser, `${server.url}/?${query}`, options);
const names = "#rows .name";
/** Returns a function that lists the players whose rows have slid. */
async function recordSlides(page) {
  await page.evaluate(() => {
    window.slid = new Set();
    new MutationObserver(() => {
      for (const { id, effect } of document.getAnimations()) {
        if (id === "slide") window.slid.add(effect.target.querySelector(".name").textContent);
      }
    }).observe(document.getElementById("rows"), { childList: true });
  });
  return () => page.evaluate(() => [...window.slid].sort());
}

test("rows slide to their places and show how far they moved, also from outside the page", async (t) => {
  await createBoard(server, { name: "moves" }, numberedScores(9));
  const page = await open(t, "board=moves&rows=4");
  await expectTexts(page, names, ["p1", "p2", "p3", "p4"]);
  const slid = await recordSlides(page);

  await submit(server, "moves", { p9: 80 });

  await expectTexts(page, "#rows .moved", ["", "", "▲6", "▼1"]);
  await expectTexts(page, names, ["p1", "p2", "p9", "p3"]);
  await expectTexts(page, "#rows tr:has(.tie) .name", ["p2", "p9"]);
  await expectTexts(page, "#moves li > *", ["▲6", "p9", "80", "#3"]);
  assert.deepEqual(await slid(), ["p3", "p9"]);
});

test("with reduced motion nothing slides", async (t) => {
  await createBoard(server, { name: "still" }, numberedScores(2));
  const page = await open(t, "board=still", { reducedMotion: "reduce" });
  await expectTexts(page, names, ["p1", "p2"]);
  const slid = await recordSlides(page);

  await submit(server, "still", { p2: 99 });

  await expectTexts(page, names, ["p2", "p1"]);
  assert.deepEqual(await slid(), []);
  assert.equal(await page.evaluate(() => document.getAnimations().length), 0);
});

test("later pages stay current, and the Back button returns", async (t) => {
  await createBoard(server, { name: "pages" }, numberedScores(7));
  const page = await open(t, "board=pages&rows=3");
  await expectTexts(page, "#shown", ["1–3 of 7 players"]);

  await page.getByRole("link", { name: "Next" }).click();
  await expectTexts(page, names, ["p4", "p5", "p6"]);
  await submit(server, "pages", { p7: 99 });
  await expectTexts(page, names, ["p3", "p4", "p5"]);
  await page.getByRole("link", { name: "Next" }).click();
  await expectTexts(page, "#shown", ["7–7 of 7 players"]);
  assert.equal(await page.getByRole("link", { name: "Next" }).isDisabled(), true);

  await page.goBack();
  await expectTexts(page, names, ["p3", "p4", "p5"]);
});

test("markup in names, ids, titles, metadata and ban reasons stays text", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  await createBoard(server, { name: "markup", title: markup, tiebreakers: [{ name: markup }] });
  await rename(server, `${markup}&page=2`, markup);
  const page = await open(t, "board=markup");
  await expectTexts(page, "#no-rows", ["No scores here yet."]);
  await server.graphql(
    `
      mutation ($id: ID!, $markup: String, $metadata: JSON) {
        submitScore(input: { leaderboard: "markup", playerId: $id, score: 1, tiebreakers: [1], metadata: $metadata }) { changed }
        banPlayer(leaderboard: "markup", playerId: "cheat", reason: $markup) { changed }
      }
    `,
    { id: `${markup}&page=2`, markup, metadata: { markup } },
  );

  await page.locator("#rows a").click();

  const places = [
    "#title",
    "#boards [aria-current] bdi",
    "th.tiebreaker",
    names,
    "#moves .name",
    "#player .name",
    "#bans .reason",
  ];
  for (const selector of places) await expectTexts(page, selector, [markup]);
  await expectTexts(page, "#player pre", [`{\n  "markup": "${markup}"\n}`]);
  await page.getByRole("button", { name: "Ban", exact: true }).click();
  await expectTexts(page, "dialog h2", [`Ban ${markup} (${markup}&page=2)?`]);
  assert.equal(await page.locator('img[src="x"]').count(), 0);
});

test("64-bit scores, tiebreakers and metadata show every digit", async (t) => {
  await createBoard(server, { name: "huge", decimals: 2, tiebreakers: [{ name: "coins" }] });
  await server.graphql(`mutation {
    submitScores(inputs: [
      { leaderboard: "huge", playerId: "max", score: "92233720368547758.07", tiebreakers: ["9007199254740993"], metadata: { seed: 9007199254740995 } }
      { leaderboard: "huge", playerId: "half", score: 0.5, tiebreakers: [0] }
      { leaderboard: "huge", playerId: "min", score: "-92233720368547758.08", tiebreakers: ["-9223372036854775808"] }
    ]) { error { message } }
  }`);
  const page = await open(t, "board=huge&player=max");

  const [most, least] = ["92,233,720,368,547,758.07", "-92,233,720,368,547,758.08"];
  await expectTexts(page, "#rows data", [most, "0.50", least]);
  await expectTexts(page, "td.tiebreaker", ["9,007,199,254,740,993", "0", "-9,223,372,036,854,775,808"]);
  await expectTexts(page, "#player pre", ['{\n  "seed": 9007199254740995\n}']);
  await expectTexts(page, "#axis span", [least, most]);
});

test("a period counts down, ends, and is then reached through Earlier", async (t) => {
  const anchor = new Date(Date.now() + 6000).toISOString();
  await createBoard(server, { name: "hourly", schedule: { unit: "HOUR", anchor, keep: 1 } }, { kim: 7 });
  const page = await open(t, "board=hourly");

  await page
    .getByRole("timer")
    .getByText(/^59m \d+s left$/)
    .waitFor();
  await expectTexts(page, "#no-rows", ["No scores here yet."]);
  await submit(server, "hourly", { zoe: 1 });
  await expectTexts(page, names, ["zoe"]);

  await server.graphql(
    `mutation ($at: Time) { setScore(input: { leaderboard: "hourly", playerId: "kim", score: 8, periodAt: $at }) { changed } }`,
    { at: new Date(Date.parse(anchor) - 1) },
  );
  await submit(server, "hourly", { zoe: 2 });
  await expectTexts(page, "#moves .score", ["2", "1"]);

  await page.getByRole("link", { name: "Earlier period" }).press("Enter");
  await expectTexts(page, "#period-left", ["Ended"]);
  await expectTexts(page, "#rows data", ["8"]);
  await expectTexts(page, ":focus", ["‹"]);
  await page.getByRole("link", { name: "Later period" }).click();
  await expectTexts(page, names, ["zoe"]);

  await page.goto(`${server.url}/?board=hourly&at=2020-01-01T00:00:00Z`);
  await page.getByRole("link", { name: "Show the current period" }).click();
  await expectTexts(page, names, ["zoe"]);
});

test("a board appears when it is created, and is read afresh when it is recreated", async (t) => {
  const page = await open(t, "board=late");
  await page.getByText("There is no board named late").waitFor();
  await createBoard(server, { name: "late" }, { kim: 1, zoe: 2 });
  await expectTexts(page, names, ["zoe", "kim"]);

  await server.graphql(`mutation { deleteLeaderboard(name: "late") }`);
  await createBoard(server, { name: "late", order: "ASC", decimals: 1 }, { kim: 1, zoe: 2 });

  await expectTexts(page, "#rows data", ["1.0", "2.0"]);
  await expectTexts(page, "#connection", ["Live"]);
});

test("a board that is recreated with the same settings inherits no moves", async (t) => {
  await createBoard(server, { name: "again" }, { kim: 3, zoe: 2 });
  const page = await open(t, "board=again");
  await expectTexts(page, names, ["kim", "zoe"]);
  await submit(server, "again", { abe: 1 });
  await expectTexts(page, "#moves .name", ["abe"]);
  await page.getByLabel("Find a player").fill("half typ");

  await server.graphql(`mutation {
    deleteLeaderboard(name: "again")
    createLeaderboard(input: { name: "again" }) { id }
    submitScore(input: { leaderboard: "again", playerId: "abe", score: 1 }) { changed }
  }`);

  await expectTexts(page, names, ["abe"]);
  assert.equal(await page.locator("#rows .shift, #moves li").count(), 0);
  assert.equal(await page.getByLabel("Find a player").inputValue(), "half typ");
});

test("a typed URL may have an offset, and one with an impossible id says so", async (t) => {
  await createBoard(server, { name: "typed", schedule: { unit: "DAY" } });
  const page = await open(t, "board=typed&at=2025-06-01T10:00:00+02:00");
  await expectTexts(page, "#period-left", ["Ended"]);

  for (const query of ["player=%0A", `league=${"é".repeat(65)}`]) {
    await page.goto(`${server.url}/?board=typed&${query}`);
    await expectTexts(page, "#missing-reason", ["A player's id has at most 128 bytes, and no control characters."]);
  }
});

test("the keyboard reaches a row, and keeps it while it moves", async (t) => {
  await createBoard(server, { name: "keys" }, numberedScores(3));
  const page = await open(t, "board=keys");
  await expectTexts(page, names, ["p1", "p2", "p3"]);

  // Skip to the board, then past the search field and two buttons to the second row.
  for (const key of ["Tab", "Enter", "Tab", "Tab", "Tab", "Tab", "Tab"]) await page.keyboard.press(key);
  await expectTexts(page, ":focus .name", ["p2"]);
  await submit(server, "keys", { p2: 99, p3: 98 });
  await expectTexts(page, names, ["p2", "p3", "p1"]);
  await page.keyboard.press("Enter");

  await expectTexts(page, "#player .name", ["p2"]);
});

test("when the focused row leaves the page, the one in its place takes the focus", async (t) => {
  await createBoard(server, { name: "focus" }, numberedScores(4));
  const page = await open(t, "board=focus&rows=2");
  await page.getByRole("link", { name: "p2" }).focus();

  await submit(server, "focus", { p4: 99 });

  await expectTexts(page, names, ["p4", "p1"]);
  await expectTexts(page, ":focus .name", ["p1"]);
});

test("any part of a row follows its player, except in the bare view", async (t) => {
  await createBoard(server, { name: "clicks" }, numberedScores(3));
  const page = await open(t, "board=clicks", { viewport: sizes.phone, hasTouch: true });

  await page.locator("#rows data").nth(1).tap();
  await expectTexts(page, "#player .name", ["p2"]);
  await page.getByRole("link", { name: "To the card" }).tap();
  assert.ok((await page.locator("#player dl").boundingBox()).y < sizes.phone.height);

  const bare = await open(t, "board=clicks&view=bare", { viewport: sizes.overlay });
  await bare.locator(names).nth(1).click();
  assert.equal(new URL(bare.url()).search, "?board=clicks&view=bare");
});
