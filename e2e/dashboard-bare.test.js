// How the rows fit a venue's screen, a stream overlay and a phone, in Chromium.
import assert from "node:assert/strict";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { createBoard, numberedScores, submit } from "./support/boards.js";
import { expectTexts, launchBrowser, openPage } from "./support/browser.js";
import { listen } from "./support/http.js";
import { cutParts, endsShown, pixelAt, resize } from "./support/layout.js";
import { startServer } from "./support/processes.js";

const [server, browser] = await Promise.all([startServer(), launchBrowser()]);
after(() => Promise.all([browser.close(), server.stop()]));

const open = (t, query, options) => openPage(t, browser, `${server.url}/?${query}`, options);
const frames = ["300x150", "320x1080", "800x600", "1080x1920", "3840x2160"];
const figures = "#rows :is(.rank span, data, .tiebreaker, .shift)";
const rowsShown = (page, count) => page.locator(`#rows tr:nth-child(${count}):last-child`).waitFor();

const longest = "-9223372036.854775808";
const tiebreakers = ["a", "b", "c", "a long name for the last of the tiebreakers"].map((name) => ({
  name,
  decimals: 9,
}));
const schedule = { unit: "MONTH" };
await Promise.all([
  createBoard(server, { name: "venue", title: "A long title ".repeat(7), schedule }, numberedScores(100)),
  createBoard(server, { name: "times", format: "DURATION", decimals: 3 }, { ["w".repeat(128)]: 360_000, kim: 9 }),
  createBoard(server, { name: "widest", decimals: 9, tiebreakers }),
]);
await server.graphql("mutation ($inputs: [SubmitScoreInput!]!) { submitScores(inputs: $inputs) { __typename } }", {
  inputs: Object.keys(numberedScores(100)).map((id) => ({
    leaderboard: "widest",
    playerId: id.padEnd(40, "w"),
    score: longest,
    tiebreakers: tiebreakers.map(() => longest),
  })),
});

/** Gives the last row the rank and the arrow that it could have among millions. */
const moveAmongMillions = (page) =>
  page.evaluate(async () => {
    const { shift } = await import("/text/format.js");
    document.querySelector("#rows tr:last-child .rank span").textContent = "9,999,999";
    document.querySelector("#rows tr:last-child .moved").replaceChildren(shift(-9_999_998));
  });

test("the bare view shows every row and every digit, in any frame", async (t) => {
  const page = await open(t, "board=none&view=bare");
  for (const [board, rows] of [
    ["venue", 1],
    ["venue", 100],
    ["times", 2],
    ["widest", 10],
    ["widest", 100],
  ]) {
    await page.goto(`${server.url}/?board=${board}&view=bare&rows=${rows}`);
    await rowsShown(page, rows);
    for (const moving of [false, true]) {
      if (moving) await moveAmongMillions(page);
      for (const frame of moving ? frames.toReversed() : frames) {
        await resize(page, frame);
        const cut = await cutParts(page, `${figures}, #rows tr, .page`);
        assert.deepEqual(cut, [], `${rows} rows of ${board} in ${frame}${moving ? ", with an arrow" : ""}`);
      }
    }
  }
});

test("the card's round corner spares the first of many scores", async (t) => {
  const page = await open(t, "board=venue&view=bare&rows=100", { viewport: { width: 1920, height: 1080 } });
  await rowsShown(page, 100);
  const spared = await page
    .locator("#rows data")
    .first()
    .evaluate((score) => {
      const { right, top } = score.getBoundingClientRect();
      return score.closest("table").contains(document.elementFromPoint(right - 1, top + 2));
    });
  assert.equal(spared, true);
});

test("rows alone fill the screen, under a header of one line", async (t) => {
  const page = await open(t, "board=venue&view=bare&rows=12");
  await expectTexts(page, "#rows .name", Object.keys(numberedScores(12)));
  assert.equal(await page.locator("button, input, nav").visible().count(), 0);

  for (const frame of frames) {
    await resize(page, frame);
    const [title, period, table] = await Promise.all(
      ["#title", "#period", "#standings"].map((selector) => page.locator(selector).boundingBox()),
    );
    const share = (table.y + table.height) / page.viewportSize().height;
    assert.ok(share > 0.9 && share <= 1, `in ${frame} the table ends at ${share} of the screen`);
    assert.ok(title.x + title.width <= period.x && title.y + title.height <= table.y, `the title in ${frame}`);
  }
});

