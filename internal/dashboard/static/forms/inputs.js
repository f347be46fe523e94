// The kinds of field that hold one value.
import { textInput } from "../page/dialog.js";
import { el } from "../page/dom.js";
import { toClock } from "../text/clock.js";
import { formatDuration } from "../text/format.js";
import { isTimed, withDecimals } from "../text/scores.js";
import { complaint, labelled } from "./labels.js";
import { readCount, readNumber, readScore, readSeconds } from "./typed-numbers.js";

/** @typedef {import("./fields.js").Kind} Kind */
/** @typedef {import("./typed-numbers.js").Notation} Notation */

/**
 * @param {object} how
 * @param {(text: string, notation: Notation) => unknown} how.parse
 * @param {(value: any, notation: Notation) => string} [how.write]
 * @param {Partial<HTMLInputElement>} [how.properties]
 * @returns {Kind}
 */
const typed =
  ({ parse, write = (value) => (typeof value === "string" ? value : JSON.stringify(value)), properties }) =>
  (field, { path, value, locked, notation }) => {
    const input = textInput({ name: path, disabled: locked, placeholder: field.placeholder ?? "", ...properties });
    input.ariaRequired = field.required ? "true" : null;
    input.value = value === null ? "" : write(value, notation);
    const untouched = input.value;
    return {
      element: labelled(field, input),
      peek: () => input.value.trim(),
      read(notation) {
        const text = input.value.trim();
        if (!text && field.required) throw complaint(input, "fill this in.");
        // The text may say less than the value, such as a time's microseconds.
        if (input.value === untouched) return value;
        try {
          return text ? parse(text, notation) : null;
        } catch (error) {
          throw complaint(input, /** @type {Error} */ (error).message);
        }
      },
    };
  };

export const text = typed({ parse: String });
export const count = typed({ parse: readCount, properties: { inputMode: "numeric" } });
export const percent = typed({ parse: (text) => Number(readNumber(text.replace(/\s?%$/, ""), Infinity)) });

export const seconds = typed({
  parse: readSeconds,
  write: (value) => (value === 0 ? "0" : formatDuration(value, Infinity).replace(/ 0\w/g, "")),
});

// A phone's numeric keyboards have no colon, and some no minus, so scores take the full one.
export const score = typed({
  parse: readScore,
  properties: { inputMode: "text" },
  write(value, notation) {
    const digits = typeof value === "string" ? value : withDecimals(value, notation.decimals);
    return isTimed(notation) ? toClock(digits) : digits;
  },
});

/** @param {number} decimals */
export const tiebreaker = (decimals) =>
  typed({ parse: (text) => readNumber(text, decimals), write: (value) => withDecimals(value, decimals) });

/** A minute on the visitor's clock. */
export const instant = typed({
  parse: (text) => new Date(text).toISOString().replace(".000Z", "Z"),
  write: (value) =>
    new Date(Date.parse(value) - new Date(value).getTimezoneOffset() * 60_000).toISOString().slice(0, 16),
  properties: { type: "datetime-local", max: "9999-12-30T23:59" },
});

/**
 * @param {Record<string, string>} labels by value; the first is the default
 * @param {(value: string) => unknown} [parse]
 * @returns {Kind}
 */
export const choice =
  (labels, parse = String) =>
  (field, { path, value, locked }) => {
    const options = Object.entries(labels).map(([key, label]) =>
      el("option", { value: key, selected: key === String(value) }, label),
    );
    const select = el("select", { name: path, ariaLabel: field.label, disabled: locked }, ...options);
    const read = () => parse(select.value);
    return { element: labelled(field, select), peek: read, read };
  };

/** @type {Kind} */
export function flag(field, { path, value, locked }) {
  const box = el("input", { type: "checkbox", name: path, checked: Boolean(value), disabled: locked });
  const read = () => box.checked;
  return { element: labelled(field, box), peek: read, read };
}

/**
 * A flag that stays on once it was saved so.
 * @type {Kind}
 */
export const latch = (field, slot) => flag(field, { ...slot, locked: Boolean(slot.value) });

/**
 * Any number of choices.
 * @param {Record<string, string>} labels by value
 * @returns {Kind}
 */
export const flags = (labels) => (field, slot) => {
  /** @type {string[]} */
  const saved = slot.value ?? [];
  const boxes = new Map(
    Object.entries(labels).map(([key, label]) => [
      key,
      flag({ name: key, label, kind: flag }, { ...slot, path: key, value: saved.includes(key) }),
    ]),
  );
  const elements = [...boxes.values()].map(({ element }) => element);
  return {
    element: el("fieldset", { name: slot.path }, el("legend", {}, field.label), ...elements),
    // Saved values keep their order, and those that only a newer server knows stay.
    read: () => [...new Set([...saved, ...boxes.keys()])].filter((key) => boxes.get(key)?.peek?.() ?? true),
  };
};
