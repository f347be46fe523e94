// The dashboard's forms harm nothing when they are out of date, and say what is known when an answer is lost.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { createBoard, submit } from "./support/boards.js";
import { complete, expectTexts, launchBrowser, openPage, press } from "./support/browser.js";
import { expectFailure, expectToast, fillIn } from "./support/forms.js";
import { startRedis, startServer } from "./support/processes.js";

const [redis, browser] = await Promise.all([startRedis({ durable: true }), launchBrowser()]);
const server = await startServer("--redis-url", redis.url, "--rate-limit", "0");
after(() => Promise.all([browser.close(), server.stop(), redis.stop()]));

const scores = "#rows data";
const confirm = (page, action) => press(page.getByRole("dialog"), action);
const outOfDate = (cause) =>
  `This form is out of date: ${cause} since it opened. Close it and look at the board again.`;
const unknown = (action, cause = "No answer came") =>
  `${cause}, so this may or may not have happened. It is safe to press “${action}” again.`;

async function scoresOn(name) {
  const { leaderboard } = await server.graphql(`{ leaderboard(name: "${name}") { entries { nodes { score } } } }`);
  return leaderboard.entries.nodes.map(({ score }) => score);
}

/** Creates a board on which kim has 10, and opens it with kim followed. */
async function openBoard(t, settings) {
  await createBoard(server, settings, { kim: 10 });
  const page = await openPage(t, browser, `${server.url}/?board=${settings.name}&player=kim`);
  await expectTexts(page, scores, ["10"]);
  return page;
}

/** Lets the next mutation reach the server, and leaves to `deliver` what the page hears of it. */
async function interceptAnswer(page, deliver) {
  let used = false;
  await page.route("**/graphql", async (route) => {
    if (used || !route.request().postData().includes("mutation")) return route.fallback();
    used = true;
    await deliver(route, await route.fetch());
  });
}

/** Confirms the open form, which takes effect while its answer is lost. */
async function confirmUnanswered(page, action) {
  await interceptAnswer(page, (route) => route.abort());
  await confirm(page, action);
  await expectFailure(page, unknown(action));
}

test("a correction, a reset and a deletion spare what came after their form opened", async (t) => {
  const page = await openBoard(t, { name: "stale" });
  await press(page, "Correct score");
  await submit(server, "stale", { kim: 20 });
  await confirm(page, "Replace score");
  await expectFailure(
    page,
    "The player has a newer score by now, or no entry. Close this form and look at it again. Nothing was changed.",
  );
  await confirm(page, "Cancel");
  assert.deepEqual(await scoresOn("stale"), [20]);

  for (const [action, score] of [
    ["Reset board", 30],
    ["Delete board", 40],
  ]) {
    await press(page, action);
    await server.graphql(`mutation { deleteLeaderboard(name: "stale") }`);
    await createBoard(server, { name: "stale" }, { kim: score });
    await expectTexts(page, scores, [String(score)]);
    await confirm(page, action);
    await expectFailure(page, `${outOfDate("the board was created")} Nothing was changed.`);
    await confirm(page, "Cancel");
    assert.deepEqual(await scoresOn("stale"), [score]);
  }
});

test("a correction and a removal spare a colleague's correction, which keeps the entry's time", async (t) => {
  const page = await openBoard(t, { name: "shared" });
  async function confirmAfterColleague(opener, score, action) {
    await press(page, opener);
    await server.graphql(
      `mutation { setScore(input: { leaderboard: "shared", playerId: "kim", score: ${score} }) { changed } }`,
    );
    await expectTexts(page, scores, [String(score)]);
    await confirm(page, action);
  }

  await confirmAfterColleague("Correct score", 77, "Replace score");
  await page.getByText("The player has a newer score by now").waitFor();
  await confirm(page, "Cancel");
  await confirmAfterColleague("Remove", 78, "Remove entry");
  await expectToast(page, "The entry changed meanwhile, so nothing was removed.");
  assert.deepEqual(await scoresOn("shared"), [78]);
});

for (const action of ["Reset board", "Delete board"])
  test(`${action} spares a period that began after its form opened`, async (t) => {
    const page = await openPage(t, browser, server.url);
    let name, end;
    // The form must open before the period ends, which on a busy machine takes a longer one.
    for (let lengthMs = 1500; !end || Date.now() >= end; lengthMs *= 2) {
      [name, end] = [`${action[0]}-${lengthMs}`, Date.now() + lengthMs];
      await createBoard(server, { name, schedule: { unit: "DAY", anchor: new Date(end) } });
      await page.goto(`${server.url}/?board=${name}`);
      await expectTexts(page, "#no-rows", ["No scores here yet."]);
      await press(page, action);
    }
    await page.waitForFunction((end) => Date.now() > end, end);
    await submit(server, name, { zoe: 5 });
    await confirm(page, action);

    await expectFailure(page, `${outOfDate("a new period has begun")} Nothing was changed.`);
    assert.deepEqual(await scoresOn(name), [5]);
  });

test("a second reset after a lost answer wipes nothing", async (t) => {
  const page = await openBoard(t, { name: "twice" });
  await press(page, "Reset board");
  await confirmUnanswered(page, "Reset board");
  await submit(server, "twice", { zoe: 5 });
  await confirm(page, "Reset board");
  await expectFailure(page, `${outOfDate("the board was reset")} Your earlier attempt may have gone through.`);
  assert.deepEqual(await scoresOn("twice"), [5]);
  await confirm(page, "Cancel");
  await expectToast(page, "“Reset board” may have happened. Check before you repeat it.");
  await press(page, "Dismiss");
  await expectTexts(page, "#toast span", []);
});

