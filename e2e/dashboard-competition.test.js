// A competition in the dashboard: followers, leagues, tiers, windows and final periods.
import { after, test } from "node:test";
import { createBoard, numberedScores, submit } from "./support/boards.js";
import { expectTexts, launchBrowser, openPage, returnToTab, sizes } from "./support/browser.js";
import { startRedis, startServer } from "./support/processes.js";

const redis = await startRedis();
const [server, browser] = await Promise.all([startServer("--redis-url", redis.url), launchBrowser()]);
after(() => Promise.all([browser.close(), server.stop(), redis.stop()]));

const open = (t, query, options) => openPage(t, browser, `${server.url}/?${query}`, options);
const names = "#rows .name";
// Anchored now, so that no period ends during a test.
const daily = () => ({ unit: "DAY", anchor: new Date(Date.now() - 1000) });

const update = (name, input) =>
  server.graphql(
    "mutation ($name: String!, $input: UpdateLeaderboardInput!) { updateLeaderboard(name: $name, input: $input) { id } }",
    { name, input },
  );

test("a league shows its zones by row, even across a tie, in a page and in the bare view", async (t) => {
  const divisions = ["Gold", "Silver", "Bronze"].map((name) => ({ name, promote: 1, demote: 2 }));
  const tiers = [{ name: "Winner", rank: 1, division: "Bronze" }];
  await createBoard(server, {
    name: "ladder",
    ranks: "SHARED",
    schedule: daily(),
    league: { size: 4, divisions },
    tiers,
  });
  for (const id of ["a", "b", "c", "d"]) {
    await server.graphql(
      `mutation { setDivision(leaderboard: "ladder", playerId: "${id}", division: "Silver") { id } }`,
    );
  }
  const marks = "#rows :is(.name, .zone, .tier)";
  const page = await open(t, "board=ladder", { viewport: sizes.phone });
  await page.getByRole("combobox", { name: "Table" }).selectOption({ label: "A player's league…" });
  await page.getByLabel("Player id").fill("c");
  await page.keyboard.press("Enter");
  await expectTexts(page, "#no-rows", ["c has no seat yet. A first score seats them in Silver."]);

  await submit(server, "ladder", { a: 9, b: 9, c: 9, d: 1, newcomer: 5 });
  await expectTexts(page, marks, ["a", "promotion", "b", "c", "demotion", "d", "demotion"]);
  await expectTexts(page, "h1", ["ladder · Silver league\u00a01"]);
  await expectTexts(page, "#table-note", ["Row 1 goes up to Gold. Rows 3 to 4 go down to Bronze."]);

  const bare = await open(t, "board=ladder&league=c&player=c&rows=2&view=bare", { viewport: sizes.overlay });
  await expectTexts(bare, marks, ["b", "c", "demotion"]);
  await submit(server, "ladder", { c: 10 });
  await expectTexts(bare, marks, ["c", "promotion", "a"]);

  await page.goto(`${server.url}/?board=ladder&player=newcomer`);
  await page.getByRole("link", { name: "Bronze league" }).click();
  await expectTexts(page, marks, ["newcomer", "Winner", "promotion"]);
  await expectTexts(page, "#table-note", ["Row 1 goes up to Silver."]);
  await page.getByRole("link", { name: "Earlier period" }).click();
  await expectTexts(page, "#no-rows", ["newcomer had no seat in this period."]);
});

test("a league too large for a subscription has its zones too, and stays current", async (t) => {
  const divisions = [{ name: "Top", demote: 1 }, { name: "Rest" }];
  await createBoard(server, { name: "big", schedule: daily(), league: { size: 101, divisions } });
  const scores = numberedScores(101);
  const seat = (id) => `${id}: setDivision(leaderboard: "big", playerId: "${id}", division: "Top") { id }`;
  await server.graphql(`mutation { ${Object.keys(scores).map(seat)} }`);
  await submit(server, "big", scores);
  const page = await open(t, "board=big&league=p1");

  await page.getByRole("link", { name: "Last" }).click();
  await expectTexts(page, "#rows :is(.name, .zone)", ["p101", "demotion"]);
  await submit(server, "big", { p101: 9999 });
  await expectTexts(page, "#rows :is(.name, .zone)", ["p100", "demotion"]);
});

