// What a page really shows: parts that are cut, the ends of texts, and pixels.

/** @typedef {import("playwright-core").Page} Page */

/**
 * Returns once the page has handled its new size.
 * @param {Page} page
 * @param {string} size such as "800x600"
 */
export async function resize(page, size) {
  const [width, height] = size.split("x").map(Number);
  await page.setViewportSize({ width, height });
  await page.waitForFunction(([width, height]) => innerWidth === width && innerHeight === height, [width, height]);
  await page.evaluate(() => new Promise(requestAnimationFrame));
}

/**
 * The texts of the elements that reach below the window, or sideways out of the table's card if they are in it.
 * @param {Page} page
 * @param {string} selector
 */
export const cutParts = (page, selector) =>
  page.locator(selector).evaluateAll((parts) => {
    if (parts.length === 0) throw new Error("nothing matches");
    return parts.flatMap((part) => {
      const box = part.getBoundingClientRect();
      const room = (part.closest(".scroller") ?? document.body).getBoundingClientRect();
      const beyond = Math.max(
        room.left - box.left,
        box.right - Math.min(room.right, innerWidth),
        box.bottom - innerHeight,
      );
      return beyond > 0.5 ? [`${part.textContent?.slice(0, 40)} by ${beyond}px`] : [];
    });
  });

/**
 * For each element, whether the first and the last letter of its text are inside every box that clips them.
 * @param {Page} page
 * @param {string} selector
 */
export const endsShown = (page, selector) =>
  page.locator(selector).evaluateAll((parts) =>
    parts.map((part) => {
      const text = /** @type {Text} */ (part.firstChild);
      /** @param {number} index */
      function isShown(index) {
        const range = new Range();
        range.setStart(text, index);
        range.setEnd(text, index + 1);
        const letter = range.getBoundingClientRect();
        const [x, y] = [letter.x + letter.width / 2, letter.y + letter.height / 2];
        for (let box = /** @type {Element | null} */ (part); box; box = box.parentElement) {
          const { left, right, top, bottom } = box.getBoundingClientRect();
          const outside = x < left || x > right || y < top || y > bottom;
          if (outside && getComputedStyle(box).overflow !== "visible") return false;
        }
        return true;
      }
      return { start: isShown(0), end: isShown(text.length - 1) };
    }),
  );

/**
 * The red, green, blue and alpha of a screenshot's pixel, with nothing behind the page, as in a stream overlay.
 * @param {Page} page
 * @param {number} x
 * @param {number} y
 */
export async function pixelAt(page, x, y) {
  const png = await page.screenshot({ clip: { x, y, width: 1, height: 1 }, omitBackground: true, caret: "initial" });
  return page.evaluate(
    async (bytes) => {
      const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
      canvas.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0);
      return [...canvas.getImageData(0, 0, 1, 1).data];
    },
    [...png],
  );
}
