// A control with its label and hint, and how a complaint names and shows it.
import { el } from "../page/dom.js";

let lastHintId = 0;

/**
 * The hint stands outside the label, so that it is not part of the control's name.
 * @param {import("./fields.js").Field} field
 * @param {HTMLInputElement | HTMLSelectElement} control
 */
export function labelled({ label, hint, wide }, control) {
  const note = hint && el("small", { id: `hint-${++lastHintId}` }, hint);
  if (note) control.setAttribute("aria-describedby", note.id);
  // The browser cannot point at a bad value in a collapsed section.
  control.oninvalid = () => reveal(control);
  const className = wide || control.type === "checkbox" ? "field" : "field half";
  return el("div", { className }, el("label", {}, el("span", {}, label), control), note);
}

/** @param {Element} control an input, a select or a fieldset */
export const labelOf = (control) => (control.closest("label") ?? control).querySelector("span, legend")?.textContent;

/** @param {HTMLElement} control */
export function reveal(control) {
  control.closest("details")?.setAttribute("open", "");
  control.focus();
  control.scrollIntoView({ block: "center" });
}

/**
 * Shows a control, and returns an error that names it.
 * @param {HTMLElement} control
 * @param {string} cause
 */
export function complaint(control, cause) {
  reveal(control);
  const row = control.closest(".row");
  return new Error(`${row ? `${labelOf(row)}, ` : ""}${labelOf(control)}: ${cause}`);
}
