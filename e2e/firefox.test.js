// A smoke run of the dashboard and the playground in Firefox. The other browser tests use Chromium.
import { after, test } from "node:test";
import { createBoard, numberedScores, submit } from "./support/boards.js";
import { complete, expectTexts, openPage } from "./support/browser.js";
import { launchFirefox } from "./support/firefox.js";
import { startServer } from "./support/processes.js";

const [server, browser] = await Promise.all([startServer(), launchFirefox()]);
after(() => Promise.all([browser.close(), server.stop()]));

const names = "#rows .name";
const scores = "#rows data";

test("the dashboard shows a board live, follows a player and takes a score", async (t) => {
  await createBoard(server, { name: "smoke" }, numberedScores(3));
  const page = await openPage(t, browser, `${server.url}/?board=smoke`, { locale: "en-US" });
  await expectTexts(page, names, ["p1", "p2", "p3"]);
  await expectTexts(page, scores, ["30", "20", "10"]);

  await submit(server, "smoke", { p3: "9007199254740993" });
  await expectTexts(page, names, ["p3", "p1", "p2"]);
  await expectTexts(page, scores, ["9,007,199,254,740,993", "30", "20"]);

  await page.locator(names).getByText("p2").click();
  await expectTexts(page, "#player .name", ["p2"]);

  await complete(page, "Submit a score", { "Player id": "kim", Score: "25" }, "Submit");
  await expectTexts(page, names, ["p3", "p1", "kim", "p2"]);

  await page.goto(`${server.url}/?board=smoke&view=bare`);
  await expectTexts(page, names, ["p3", "p1", "kim", "p2"]);
  await expectTexts(page, "button", []);
});

test("the playground runs a query", async (t) => {
  await createBoard(server, { name: "arcade" }, { kim: 4200 });
  const page = await openPage(t, browser, `${server.url}/playground`);

  await page.getByRole("button", { name: "Execute query" }).click();
  await page.getByRole("menuitem", { name: "TopTen" }).click();

  await page.getByLabel("Result Window").getByText('"playerId": "kim"').waitFor();
});
