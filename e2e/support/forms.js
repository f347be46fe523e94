// The dashboard's forms and controls, for the tests about managing.
import assert from "node:assert/strict";
import { expectTexts } from "./browser.js";

/** @typedef {import("playwright-core").Page} Page */

export const phone = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

/** Selects the buttons that act on a whole board. */
export const controls = "#submit-score, #manage > .actions button";

/**
 * Sets the open form's fields, or those of one group in it, by their exact labels.
 * @param {Page} page
 * @param {Record<string, string | boolean>} fields
 * @param {string} [group] its legend
 */
export async function fillIn(page, fields, group) {
  const scope = group ? page.getByRole("group", { name: group, exact: true }) : page.getByRole("dialog");
  for (const [label, value] of Object.entries(fields)) {
    const control = scope.getByLabel(label, { exact: true }).visible();
    if (typeof value === "boolean") await control.setChecked(value);
    else if (await control.evaluate((element) => element.matches("select"))) await control.selectOption(value);
    else await control.fill(value);
  }
}

/**
 * @param {Page} page
 * @param {string} text
 */
export const expectFailure = (page, text) => expectTexts(page, "dialog .failure", [text]);

/**
 * @param {Page} page
 * @param {string} text
 */
export const expectToast = (page, text) => expectTexts(page, "#toast span", [text]);

/**
 * Checks that a part of the page needs no scrolling sideways.
 * @param {Page} page
 */
export async function expectToFit(page, selector = "dialog") {
  const { right, hidden } = await page.locator(selector).evaluate((box) => ({
    right: box.getBoundingClientRect().right,
    hidden: box.scrollWidth - box.clientWidth,
  }));
  assert.equal(hidden, 0);
  assert.ok(right <= (page.viewportSize()?.width ?? 0));
}