test("a phone shows long names and scores without scrolling sideways", async (t) => {
  await createBoard(server, { name: "phone", title: "W".repeat(60) }, { ["w".repeat(128)]: 1_234_567, kim: 5 });
  const page = await open(t, "board=phone&player=kim", { viewport: { width: 320, height: 1400 }, hasTouch: true });
  await expectTexts(page, "#rows data", ["1,234,567", "5"]);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  assert.deepEqual(await cutParts(page, figures), []);

  await page.goto(`${server.url}/?board=widest&rows=3`);
  await rowsShown(page, 3);
  await moveAmongMillions(page);
  assert.deepEqual(await cutParts(page, "#rows :is(.rank span, data, .shift)"), []);
});

test("a name is whole where there is room, and gives way to a tier's badge where there is none", async (t) => {
  const name = "Alexandria Montgomery";
  const scores = { [name]: 900, [`${name} of ${name} and ${name}`]: 800, kim: 5 };
  await createBoard(server, { name: "roomy", tiers: [{ name: "Gold", rank: 3 }] }, scores);
  const page = await open(t, "board=roomy&view=bare&rows=3", { viewport: { width: 800, height: 600 } });
  await rowsShown(page, 3);

  const whole = { start: true, end: true };
  assert.deepEqual(await endsShown(page, "#rows .name"), [whole, { start: true, end: false }, whole]);
  assert.deepEqual(await endsShown(page, "#rows .tier"), [whole, whole, whole]);
  await page.setViewportSize({ width: 540, height: 960 });
  assert.deepEqual(await endsShown(page, "#rows .tier"), [whole, whole, whole]);
});

test("a right-to-left name keeps its beginning in the rows, on the card and in the moves", async (t) => {
  const [arabic, hebrew] = ["عبدالرحمن ", "אברהם ".repeat(2)].map((word) => word.repeat(5).trim());
  await createBoard(server, { name: "rtl" });
  const page = await open(t, `board=rtl&player=${hebrew}`, {
    viewport: { width: 320, height: 1400 },
    reducedMotion: "reduce",
  });
  await expectTexts(page, "#player dd", ["No entry"]);
  await submit(server, "rtl", { [arabic]: "9223372036854775807", [hebrew]: 1 });
  await expectTexts(page, ".name", [arabic, hebrew, hebrew, hebrew, arabic]);
  const cutAtEnd = (count) => Array(count).fill({ start: true, end: false });
  assert.deepEqual(await endsShown(page, ".name"), cutAtEnd(5));

  await page.goto(`${server.url}/?board=rtl&view=bare`);
  await rowsShown(page, 2);
  assert.deepEqual(await endsShown(page, "#rows .name"), cutAtEnd(2));
});

test("the bare view has the system's colours, unless its URL names a theme", async (t) => {
  const page = await open(t, "board=none&view=bare");
  for (const [theme, colorScheme, dark] of [
    ["", "dark", true],
    ["", "light", false],
    ["dark", "light", true],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.goto(`${server.url}/?board=venue&view=bare&theme=${theme}`);
    await rowsShown(page, 10);
    const [red] = await pixelAt(page, 640, 400);
    assert.equal(red < 128, dark, `theme=${theme} on a ${colorScheme} system`);
  }
});

test("background=none is transparent in light and dark pages, with each theme, and in an overlay", async (t) => {
  const bare = (theme) => `${server.url}/?board=venue&view=bare&rows=1&background=none&theme=${theme}`;
  const themes = ["", "light", "dark"];
  const iframes = themes.map((theme) => `<iframe src="${bare(theme)}" style="border: 0"></iframe>`).join("");
  const html = `<!doctype html><body style="margin: 0; background: #f0f">${iframes}`;
  const host = await listen(
    t,
    createServer((_, response) => response.setHeader("content-type", "text/html").end(html)),
  );
  // An emulated preference would hide the one that a frame takes from its page.
  const page = await browser.newPage({ colorScheme: null });
  t.after(() => page.close());
  await page.goto(host);
  for (const frame of page.mainFrame().childFrames()) await rowsShown(frame, 1);

  for (const scheme of ["normal", "dark", "light"]) {
    await page.evaluate((scheme) => (document.documentElement.style.colorScheme = scheme), scheme);
    for (const [i, theme] of themes.entries()) {
      assert.deepEqual(await pixelAt(page, 300 * i + 2, 2), [255, 0, 255, 255], `theme=${theme} in a ${scheme} page`);
      const [red] = await pixelAt(page, 300 * i + 150, 125);
      assert.equal(red < 128, (theme || scheme) === "dark", `the row with theme=${theme} in a ${scheme} page`);
    }
  }

  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto(bare("dark"));
  await rowsShown(page, 1);
  assert.deepEqual(await pixelAt(page, 2, 2), [0, 0, 0, 0]);
});
