// Lays out the fields of a board's settings: the common ones first, the rest in collapsed sections.
import { editFields } from "../forms/fields.js";
import { el } from "../page/dom.js";
import { commonFields, sections } from "./settings-fields.js";

/** @typedef {import("../forms/fields.js").Values} Values */
/** @typedef {import("../forms/typed-numbers.js").Notation} Notation */

/**
 * @param {(Values & Notation) | null} saved null for a new board; an existing one shows only what can change
 * @param {Values} [initial] for a new board, in place of the fields' own
 */
export function settingsForm(saved, initial = {}) {
  /** @param {import("../forms/fields.js").Field[]} fields */
  function edit(fields) {
    const offered = saved
      ? fields.filter(({ fixed }) => !fixed)
      : fields.map((field) => ({ ...field, initial: initial[field.name] ?? field.initial }));
    return editFields(offered, saved, saved ?? { format: "NUMBER", decimals: 0 });
  }
  const common = edit(commonFields);
  const collapsed = Object.entries(sections).map(([heading, fields]) => {
    const group = edit(fields);
    const body = el("div", { className: "fields" }, ...group.elements);
    return { ...group, details: el("details", {}, el("summary", {}, heading), body) };
  });
  const groups = [common, ...collapsed];

  /** @returns {Values & Notation} what the form holds, unchecked */
  const peek = () => Object.assign({}, saved, ...groups.map((group) => group.peek()));

  function showWhatApplies() {
    const draft = peek();
    for (const group of groups) group.follow(draft);
    for (const { details, elements } of collapsed) details.hidden = elements.every(({ hidden }) => hidden);
  }
  showWhatApplies();

  const more = el("div", {}, ...collapsed.map(({ details }) => details));
  return {
    element: el("div", { className: "fields", oninput: showWhatApplies }, ...common.elements, more),
    peek,
    /**
     * @param {Notation} notation of the scores in the form
     * @returns {Values}
     */
    read: (notation) => Object.assign({}, ...groups.map((group) => group.read(notation))),
  };
}
