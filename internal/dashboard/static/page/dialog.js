// Modal forms. The browser's own dialog keeps the focus inside, closes on Escape and gives the focus back.
import { refresh } from "../client/poll.js";
import { el } from "./dom.js";

/** @param {Partial<HTMLInputElement>} properties */
export const textInput = (properties) =>
  el("input", { autocomplete: "off", autocapitalize: "off", spellcheck: false, ...properties });

/**
 * @param {string} name
 * @param {string} label
 * @param {Partial<HTMLInputElement>} [properties]
 */
export const textField = (name, label, properties) =>
  el("label", {}, el("span", {}, label), textInput({ name, ...properties }));

/**
 * Shows a form until `run` succeeds or the visitor cancels. A failure is shown in the form, with the input kept.
 * @param {object} form
 * @param {string} form.title
 * @param {string} form.description
 * @param {import("./dom.js").Child[]} [form.fields]
 * @param {string} form.action the label of the button that goes ahead
 * @param {boolean} [form.destructive]
 * @param {(values: Record<string, string>) => Promise<void>} form.run
 */
export function ask({ title, description, fields = [], action, destructive, run }) {
  const failure = el("p", { className: "failure", role: "alert" });
  // Cancel comes first, so that it has the focus in a form without fields.
  const cancel = el("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const proceed = el("button", { className: destructive ? "primary danger" : "primary" }, action);
  const footer = el("footer", {}, failure, el("div", { className: "actions" }, cancel, proceed));
  const form = el("form", {}, el("h2", {}, title), el("p", {}, description), ...fields, footer);
  const dialog = el("dialog", { ariaLabel: title, onclose: () => dialog.remove() }, form);

  form.onsubmit = async (event) => {
    event.preventDefault();
    if (proceed.ariaDisabled) return;
    proceed.ariaDisabled = "true";
    failure.textContent = "";
    try {
      await run(Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value).trim()])));
      dialog.close();
      refresh();
    } catch (error) {
      failure.textContent = /** @type {Error} */ (error).message;
      proceed.ariaDisabled = null;
    }
  };
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
