// Creating boards and editing their settings in the dashboard.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { createBoard } from "./support/boards.js";
import { expectTexts, launchBrowser, openPage, press } from "./support/browser.js";
import { expectFailure, expectToFit, expectToast, fillIn, phone } from "./support/forms.js";
import { startRedis, startServer } from "./support/processes.js";

const [redis, browser] = await Promise.all([startRedis(), launchBrowser()]);
const server = await startServer("--redis-url", redis.url, "--rate-limit", "0");
after(() => Promise.all([browser.close(), server.stop(), redis.stop()]));
await createBoard(server, { name: "times", order: "ASC", format: "DURATION", decimals: 1 });

const open = (t, board, options) =>
  openPage(t, browser, `${server.url}/?board=${board}`, { timezoneId: "Asia/Seoul", ...options });
const expand = (page, heading) => page.locator("summary").getByText(heading, { exact: true }).click();
const settingsOf = async (name, fields) =>
  (await server.graphql(`{ leaderboard(name: "${name}") { settings { ${fields} } } }`)).leaderboard.settings;
const update = (name, input) =>
  server.graphql(
    `mutation ($input: UpdateLeaderboardInput!) { updateLeaderboard(name: "${name}", input: $input) { id } }`,
    { input },
  );

/** Adds a row to a list, such as "Tier 2", and fills it in. */
async function addRow(page, legend, fields) {
  await press(page, `Add a ${legend.split(" ")[0].toLowerCase()}`);
  await fillIn(page, fields, legend);
}

/** Saves the open form, and returns the input that it sent. */
async function save(page) {
  const sent = page.waitForRequest((request) => request.postData()?.includes("updateLeaderboard"));
  await press(page, "Save settings");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  return (await sent).postDataJSON().variables.input;
}

test("a board with every kind of setting is created on a phone", async (t) => {
  const page = await open(t, "times", phone);
  await press(page, "Boards");
  await press(page, "+ New board");
  await fillIn(page, { "Name in the API": "ladder", "Starts afresh": "Every week" });
  await expand(page, "Scores and tiebreakers");
  await fillIn(page, { "Highest score": "9,000" });
  await addRow(page, "Tiebreaker 1", { Name: "moves", Order: "Lowest wins" });
  await expand(page, "Opening and periods");
  await fillIn(page, { Opens: "2030-01-01T09:00", "Length of a period": "2", "Ended periods to keep": "8" });
  await expand(page, "Segments and teams");
  await addRow(page, "Segment 1", { Name: "clan", "Rank the values as teams": true, "Best entries that count": "3" });
  await expand(page, "Leagues");
  await fillIn(page, { "Seat players in leagues": true });
  await addRow(page, "Division 1", { Name: "Silver", "Go up": "5" });
  await addRow(page, "Division 2", { Name: "Gold", "Go down": "4" });
  await press(page, "Move up");
  await expand(page, "Runs and review");
  await fillIn(page, {
    "Keep every score as a run": true,
    "Players may propose runs for review": true,
    "Runs a player may make": "3",
  });
  await expand(page, "Tiers and final results");
  await addRow(page, "Tier 1", { Name: "Top", "Or top percent": "12.5%", "Only in division": "Gold" });
  await fillIn(page, { "Final after": "1d 12h" });
  await expand(page, "Webhook");
  await fillIn(page, { "Send events to the server's webhook": true, "A period becomes final": true });
  await expectToFit(page);
  await press(page, "Create board");

  await expectTexts(page, "h1", ["ladder"]);
  const fields = `maxScore opensAt keepRuns playersCanPropose maxRuns finalAfter events { kinds top }
    tiebreakers { name order } schedule { unit length timeZone keep } segments { name teams { best least } }
    league { size divisions { name promote demote } } tiers { name percent division }`;
  assert.deepEqual(await settingsOf("ladder", fields), {
    maxScore: 9000,
    opensAt: "2030-01-01T00:00:00Z",
    keepRuns: true,
    playersCanPropose: true,
    maxRuns: 3,
    finalAfter: 129_600,
    events: { kinds: ["PERIOD_FINAL"], top: 10 },
    tiebreakers: [{ name: "moves", order: "ASC" }],
    schedule: { unit: "WEEK", length: 2, timeZone: "Asia/Seoul", keep: 8 },
    segments: [{ name: "clan", teams: { best: 3, least: 1 } }],
    league: {
      size: 30,
      divisions: [
        { name: "Gold", promote: 0, demote: 4 },
        { name: "Silver", promote: 5, demote: 0 },
      ],
    },
    tiers: [{ name: "Top", percent: 12.5, division: "Gold" }],
  });
});