test("a reset of an empty board, which changes no row, does not block the next form", async (t) => {
  await createBoard(server, { name: "empty" });
  const page = await openPage(t, browser, `${server.url}/?board=empty`);
  await expectTexts(page, "#no-rows", ["No scores here yet."]);
  await press(page, "Reset board");
  await server.graphql(`mutation { resetLeaderboard(name: "empty") { id } }`);
  await confirm(page, "Reset board");
  await expectFailure(page, `${outOfDate("the board was reset")} Nothing was changed.`);
  await confirm(page, "Cancel");

  await complete(page, "Reset board", {}, "Reset board");
  await expectToast(page, "empty is empty again.");
  await complete(page, "Delete board", {}, "Delete board");
  await expectToast(page, "empty is deleted.");
});

test("after a lost answer, a second press happens once and never says that nothing did", async (t) => {
  const page = await openBoard(t, { name: "lost", aggregation: "SUM", keepRuns: true });
  await server.graphql(`mutation { proposeScore(input: { leaderboard: "lost", playerId: "zoe", score: 1 }) { id } }`);
  for (const [opener, fields, action, outcome] of [
    [
      "Submit a score",
      { Score: "5" },
      "Submit",
      "kim is at rank 1 with 15. The earlier attempt counted, and only that one.",
    ],
    ["Correct score", { Score: "7" }, "Replace score", "kim is at rank 1 with 7."],
    ["Count 1 by zoe", {}, "Count run", "The run is counted. The entry is now 1."],
    ["Remove", {}, "Remove entry", "That entry is gone: your earlier attempt removed it, or it changed meanwhile."],
    ["Ban", {}, "Ban player", "kim is banned."],
    ["Unban kim", {}, "Unban player", "The ban on kim is lifted."],
    ["Edit settings", { "Title (optional)": "Found" }, "Save settings", "The settings are saved."],
    ["+ New board", { "Name in the API": "new" }, "Create board", "new is created."],
  ]) {
    // A correction is of the entry on the card, which hears of the submitted score a little later.
    if (opener === "Correct score") await page.locator("#player dd").getByText("15", { exact: true }).waitFor();
    await press(page, opener);
    await fillIn(page, fields);
    await confirmUnanswered(page, action);
    await confirm(page, action);
    await expectToast(page, outcome);
  }
  assert.deepEqual(await scoresOn("lost"), [1]);

  await expectTexts(page, "#no-rows", ["No scores here yet."]);
  await press(page, "Delete board");
  await confirmUnanswered(page, "Delete board");
  await confirm(page, "Delete board");
  await expectToast(page, "new is deleted.");
});

test("a fault or a gateway's answer leaves the outcome unknown, and an edited retry does not count", async (t) => {
  const page = await openBoard(t, { name: "faults", aggregation: "SUM" });
  const failing = (code) => ({ errors: [{ message: "", extensions: { code } }] });
  await press(page, "Submit a score");
  await fillIn(page, { Score: "5" });
  for (const [json, cause] of [
    [failing("OUTCOME_UNKNOWN"), "The store did not confirm"],
    [failing("INTERNAL"), "The server had a fault, which its log explains"],
    [{ message: "Gateway timeout" }, "No answer came"],
  ]) {
    await interceptAnswer(page, (route) => route.fulfill({ json }));
    await confirm(page, "Submit");
    await expectFailure(page, unknown("Submit", cause));
  }
  await fillIn(page, { Score: "6" });
  await confirm(page, "Submit");
  await expectToast(page, "The earlier attempt counted, with its own score, and only that one.");
  assert.deepEqual(await scoresOn("faults"), [15]);
});

test("leaving a form during its request says that it may still happen, and then what did", async (t) => {
  const page = await openBoard(t, { name: "slow" });
  for (const [opener, action, leave, finish, outcome] of [
    [
      "Ban",
      "Ban player",
      () => page.keyboard.press("Escape"),
      (route, response) => route.fulfill({ response }),
      "kim is banned.",
    ],
    [
      "Unban kim",
      "Unban player",
      () => confirm(page, "Cancel"),
      (route) => route.abort(),
      "Unban player: No answer came, so this may or may not have happened. Check before you repeat it.",
    ],
  ]) {
    let hold;
    const held = new Promise((resolve) => (hold = resolve));
    await interceptAnswer(page, (...answer) => hold(answer));
    await complete(page, opener, {}, action);
    const answer = await held;
    await leave();
    await expectToast(page, `“${action}” was already sent, and may still happen.`);
    await finish(...answer);
    await expectToast(page, outcome);
  }
});

test("a score submitted while Redis restarts is not reported as counted, and then counts once", async (t) => {
  const page = await openBoard(t, { name: "restart", aggregation: "SUM" });
  await press(page, "Submit a score");
  await fillIn(page, { Score: "5" });
  await redis.halt();
  await confirm(page, "Submit");
  // Which of the two depends on whether the server had noticed yet.
  await page.getByText(/cannot use its store.*Nothing was changed|did not confirm, so this may or may not/).waitFor();
  await expectTexts(page, "#connection", ["Not live"]);

  await redis.resume();
  await expectTexts(page, "#connection", ["Live"]);
  assert.deepEqual(await scoresOn("restart"), [10]);
  await confirm(page, "Submit");
  await expectToast(page, "kim is at rank 1 with 15.");
  await expectTexts(page, scores, ["15"]);
});