test("links lead between a source and its followers, and keep the table and the player", async (t) => {
  await createBoard(server, { name: "all", title: "All time", segments: [{ name: "country" }] });
  await createBoard(server, { name: "sum", source: "all", aggregation: "SUM" });
  await createBoard(server, { name: "last", source: "all", aggregation: "LATEST" });
  await server.graphql(
    `mutation { setSegments(leaderboard: "all", playerId: "kim", segments: [{ name: "country", value: "KR" }]) { id } }`,
  );
  await submit(server, "all", { kim: 30, zoe: 90 });
  await submit(server, "all", { kim: 20 });
  const page = await openPage(t, browser, `${server.url}/healthz`);
  // The card's links are then read before its row arrives.
  await page.routeWebSocket(/graphql/, (socket) =>
    socket.connectToServer().onMessage((message) => setTimeout(() => socket.send(message), 200)),
  );
  await page.goto(`${server.url}/?board=last&player=kim`);
  await expectTexts(page, "#family a", ["All time", "last", "sum"]);

  await page.getByRole("link", { name: "country: KR" }).click();
  await expectTexts(page, "#player dd", ["1", "20", "100%"]);
  await page.getByRole("link", { name: "All players" }).waitFor();
  await page.locator("#family").getByText("sum").click();

  await expectTexts(page, "#player dd", ["1", "50", "100%"]);
  await expectTexts(page, "h1", ["sum · country: KR"]);
  await page.getByRole("link", { name: "All players" }).click();
  await expectTexts(page, "h1", ["sum"]);
  await page.goto(`${server.url}/?board=sum&league=kim`);
  await expectTexts(page, "#missing-reason", ["The board sum has no leagues."]);
});

test("a segment's value past the first thousand can be typed", async (t) => {
  await createBoard(server, { name: "towns", segments: [{ name: "town" }] });
  const input = (playerId, value) => ({
    leaderboard: "towns",
    playerId,
    score: 1,
    segments: [{ name: "town", value }],
  });
  for (const inputs of [Object.keys(numberedScores(1000)).map((id) => input(id, id)), [input("kim", "Zürich")]]) {
    await server.graphql("mutation ($inputs: [SubmitScoreInput!]!) { submitScores(inputs: $inputs) { __typename } }", {
      inputs,
    });
  }
  const page = await open(t, "board=towns");

  await page.getByRole("combobox", { name: "Table" }).selectOption({ label: "town: another value…" });
  await page.getByRole("dialog").getByLabel("Value").fill("Zürich");
  await page.keyboard.press("Enter");

  await expectTexts(page, names, ["kim"]);
});

test("tiers show where they are rewarded, and an ended period says when it is final", async (t) => {
  const tiers = [
    { name: "Gold", rank: 1 },
    { name: "Half", percent: 50 },
    { name: "Sub-hour", score: 3599 },
  ];
  const settings = {
    order: "ASC",
    format: "DURATION",
    schedule: daily(),
    tiers,
    finalAfter: 7200,
    segments: [{ name: "age" }],
  };
  await createBoard(server, { name: "prizes", ...settings }, { a: 100, b: 200, c: 300, d: 3600 });
  await server.graphql(
    `mutation { setSegments(leaderboard: "prizes", playerId: "c", segments: [{ name: "age", value: "M40" }]) { id } }`,
  );
  const page = await open(t, "board=prizes");
  await expectTexts(page, "#rows :is(.name, .tier)", ["a", "Gold", "b", "Half", "c", "Sub-hour", "d"]);
  await expectTexts(page, "#tier-list span", ["Rank 1", "Top 50%", "59:59 or better"]);
  await page.getByRole("combobox", { name: "Table" }).selectOption({ label: "age: M40" });
  await expectTexts(page, "#rows :is(.name, .tier)", ["c"]);

  await page.getByRole("link", { name: "Earlier period" }).click();
  await page.getByText(/^Ended · final in \dh \d+m$/).waitFor();
  const at = new URL(page.url()).searchParams.get("at");
  await server.graphql(`mutation { finalizePeriod(leaderboard: "prizes", periodAt: "${at}") { id } }`);
  await returnToTab(page);
  await expectTexts(page, "#period-left", ["Final"]);
  await expectTexts(page, "#tier-list span", []);
});

test("a board that is closed or not open yet shows no time left in its period", async (t) => {
  await createBoard(server, { name: "over", schedule: daily(), closesAt: "2025-01-01T00:00:00Z" });
  await createBoard(server, { name: "soon", schedule: daily(), opensAt: new Date(Date.now() + 73.5 * 3_600_000) });

  await expectTexts(await open(t, "board=over&view=bare"), "[role=timer]", ["Closed"]);
  await expectTexts(await open(t, "board=soon"), "[role=timer]", ["Opens in 3d 1h"]);
});

test("a board counts down to its opening and closing by the server's clock", async (t) => {
  const inHours = (hours) => new Date(Date.now() + hours * 3_600_000);
  await createBoard(server, { name: "event", opensAt: inHours(5.5), closesAt: inHours(53.5) });
  const page = await openPage(t, browser, `${server.url}/healthz`, { viewport: sizes.overlay });
  await page.clock.setSystemTime(inHours(100));
  await page.goto(`${server.url}/?board=event&view=bare`);
  await page.getByText(/^Opens in 5h (29|30)m$/).waitFor();

  await update("event", { opensAt: new Date(Date.now() + 1500) });
  await returnToTab(page);
  await expectTexts(page, "#window", ["Closes in 2d 5h"]);
  await update("event", { opensAt: null, closesAt: inHours(-1) });
  await returnToTab(page);
  await expectTexts(page, "#window", ["Closed"]);
  await server.graphql(`mutation { finalizePeriod(leaderboard: "event") { id } }`);
  await returnToTab(page);
  await expectTexts(page, "#window", ["Closed · final"]);
});
