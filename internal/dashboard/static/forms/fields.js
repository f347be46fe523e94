// Turns descriptions of fields into the editors of a form.

/** @typedef {import("./typed-numbers.js").Notation} Notation */
/** @typedef {Record<string, any>} Values by the fields' names */

/**
 * @typedef {object} Field
 * @property {string} name of its value
 * @property {string} [path] what the API's errors call it, if not by its name
 * @property {string} label
 * @property {Kind} kind
 * @property {string} [hint]
 * @property {string} [placeholder]
 * @property {boolean} [wide]
 * @property {boolean} [required]
 * @property {unknown} [initial] its value in something new
 * @property {boolean} [fixed] whether it cannot change once it is saved
 * @property {(draft: Values) => unknown} [when] whether it applies, given what the form now holds
 */

/** @typedef {{path: string, value: any, locked: boolean, notation: Notation}} Slot */
/** @typedef {(field: Field, slot: Slot) => Editor} Kind */

/**
 * @typedef {object} Editor
 * @property {HTMLElement} element
 * @property {(notation: Notation) => unknown} read returns the value to send, or throws what is wrong with it
 * @property {() => unknown} [peek] returns what it holds, unchecked
 * @property {(draft: Values) => void} [follow] shows the parts that apply
 */

/**
 * @param {Field[]} fields
 * @param {Values | null} saved null for something new
 * @param {Notation} notation
 * @param {string} [parentPath]
 */
export function editFields(fields, saved, notation, parentPath) {
  const editors = fields.map((field) => {
    const path = field.path ?? (parentPath ? `${parentPath}.${field.name}` : field.name);
    const value = (saved ? saved[field.name] : field.initial) ?? null;
    return { field, ...field.kind(field, { path, value, locked: Boolean(saved && field.fixed), notation }) };
  });
  const applying = () => editors.filter(({ element }) => !element.hidden);
  return {
    elements: editors.map(({ element }) => element),
    /** @returns {Values} */
    peek: () => Object.fromEntries(editors.map(({ field, peek }) => [field.name, peek?.()])),
    /** @param {Values} draft */
    follow(draft) {
      for (const { field, element, follow } of editors) {
        element.hidden = Boolean(field.when && !field.when(draft));
        follow?.(draft);
      }
    },
    /**
     * Leaves out the fields that do not apply.
     * @param {Notation} [present] if the form has changed it
     * @returns {Values}
     */
    read: (present = notation) => Object.fromEntries(applying().map(({ field, read }) => [field.name, read(present)])),
  };
}
