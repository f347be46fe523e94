// What an admin can do in the dashboard, and what others cannot.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { createBoard, submit } from "./support/boards.js";
import { complete, expectTexts, launchBrowser, openPage, press } from "./support/browser.js";
import { startServer } from "./support/processes.js";

const [server, browser] = await Promise.all([startServer(), launchBrowser()]);
after(() => Promise.all([browser.close(), server.stop()]));

const names = "#rows .name";

test("an empty server leads to the first board and its first score, and back", async (t) => {
  const page = await openPage(t, browser, server.url);

  await complete(page, "Create the first board", { Name: "lap times" }, "Create board");
  await page.getByRole("alert").getByText('name: "lap times" is not').waitFor();
  await page.getByLabel("Name in the API").fill(" laps ");
  await page.getByLabel("Order").selectOption("Lowest wins");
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

  await complete(page, "Correct score", { Score: "-9007199254740993" }, "Replace score");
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

test("submitting again after a lost answer counts the score once", async (t) => {
  await createBoard(server, { name: "coins", aggregation: "SUM" }, { kim: 100 });
  const page = await openPage(t, browser, `${server.url}/?board=coins`);
  await page.route("**/graphql", async (route) => {
    if (!route.request().postData().includes("submitScore")) return route.continue();
    await route.fetch();
    await route.abort();
  });

  await complete(page, "Submit a score", { "Player id": "kim", Score: "15" }, "Submit");
  await expectTexts(page, "dialog .failure", ["The server cannot be reached."]);
  await page.unrouteAll({ behavior: "wait" });
  await press(page, "Submit");

  await expectTexts(page, "#toast span", ["kim is at rank 1 with 115."]);
});
