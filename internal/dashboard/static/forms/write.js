// Forms that change something. They say only what is known, and an answer that is lost leaves the outcome unknown.
import { ApiError, request } from "../client/api.js";
import { refresh } from "../client/poll.js";
import { ask } from "../page/dialog.js";
import { toast } from "../page/dom.js";
import { explainRefusal } from "./refusals.js";

/**
 * @typedef {object} Attempt one press of the form's button
 * @property {(mutation: string, variables: object) => Promise<any>} send
 * @property {any[]} unanswered the variables of the earlier attempts that may have gone through
 */

/** @type {Record<string, string>} by code */
const silences = {
  "": "No answer came",
  OUTCOME_UNKNOWN: "The store did not confirm",
  INTERNAL: "The server had a fault, which its log explains",
};
// After these, unlike a complaint about a field, it is not plain that nothing happened.
const unclearRefusals = [...Object.keys(silences), "UNAVAILABLE", "RATE_LIMITED", "CONFLICT"];

/**
 * Empty if the server gave no answer.
 * @param {unknown} error
 */
const codeOf = (error) => (error instanceof ApiError ? (error.code ?? "") : "OUR_OWN");

/**
 * Like `ask`. What `run` sends must be safe to repeat, and what it returns is announced.
 * @param {Omit<Parameters<typeof ask>[0], "run"> & {
 *   run: (attempt: Attempt, values: Record<string, string>) => Promise<string>,
 *   refusals?: import("./refusals.js").Wordings,
 * }} form
 */
export function askToWrite({ run, refusals, ...form }) {
  /** @type {object[]} */
  const unanswered = [];
  /** @type {"unsent" | "sending" | "lost" | "answered" | "done"} how far the latest attempt is */
  let stage = "unsent";
  let postscript = "";

  /** @type {Attempt["send"]} */
  async function send(mutation, variables) {
    if (!dialog.open) throw new Error("Cancelled.");
    stage = "sending";
    try {
      const data = await request(mutation, variables);
      const differed = unanswered.some((earlier) => JSON.stringify(earlier) !== JSON.stringify(variables));
      if (differed) postscript = " Your earlier attempt, with other values, may have gone through too.";
      stage = "answered";
      return data;
    } catch (error) {
      stage = codeOf(error) in silences ? "lost" : "answered";
      if (stage === "lost") unanswered.push(variables);
      throw error;
    }
  }

  /** @param {Error} error */
  function explain(error) {
    if (stage === "lost") {
      const advice = dialog.open ? `It is safe to press “${form.action}” again.` : "Check before you repeat it.";
      return `${silences[codeOf(error)]}, so this may or may not have happened. ${advice}`;
    }
    const refusal = explainRefusal(error, dialog, refusals);
    if (unanswered.length > 0) return `${refusal} Your earlier attempt may have gone through.`;
    return unclearRefusals.includes(codeOf(error)) ? `${refusal} Nothing was changed.` : refusal;
  }

  const dialog = ask({
    ...form,
    async run(values) {
      stage = "unsent";
      try {
        toast((await run({ send, unanswered: [...unanswered] }, values)) + postscript);
        stage = "done";
      } catch (error) {
        const message = explain(/** @type {Error} */ (error));
        if (stage !== "unsent") refresh();
        if (stage !== "unsent" && !dialog.open) toast(`${form.action}: ${message}`, "lasting");
        throw new Error(message, { cause: error });
      }
    },
  });
  dialog.addEventListener("close", () => {
    if (stage === "sending") toast(`“${form.action}” was already sent, and may still happen.`, "lasting");
    else if (stage !== "done" && unanswered.length > 0)
      toast(`“${form.action}” may have happened. Check before you repeat it.`, "lasting");
  });
}

/**
 * Opens a form that needs something read first.
 * @template Data
 * @param {Promise<Data>} reading
 * @param {(data: Data) => void} open
 */
export function openAfter(reading, open) {
  reading.then(
    // A second click, or one on another button, may have opened a form meanwhile.
    (data) => document.querySelector("dialog[open]") || open(data),
    (error) => toast(explainRefusal(error, new DocumentFragment())),
  );
}
