// Building and updating elements. Strings only ever become text nodes.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {NoInfer<Partial<HTMLElementTagNameMap[Tag]>>} properties
 * @param {Child[]} children
 * @returns {NoInfer<HTMLElementTagNameMap[Tag]>}
 */
export function el(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
}

/** @type {WeakMap<Element, string>} */
const filledWith = new WeakMap();

/**
 * Leaves the children alone while `state` is the same, so that a press or a selection in them is not lost.
 * @param {Element} parent
 * @param {Child[]} children
 * @param {unknown} state all that they were made from
 */
export function fillIfChanged(parent, children, state) {
  if (filledWith.get(parent) === JSON.stringify(state)) return;
  filledWith.set(parent, JSON.stringify(state));
  keepingFocus(parent, () => fill(parent, ...children));
}

/**
 * If `change` removes the control that has the focus, hands it to the one now in that place, or else to the parent.
 * @param {Element} parent
 * @param {() => void} change
 */
function keepingFocus(parent, change) {
  const controls = () => [...parent.querySelectorAll("a, button")];
  const place = controls().findIndex((control) => control === document.activeElement);
  change();
  if (place < 0 || parent.contains(document.activeElement)) return;
  const heir = controls()[place] ?? controls().at(-1) ?? parent.closest("[tabindex]");
  /** @type {HTMLElement | null} */ (heir)?.focus({ preventScroll: true });
}

/**
 * Returns an element of index.html.
 * @param {string} id
 */
export const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Leaves equal text alone, so that it stays selected and screen readers do not repeat it.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Points a link somewhere, or disables it without dropping the keyboard focus.
 * @param {string} id
 * @param {string | false} href
 */
export function setLink(id, href) {
  Object.assign(part(id), { href: href || "#", ariaDisabled: href ? null : "true" });
}

/**
 * Puts children in order without moving the one that has the focus, which would lose it.
 * @param {Element} parent
 * @param {Element[]} children
 */
function arrange(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  if (children.every((child, i) => parent.children[i] === child)) return;
  const focused = children.findIndex((child) => child.contains(document.activeElement));
  parent.prepend(...children.slice(0, Math.max(focused, 0)));
  parent.append(...children.slice(focused + 1));
}

/**
 * Returns a function that shows a list of items, keeping one element per key for as long as the key is listed.
 * That function returns what `create` made for each key.
 * @template Item
 * @template {{element: Element, update?: (item: Item) => void}} View
 * @param {Element} parent
 * @param {(item: Item) => string} keyOf
 * @param {(item: Item) => View} create
 */
export function keyedList(parent, keyOf, create) {
  /** @type {Map<string, View>} */
  let shown = new Map();
  return (/** @type {Item[]} */ items) => {
    shown = new Map(items.map((item) => [keyOf(item), shown.get(keyOf(item)) ?? create(item)]));
    for (const item of items) shown.get(keyOf(item))?.update?.(item);
    const elements = [...shown.values()].map(({ element }) => element);
    keepingFocus(parent, () => arrange(parent, elements));
    return shown;
  };
}

/** @param {"welcome" | "missing" | "board"} id */
export function showScreen(id) {
  for (const screen of ["welcome", "missing", "board"]) part(screen).hidden = screen !== id;
}

/**
 * Shows a message in front of everything, an open form too.
 * @param {string} message
 * @param {"passing" | "lasting"} [stay] a lasting one waits to be dismissed
 */
export function toast(message, stay = "passing") {
  const dismiss = stay === "lasting" && el("button", { onclick: () => note.remove() }, "Dismiss");
  const note = el("div", { popover: "manual" }, el("span", {}, message), dismiss);
  fill(part("toast"), note);
  note.showPopover();
  if (!dismiss) setTimeout(() => note.remove(), 6000);
}
