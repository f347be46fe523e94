// The form that creates a board.
import { askToWrite } from "../forms/write.js";
import { linkToBoard, navigate } from "../page/route.js";
import { readSettings } from "./saved-settings.js";
import { settingsForm } from "./settings-form.js";

const mutation = "mutation ($input: CreateLeaderboardInput!) { createLeaderboard(input: $input) { id } }";

/** @param {import("../client/viewer.js").Viewer} viewer */
export function createBoard(viewer) {
  const form = settingsForm(null, { name: viewer.prefix });
  askToWrite({
    title: "New board",
    description: "Only a name is needed. How scores are ranked, and when the board starts afresh, cannot change later.",
    fields: [form.element],
    action: "Create board",
    async run({ send, unanswered }) {
      const draft = form.peek();
      const source = draft.source && (await readSettings(draft.source));
      const { unit, length, timeZone, keep, ...rest } = form.read(source || draft);
      const { name } = rest;
      // The API answers as if it had created a board that exists with the same settings.
      const mayBeOurs = unanswered.some(({ input }) => input.name === name);
      if (!mayBeOurs && (await readSettings(name))) throw new Error(`A board named ${name} exists already.`);
      await send(mutation, { input: { ...rest, schedule: unit ? { unit, length, timeZone, keep } : null } });
      navigate(linkToBoard(name));
      return `${name} is created.`;
    },
  });
}
