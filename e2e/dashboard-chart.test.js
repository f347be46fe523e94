// The dashboard's chart of scores, in Chromium.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { createBoard, numberedScores, submit } from "./support/boards.js";
import { expectTexts, launchBrowser, openPage } from "./support/browser.js";
import { resize } from "./support/layout.js";
import { startServer } from "./support/processes.js";

const [server, browser] = await Promise.all([startServer(), launchBrowser()]);
after(() => Promise.all([browser.close(), server.stop()]));

const open = (t, query) => openPage(t, browser, `${server.url}/?${query}`);
const labels = (page, selector) => page.locator(selector).evaluateAll((bars) => bars.map((bar) => bar.ariaLabel));
const counts = async (page, selector) =>
  (await labels(page, selector)).map((label) => Number(/: (\d+) players?$/.exec(label)[1]));

test("the chart counts every player once", async (t) => {
  const scores = { a: -0.5, b: 0, c: 0.4, d: 4.5, e: 9.9 };
  await createBoard(server, { name: "chart", order: "ASC", decimals: 1 }, scores);
  const page = await open(t, "board=chart&player=c");

  await page.locator("#bars .followed").waitFor();
  assert.deepEqual(await labels(page, "#bars li:not(.vacant)"), [
    "-0.5 to -0.1: 1 player",
    "0.0 to 0.4: 2 players",
    "4.5 to 4.9: 1 player",
    "9.5 to 9.9: 1 player",
  ]);
  assert.deepEqual(await labels(page, "#bars .followed"), ["0.0 to 0.4: 2 players"]);
});

test("outliers have marked bars at the ends, and leave the bulk its shape on a desktop and a phone", async (t) => {
  const scores = { ...numberedScores(10), most: "9223372036854775807", least: "-9223372036854775808" };
  await createBoard(server, { name: "outliers" }, scores);
  const page = await open(t, "board=outliers&player=most");

  await page.locator("#bars .followed").waitFor();
  assert.deepEqual(await counts(page, "#bars li:not(.vacant)"), Array(12).fill(1));
  const [below, above] = await labels(page, "#bars .outlying");
  assert.match(below, /^Outliers, -9,223,372,036,854,775,808 to /);
  assert.match(above, /^Outliers, .* to 9,223,372,036,854,775,807: 1 player$/);
  assert.deepEqual(await labels(page, "#bars .followed"), [above]);
  await expectTexts(page, "#axis > *", [
    "10",
    "104",
    "1 player below, down to -9,223,372,036,854,775,808",
    "1 player above, up to 9,223,372,036,854,775,807",
  ]);

  for (const size of ["1280x720", "320x700"]) {
    await resize(page, size);
    const overflows = await page
      .locator("#bars, #axis")
      .evaluateAll((parts) => parts.map((part) => part.scrollWidth - part.clientWidth));
    assert.deepEqual(overflows, [0, 0], size);
  }
});

test("a refresh or another followed player takes one request, and new bins take two", async (t) => {
  await createBoard(server, { name: "requests", order: "ASC" }, { ...numberedScores(200), cheat: 1e12 });
  const page = await open(t, "board=none");
  let requests = 0;
  page.on("request", (request) => request.postData()?.includes("worst:") && requests++);
  /** Returns the requests that the chart made until it showed `selector`. */
  async function requestsUntil(selector, action) {
    requests = 0;
    await action();
    await page.locator(selector).waitFor();
    return requests;
  }
  const change = (scores) => async () => {
    await submit(server, "requests", scores);
    await page.evaluate(async () => (await import("/client/poll.js")).refresh());
  };

  assert.equal(await requestsUntil("#bars .outlying", () => page.goto(`${server.url}/?board=requests`)), 2);
  assert.equal(await requestsUntil("#bars .followed", () => page.locator("#rows a").first().click()), 1);
  assert.equal(await requestsUntil("#axis :text('2 players above')", change({ best: 1, worse: 1e15 })), 1);

  const spread = Object.fromEntries(Array.from({ length: 100 }, (_, i) => [`new${i}`, 2000 + 80 * i]));
  assert.equal(await requestsUntil("#axis :text('9,999')", change(spread)), 2);
  const total = (await counts(page, "#bars li")).reduce((a, b) => a + b);
  assert.equal(total, 303);
  assert.deepEqual(await counts(page, "#bars .outlying"), [2]);
});
