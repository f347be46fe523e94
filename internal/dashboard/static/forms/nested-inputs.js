// The kinds of field that hold other fields. Both keep the parts of a saved value that they do not show.
import { el } from "../page/dom.js";
import { editFields } from "./fields.js";
import { flag } from "./inputs.js";

/** @typedef {import("./fields.js").Field} Field */
/** @typedef {import("./fields.js").Kind} Kind */
/** @typedef {import("./fields.js").Values} Values */

/**
 * An object that a checkbox turns on, or else null.
 * @param {Field[]} fields
 * @returns {Kind}
 */
export const optional = (fields) => (field, slot) => {
  const toggle = flag(field, slot);
  const parts = editFields(fields, slot.value, slot.notation, slot.path);
  const body = el("fieldset", { disabled: slot.locked }, ...parts.elements);
  return {
    element: el("div", { className: "fields" }, toggle.element, body),
    peek: toggle.peek,
    follow(draft) {
      body.hidden = !toggle.peek?.();
      parts.follow(draft);
    },
    read: (notation) => (toggle.peek?.() ? { ...slot.value, ...parts.read(notation) } : null),
  };
};

/**
 * @param {string} label
 * @param {() => void} onclick
 */
const rowButton = (label, onclick) => el("button", { type: "button", className: "quiet", onclick }, label);

/**
 * @param {object} items
 * @param {string} items.noun
 * @param {number} items.most
 * @param {Field[]} items.fields
 * @param {boolean} [items.permanent] whether the saved ones stay, and order means nothing
 * @returns {Kind}
 */
export const list =
  ({ noun, most, fields, permanent }) =>
  (field, { path, value, notation }) => {
    /** @type {ReturnType<typeof createRow>[]} */
    const rows = (value ?? []).map(createRow);
    const body = el("div", { className: "fields" });
    const add = el("button", { type: "button", onclick: addRow }, `Add a ${noun.toLowerCase()}`);
    const hint = field.hint && el("small", {}, field.hint);
    const element = el("fieldset", { name: path }, el("legend", {}, field.label), hint, body, add);

    /** @param {Values | null} saved */
    function createRow(saved) {
      const parts = editFields(fields, saved, notation, path);
      const legend = el("legend", {});
      const place = () => rows.findIndex((row) => row.legend === legend);
      const up = rowButton("Move up", () => {
        const from = place();
        rows.splice(from - 1, 2, rows[from], rows[from - 1]);
        showRows(rows[from - 1].element);
      });
      const remove = rowButton("Remove", () => {
        rows.splice(place(), 1);
        showRows();
        add.focus();
      });
      const buttons = !(permanent && saved) && el("div", { className: "actions" }, !permanent && up, remove);
      const element = el("fieldset", { className: "row" }, legend, ...parts.elements, buttons);
      return { element, legend, up, parts, saved };
    }

    function addRow() {
      rows.push(createRow(null));
      showRows(rows.at(-1)?.element);
    }

    /** @param {HTMLElement} [focused] */
    function showRows(focused) {
      for (const [i, { legend, up }] of rows.entries()) {
        legend.textContent = `${noun} ${i + 1}`;
        up.hidden = i === 0;
      }
      body.replaceChildren(...rows.map((row) => row.element));
      add.hidden = rows.length >= most;
      // A new row's fields depend on the rest of the form.
      element.dispatchEvent(new Event("input", { bubbles: true }));
      focused?.querySelector("input")?.focus();
    }

    showRows();
    return {
      element,
      follow: (draft) => rows.forEach(({ parts }) => parts.follow(draft)),
      read: (notation) => rows.map(({ saved, parts }) => ({ ...saved, ...parts.read(notation) })),
    };
  };
