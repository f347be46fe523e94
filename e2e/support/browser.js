// Real Chromium, from the PATH or from the variable CHROMIUM.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const patienceMs = 30_000;

export const sizes = {
  phone: { width: 360, height: 700 },
  desktop: { width: 1280, height: 720 },
  overlay: { width: 420, height: 320 },
};

function findChromium() {
  try {
    // The headless shell runs the tests in half the time.
    return execSync("command -v chromium-headless-shell || command -v chromium", { encoding: "utf8" }).trim();
  } catch (cause) {
    throw new Error("chromium is not on the PATH; install it, or set CHROMIUM to a Chrome binary", { cause });
  }
}

export const launchBrowser = () => chromium.launch({ executablePath: process.env.CHROMIUM ?? findChromium() });

/**
 * Opens a page for one test, which fails if the page throws, opens an alert, breaks its Content-Security-Policy
 * or calls another site.
 * @param {import("node:test").TestContext} t
 * @param {import("playwright-core").Browser} browser
 * @param {string} url
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function openPage(t, browser, url, options) {
  const page = await browser.newPage(options);
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(String(error.stack)));
  page.on("dialog", (dialog) => faults.push(`alert: ${dialog.message()}`));
  page.on(
    "console",
    (message) => /Content.Security.Policy|Trusted/.test(message.text()) && faults.push(message.text()),
  );
  page.on("request", (request) => request.url().startsWith(new URL(url).origin) || faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

/**
 * Waits until the elements that match a selector have exactly these texts.
 * @param {import("playwright-core").Page} page
 * @param {string} selector
 * @param {string[]} expected
 */
export async function expectTexts(page, selector, expected) {
  const read = () => page.locator(selector).visible().allTextContents();
  let texts = await read();
  for (const end = Date.now() + patienceMs; JSON.stringify(texts) !== JSON.stringify(expected) && Date.now() < end;) {
    await sleep(50);
    texts = await read();
  }
  assert.deepEqual(texts, expected);
}

/**
 * @param {import("playwright-core").Page | import("playwright-core").Locator} scope
 * @param {string} name a button's
 */
export const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();

/**
 * Opens a dialog with one button, fills its fields by label, and presses another.
 * @param {import("playwright-core").Page} page
 * @param {string} opener
 * @param {Record<string, string>} fields
 * @param {string} closer
 */
export async function complete(page, opener, fields, closer) {
  await press(page, opener);
  const dialog = page.getByRole("dialog");
  for (const [label, value] of Object.entries(fields)) await dialog.getByLabel(label).fill(value);
  await press(dialog, closer);
}

/**
 * Comes back to the tab, which makes the dashboard read at once what it otherwise reads at long intervals.
 * @param {import("playwright-core").Page} page
 */
export const returnToTab = (page) => page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
