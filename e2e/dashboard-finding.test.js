// Finding a player, a rank or a board in the dashboard.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { createBoard, numberedScores, rename, submit } from "./support/boards.js";
import { expectTexts, launchBrowser, openPage, press, sizes } from "./support/browser.js";
import { startRedis, startServer } from "./support/processes.js";

const redis = await startRedis();
const [server, browser] = await Promise.all([startServer("--redis-url", redis.url), launchBrowser()]);
after(() => Promise.all([browser.close(), server.stop(), redis.stop()]));

const open = (t, query, options) => openPage(t, browser, `${server.url}/?${query}`, options);
const names = "#rows .name";

async function enter(page, label, text) {
  await page.getByLabel(label).fill(text);
  await page.keyboard.press("Enter");
}

test("a name is found at any rank, and only an exact id is followed without a choice", async (t) => {
  await createBoard(server, { name: "find" }, numberedScores(1000));
  await submit(server, "find", { 1042: 99_999, far: 3, ann1: 2, ann2: 1, jo: 50_000 });
  const profiles = { far: "Zoë Far", ann1: "Ann Lee", ann2: "Ann Lee", jo: "Joann Leeds" };
  for (const [playerId, name] of Object.entries(profiles)) await rename(server, playerId, name);
  const page = await open(t, "board=find&rows=3", { viewport: sizes.phone });
  const find = (text) => enter(page, "Find a player", text);

  await find("42");
  await expectTexts(page, "#choices p", ['No id or name is "42". These contain it:']);
  await expectTexts(page, "#choices :focus .name", ["1042"]);
  await find("Ann Lee");
  await expectTexts(page, "#choices :is(.id, small)", ["ann1", "#1,004 · 2", "ann2", "#1,005 · 1"]);
  const { x, width } = await page.locator("#choices").boundingBox();
  assert.ok(x >= 0 && x + width <= sizes.phone.width);
  assert.equal(new URL(page.url()).searchParams.get("player"), null);

  await find(" zoe\tF ");
  await expectTexts(page, "#choices .name", ["Zoë Far"]);
  await page.keyboard.press("Enter");
  await expectTexts(page, names, ["p1000", "Zoë Far", "Ann Lee"]);
  await find("p7");
  await expectTexts(page, "#player .name", ["p7"]);

  await find("latecomer");
  await page.getByRole("link", { name: "Wait for a score by the id latecomer" }).click();
  await expectTexts(page, "#no-rows", ["latecomer has no entry here."]);
  await submit(server, "find", { latecomer: 100_000 });
  await expectTexts(page, names, ["latecomer", "1042", "Joann Leeds"]);
});

test("the pager goes to the last page and to a rank, also where ties leave no gaps", async (t) => {
  // Ten players share each of 100 ranks.
  const scores = Object.fromEntries(Array.from({ length: 1000 }, (_, i) => [`p${i + 1}`, -Math.floor(i / 10)]));
  await createBoard(server, { name: "dense", ranks: "DENSE" }, scores);
  await createBoard(server, { name: "unique" }, scores);
  const page = await open(t, "board=dense&rows=3");

  await page.getByRole("link", { name: "Last" }).click();
  await expectTexts(page, "#shown", ["1,000–1,000 of 1,000 players"]);
  await enter(page, "Go to rank", "#39");
  await expectTexts(page, "#rows .rank", ["38", "38", "39"]);
  await enter(page, "Go to rank", "101");
  await expectTexts(page, "#toast span", ["The table ends before rank 101. This is its last page."]);
  await expectTexts(page, names, ["p1000"]);

  await page.goto(`${server.url}/?board=unique&rows=7&player=p1`);
  await enter(page, "Go to rank", "1,000");
  await expectTexts(page, "#shown", ["995–1,000 of 1,000 players"]);
  await enter(page, "Go to rank", "2.5");
  await expectTexts(page, "#toast span", ['"2.5" is not a rank: write a whole number from 1.']);
});

test("a board is found among thousands, and its table is in sight once it is chosen", async (t) => {
  const level = (number) => `level-${String(number).padStart(4, "0")}`;
  for (let batch = 0; batch < 51; batch++) {
    const create = (i) => `b${i}: createLeaderboard(input: { name: "${level(100 * batch + i)}" }) { name }`;
    await server.graphql(`mutation { ${Array.from({ length: 100 }, (_, i) => create(i))} }`);
  }
  await createBoard(server, { name: "zz", title: "Grand Final" }, { kim: 1 });
  await submit(server, level(45), { zoe: 1 });
  const page = await open(t, "board=level-0000&rows=30");
  const rowTop = async () => (await page.locator("#rows tr").boundingBox()).y;

  await page.getByRole("link", { name: level(45) }).click();
  await expectTexts(page, names, ["zoe"]);
  assert.ok((await rowTop()) > 0 && (await rowTop()) < sizes.desktop.height / 2);

  await page.getByLabel("Filter boards").fill("level-5099");
  await expectTexts(page, "#boards bdi", ["level-5099"]);
  await page.setViewportSize(sizes.phone);
  await press(page, "Boards");
  await page.getByLabel("Filter boards").fill("final GRAND");
  await expectTexts(page, "#no-boards", ["No match so far."]);
  await press(page, "More boards");
  await page.getByRole("link", { name: "Grand Final" }).click();
  await expectTexts(page, names, ["kim"]);
  await expectTexts(page, "#boards bdi", []);
  assert.ok((await rowTop()) < sizes.phone.height / 2);
});
