// What the browser tests share: the app as `npm run example:apollo` serves it, and ways to read and use its page.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { after } from "node:test";
import { createBoard } from "../../e2e/support/boards.js";
import { expectTexts, launchBrowser, press } from "../../e2e/support/browser.js";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("../../e2e/support/processes.js").Server} Server */

async function serveApp() {
  const npm = spawn("npm", ["run", "--silent", "example:apollo", "--", "--serve=127.0.0.1:0"]);
  let output = "";
  /** @type {string} */
  const url = await new Promise((resolve, reject) => {
    npm.stderr.on("data", (chunk) => {
      const found = /http:\/\/127\.0\.0\.1:\d+\//.exec((output += chunk));
      if (found) resolve(found[0]);
    });
    npm.once("close", () => reject(new Error(`the example ended before it was ready:\n${output}`)));
  });
  // esbuild ends with its input.
  return { url, stop: () => Promise.all([once(npm, "close"), npm.stdin.end()]) };
}

const [app, browser] = await Promise.all([serveApp(), launchBrowser()]);
after(() => Promise.all([app.stop(), browser.close()]));

/**
 * Opens the app for one test, which fails if the page throws or React warns.
 * @param {import("node:test").TestContext} t
 * @param {Server} server
 * @param {Record<string, string>} [params] the page's URL parameters
 * @param {(page: Page) => Promise<unknown>} [prepare] runs before the page loads
 */
export async function openApp(t, server, params, prepare) {
  const page = await browser.newPage();
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(String(error.stack)));
  page.on("console", (message) => {
    const isNetworkLog = /^(Failed to load resource|WebSocket connection to)/.test(message.text());
    if (message.type() === "error" && !isNetworkLog) faults.push(message.text());
  });
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await prepare?.(page);
  await page.goto(`${app.url}?${new URLSearchParams({ api: server.graphqlUrl, ...params })}`);
  return page;
}

/**
 * Creates a board on which scores add up, with countries, and its league.
 * @param {Server} server
 * @param {string} name
 * @param {object} [leagueSettings]
 */
export async function createGame(server, name, leagueSettings) {
  const board = { name, aggregation: "SUM", segments: [{ name: "country" }] };
  const league = {
    name: `${name}-league`,
    source: name,
    aggregation: "SUM",
    schedule: { unit: "MONTH", length: 1200 },
    league: { size: 30, divisions: [{ name: "Open" }] },
    ...leagueSettings,
  };
  await createBoard(server, board);
  await createBoard(server, league);
}

/** @param {string} title */
export const panel = (title) => `section[aria-label="${title}"]`;

/**
 * @param {Page} page
 * @param {string} title a panel's
 * @param {(string | number)[][]} rows each a rank, a name and a score
 */
export const expectRows = (page, title, rows) => expectTexts(page, `${panel(title)} tr > *`, rows.flat().map(String));

/**
 * @param {Page} page
 * @param {string} status what all three panels say
 */
export const expectStatus = (page, status) => expectTexts(page, "section [role=status]", [status, status, status]);

/**
 * @param {Page} page
 * @param {string} score
 * @param {string} [country]
 */
export async function submitInPage(page, score, country) {
  await page.getByLabel("Score").fill(score);
  if (country) await page.getByRole("combobox").selectOption(country);
  await press(page, "Submit");
}