test("a refusal opens the section of its field and names it, and a name that exists is refused", async (t) => {
  await createBoard(server, { name: "plain" });
  const page = await open(t, "times");
  await press(page, "+ New board");
  async function expectRefusal(fields, failure, group) {
    await fillIn(page, fields, group);
    await press(page, "Create board");
    await expectFailure(page, failure);
  }
  await expectRefusal({ "Name in the API": "plain" }, "A board named plain exists already.");

  await expand(page, "Scores and tiebreakers");
  await fillIn(page, { "Lowest score": "9,000", "Highest score": "5" });
  await expand(page, "Scores and tiebreakers");
  await expectRefusal({ "Name in the API": "fresh" }, "Lowest score: must not be above “Highest score”.");
  assert.equal(await page.locator("details[open] :focus").getAttribute("name"), "minScore");
  await expectRefusal({ Decimals: "3" }, 'Lowest score: "9,000" could mean 9000 or 9.000. Write one of those.');

  await expand(page, "Tiers and final results");
  await addRow(page, "Tier 1", { Name: "Gold", "Up to rank": "1" });
  await addRow(page, "Tier 2", { "Up to rank": "0" });
  await expectRefusal({ "Lowest score": "" }, "Tier 2, Name: fill this in.");
  await expectRefusal({ Name: "Silver" }, "Tiers, Up to rank: must be at least 1.", "Tier 2");
});

test("a follower's forms offer only what it may have, and read scores as its source does", async (t) => {
  const page = await open(t, "times");
  await press(page, "+ New board");
  await expand(page, "Scores and tiebreakers");
  await fillIn(page, { "Name in the API": "echo", "Highest score": "5" });
  await expand(page, "Follow another board");
  await fillIn(page, { "Source board": "absent" });
  const sections = ["Opening and periods", "Tiers and final results", "Webhook"];
  await expectTexts(page, "dialog summary", ["Follow another board", ...sections]);
  await press(page, "Create board");
  await expectFailure(page, 'Source board: there is no board named "absent".');
  await fillIn(page, { "Source board": "times" });
  await expand(page, "Tiers and final results");
  await addRow(page, "Tier 1", { Name: "Fast", "Or score to reach": "1:00.5" });
  await press(page, "Create board");
  await expectTexts(page, "h1", ["echo"]);
  assert.deepEqual(await settingsOf("echo", "source tiers { score }"), { source: "times", tiers: [{ score: 60.5 }] });

  await press(page, "Edit settings");
  await expectTexts(page, "dialog :is(label span, summary)", ["Title (optional)", "Visibility", ...sections]);
  await fillIn(page, { Visibility: "Private" });
  assert.deepEqual(await save(page), { visibility: "PRIVATE" });
});

test("an edit sends only what changed, and keeps what the form does not show", async (t) => {
  const country = { name: "country", playersCanSet: false, values: ["KR", "NZ"], teams: { best: 2, least: 1 } };
  await createBoard(server, {
    name: "season",
    title: "Season",
    schedule: { unit: "WEEK", keep: 4 },
    minScore: "-9007199254740993",
    maxScore: 100,
    opensAt: "2025-01-01T00:00:07.123456Z",
    finalAfter: 3661,
    events: { kinds: ["PERIOD_FINAL", "LEADER_CHANGED"] },
    segments: [country],
    tiers: [
      { name: "Gold", rank: 1, reward: { coins: 500 } },
      { name: "Silver", rank: 2, reward: { coins: 50 } },
    ],
  });
  const page = await open(t, "season", phone);
  await press(page, "Edit settings");
  await press(page, "Save settings");
  await expectToast(page, "Nothing was changed.");

  await press(page, "Edit settings");
  await page.getByRole("dialog").waitFor();
  for (const summary of await page.locator("dialog summary").visible().all()) await summary.click();
  await update("season", { title: "A colleague's title" });
  await fillIn(page, {
    "Highest score": "",
    "Ended periods to keep": "",
    "Keep every score as a run": true,
    "Players may set their own value": true,
  });
  await addRow(page, "Segment 2", { Name: "age" });
  await press(page.getByRole("group", { name: "Tier 1" }), "Remove");
  await fillIn(page, { "Up to rank": "10" }, "Tier 1");
  await expectToFit(page);

  assert.deepEqual(Object.keys(await save(page)), ["maxScore", "keep", "segments", "keepRuns", "tiers"]);
  const fields =
    "title maxScore keepRuns schedule { keep } tiers { name rank reward } segments { name playersCanSet values teams { best least } }";
  assert.deepEqual(await settingsOf("season", fields), {
    title: "A colleague's title",
    maxScore: null,
    keepRuns: true,
    schedule: { keep: null },
    tiers: [{ name: "Silver", rank: 10, reward: { coins: 50 } }],
    segments: [
      { ...country, playersCanSet: true },
      { name: "age", playersCanSet: false, values: null, teams: null },
    ],
  });
});

test("an edit does not overwrite a colleague's change to the same setting", async (t) => {
  const tiers = (coins) => [{ name: "Gold", rank: 1, reward: { coins } }];
  await createBoard(server, { name: "prizes", tiers: tiers(1) });
  const page = await open(t, "prizes");
  await press(page, "Edit settings");
  await expand(page, "Tiers and final results");
  await fillIn(page, { "Up to rank": "3" });
  await update("prizes", { tiers: tiers(2) });
  await press(page, "Save settings");

  await expectFailure(page, "Tiers: someone changed this since the form opened. Open it again to see how.");
  assert.deepEqual(await settingsOf("prizes", "tiers { name rank reward }"), { tiers: tiers(2) });
});
