// The form that changes a board's settings.
import { askToWrite, openAfter } from "../forms/write.js";
import { toast } from "../page/dom.js";
import { readSettings } from "./saved-settings.js";
import { commonFields, sections } from "./settings-fields.js";
import { settingsForm } from "./settings-form.js";

const mutation = `mutation ($name: String!, $input: UpdateLeaderboardInput!) {
  updateLeaderboard(name: $name, input: $input) { id }
}`;

const fields = [commonFields, ...Object.values(sections)].flat();

/**
 * A score is sent as typed and read back as a number, so "1.50" is the same as 1.5.
 * @param {any} a
 * @param {any} b
 * @returns {boolean}
 */
function isSame(a, b) {
  const [left, right] = [a, b].map((value) => value?.rawJSON ?? value ?? null);
  if (left && right && typeof left === "object" && typeof right === "object") {
    return Object.keys({ ...left, ...right }).every((key) => isSame(left[key], right[key]));
  }
  if (typeof a === typeof b || left === null || right === null) return left === right;
  const digits = (/** @type {unknown} */ number) => String(number).replace(/(\.\d*[1-9])0+$|\.0+$/, "$1");
  return digits(left) === digits(right);
}

/** @param {string} name */
export const editBoard = (name) =>
  openAfter(readSettings(name), (opened) => {
    if (!opened) return toast(`${name} no longer exists.`);
    const form = settingsForm(opened);
    const inherited = opened.source ? ` Its format, bounds, segments and runs are set on ${opened.source}.` : "";
    askToWrite({
      title: `Settings of ${name}`,
      description: `Only what you change is saved.${inherited}`,
      fields: [form.element],
      action: "Save settings",
      async run({ send, unanswered }) {
        // What an unanswered attempt set counts as changed, even once the form has the old value again.
        const attempted = (/** @type {string} */ key) => unanswered.filter(({ input }) => key in input);
        const changes = Object.entries(form.read(form.peek())).filter(
          ([key, value]) => !isSame(value, opened[key]) || attempted(key).length > 0,
        );
        if (changes.length === 0) return "Nothing was changed.";

        // The API has no condition for an update, so look for a colleague's change just before.
        const present = await readSettings(name);
        if (!present) throw new Error(`${name} was deleted since this form opened.`);
        for (const [key, value] of changes) {
          const expected = [opened[key], value, ...attempted(key).map(({ input }) => input[key])];
          if (expected.some((known) => isSame(known, present[key]))) continue;
          const label = fields.find((field) => field.name === key)?.label;
          throw new Error(`${label}: someone changed this since the form opened. Open it again to see how.`);
        }
        await send(mutation, { name, input: Object.fromEntries(changes) });
        return "The settings are saved.";
      },
    });
  });
