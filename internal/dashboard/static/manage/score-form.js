// What the forms that submit and correct a score share.
import { playerOf } from "../client/model.js";
import { editFields } from "../forms/fields.js";
import { score, tiebreaker } from "../forms/inputs.js";
import { formatNumber, nameOf } from "../text/format.js";
import { displayEntry, isTimed } from "../text/scores.js";

/** @typedef {import("../client/model.js").Board} Board */
/** @typedef {import("../client/model.js").Entry} Entry */

/**
 * @param {Board} board
 * @param {Entry} [entry] to start from
 */
export function scoreForm({ settings }, entry) {
  const placeholder = isTimed(settings) ? "m:ss, h:mm:ss or seconds" : "";
  const fields = [
    { name: "score", label: "Score", kind: score, initial: entry?.scoreText, placeholder, wide: true },
    ...settings.tiebreakers.map(({ name, decimals }, i) => ({
      name: `tiebreaker${i}`,
      path: "tiebreakers",
      label: name,
      kind: tiebreaker(decimals),
      initial: entry?.tiebreakers[i],
    })),
  ].map((field) => ({ ...field, required: true }));
  const form = editFields(fields, null, settings);
  return {
    elements: form.elements,
    read() {
      const { score, ...tiebreakers } = form.read();
      return { score, tiebreakers: Object.values(tiebreakers) };
    },
  };
}

export const standingFields = "changed entry { rank display playerId player { name } }";

/**
 * @param {Board} board
 * @param {Entry} entry
 * @param {boolean} changed
 */
export function describeStanding(board, entry, changed) {
  // A submission answers with the whole table's rank, whichever table is on show.
  const rank = formatNumber(entry.rank) + (board.table ? " overall" : "");
  return `${nameOf(playerOf(entry))} ${changed ? "is" : "stays"} at rank ${rank} with ${displayEntry(board.settings, entry)}.`;
}
