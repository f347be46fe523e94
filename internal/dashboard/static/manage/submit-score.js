// The form that submits a score as a game would.
import { ApiError } from "../client/api.js";
import { editFields } from "../forms/fields.js";
import { text } from "../forms/inputs.js";
import { askToWrite } from "../forms/write.js";
import { el } from "../page/dom.js";
import { readSettings } from "../settings/saved-settings.js";
import { describeBounds } from "../text/rules.js";
import { describeStanding, scoreForm, standingFields } from "./score-form.js";

/** @typedef {import("../client/model.js").Board} Board */

const mutation = `mutation ($input: SubmitScoreInput!) { submitScore(input: $input) { replayed ${standingFields} } }`;

const billionthsFormat = new Intl.NumberFormat("en", {
  useGrouping: false,
  minimumFractionDigits: 9,
  roundingMode: "expand",
});

/** @param {string} digits */
const toBillionths = (digits) => BigInt(billionthsFormat.format(/** @type {`${number}`} */ (digits)).replace(".", ""));

/**
 * @param {Board["settings"]} settings
 * @param {string} score
 */
const isOutOfBounds = ({ minScore, maxScore }, score) =>
  (minScore !== null && toBillionths(score) < toBillionths(JSON.stringify(minScore))) ||
  (maxScore !== null && toBillionths(score) > toBillionths(JSON.stringify(maxScore)));

/** @param {Board} board */
function segmentsForm({ name: boardName, settings, table }) {
  const fields = settings.segments.map(({ name }, i) => ({
    name: `segment${i}`,
    label: name,
    kind: text,
    initial: table?.segment?.name === name ? table.segment.value : null,
  }));
  const form = editFields(fields, null, settings);
  const hint = el("small", {}, "A value moves the player to its table. An empty field keeps the one that they have.");
  const element = el("fieldset", { name: "segments" }, el("legend", {}, "Segments"), hint, ...form.elements);

  /** @param {{values: string[] | null}} segment @param {number} i */
  function suggestValues({ values }, i) {
    const options = (values ?? []).map((value) => el("option", { value }));
    element.append(el("datalist", { id: `segment-values-${i}` }, ...options));
    form.elements[i]?.querySelector("input")?.setAttribute("list", `segment-values-${i}`);
  }
  // The form works without suggestions, so it neither waits for them nor misses them.
  if (fields.length > 0)
    readSettings(boardName).then(
      (saved) => saved?.segments.forEach(suggestValues),
      () => {},
    );

  return {
    element: fields.length > 0 && element,
    read: () => Object.values(form.read()).flatMap((value, i) => (value ? [{ name: fields[i].label, value }] : [])),
  };
}

/**
 * @param {Board} board
 * @param {string | null} suggestedId
 */
export function submitScore(board, suggestedId) {
  const { name, settings } = board;
  // One key for the life of the form: pressing the button again after a lost answer counts the score once.
  const idempotencyKey = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const playerField = {
    name: "playerId",
    label: "Player id",
    kind: text,
    required: true,
    wide: true,
    initial: suggestedId,
  };
  const [player, score, segments] = [editFields([playerField], null, settings), scoreForm(board), segmentsForm(board)];
  askToWrite({
    title: "Submit a score",
    description: `It counts on ${name} as one sent by a game would.`,
    fields: [...player.elements, ...score.elements, segments.element],
    action: "Submit",
    async run({ send }) {
      const input = { leaderboard: name, ...player.read(), ...score.read(), segments: segments.read(), idempotencyKey };
      try {
        const { replayed, changed, entry } = (await send(mutation, { input })).submitScore;
        const standing = describeStanding(board, entry, changed);
        return replayed ? `${standing} The earlier attempt counted, and only that one.` : standing;
      } catch (error) {
        const code = error instanceof ApiError && error.code;
        if (code === "IDEMPOTENCY_CONFLICT")
          return "The earlier attempt counted, with its own score, and only that one.";
        // Bounds see the rounded score, so the server decides. A sum that overflows has the same code.
        if (code !== "SCORE_OUT_OF_RANGE" || !isOutOfBounds(settings, input.score)) throw error;
        throw new Error(`This board takes only ${describeBounds(settings)?.toLowerCase()}.`, { cause: error });
      }
    },
  });
}
