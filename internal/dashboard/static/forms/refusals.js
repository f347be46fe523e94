// The API's refusals in a form's own words.
import { ApiError } from "../client/api.js";
import { instantFormat } from "../text/format.js";
import { labelOf, reveal } from "./labels.js";

/** @typedef {Record<string, (cause: string) => string | null>} Wordings by code; null leaves it to the usual one */

/** @type {Wordings} */
const usual = {
  UNAVAILABLE: (cause) => `The server cannot use its store just now (${cause}). Try again in a moment.`,
  RATE_LIMITED: () => "There were too many requests. Try again in a moment.",
  UNAUTHENTICATED: () => "The server does not accept your key. Sign in again.",
  FORBIDDEN: (cause) => `Your key may not do this (${cause}).`,
  NOT_FOUND: (cause) => `What this form is about is gone (${cause}).`,
  CLOSED: (cause) => `The board is closed to this (${cause}).`,
  PLAYER_BANNED: () => "This player is banned from the board.",
  NO_RUNS_LEFT: (cause) => `This player has no runs left (${cause}).`,
  CONFLICT: (cause) => `This form is out of date: ${cause}. Close it and look at the board again.`,
};

const aboutOneField = [
  "INVALID_INPUT",
  "SCORE_OUT_OF_RANGE",
  "LIMIT_EXCEEDED",
  "NOT_FOUND",
  "ALREADY_EXISTS",
  "FORBIDDEN",
];

/**
 * @param {ParentNode} form
 * @param {string} path
 * @returns {HTMLElement[]}
 */
const controlsAt = (form, path) => [
  .../** @type {NodeListOf<HTMLElement>} */ (form.querySelectorAll(`[name="${path}"]`)),
];

/**
 * Puts the page's words for the API's, except inside the quotes around what someone typed.
 * @param {string} cause
 * @param {ParentNode} form
 */
function reword(cause, form) {
  /** @param {string} name */
  function setting(name) {
    const [control] = controlsAt(form, name);
    return control ? `“${labelOf(control)}”` : name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  }
  /** @param {string} words */
  const translate = (words) =>
    words
      .replaceAll("leaderboard", "board")
      .replace("since that version", "since it opened")
      .replace("; read it again", "")
      .replace(/\b[a-z]+([A-Z][a-z]+)+\b/g, setting)
      .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, (instant) => instantFormat.format(Date.parse(instant)));
  return cause.replace(/("(?:\\.|[^"\\])*")|[^"]+/g, (words, quoted) => quoted ?? translate(words));
}

/**
 * Shows the field at a path such as "tiers.rank", and returns its labels: "Tiers, Up to rank".
 * @param {string} path
 * @param {ParentNode} form
 */
function pointAt(path, form) {
  const steps = path.replace(/^input\.|\[\d+\]/g, "").split(".");
  const levels = steps.map((_, i) => controlsAt(form, steps.slice(0, i + 1).join(".")));
  const surest = levels.findLast((controls) => controls.length === 1);
  if (surest) reveal(surest[0]);
  const labels = levels.map((controls) => [...new Set(controls.map(labelOf))].join(" or "));
  return labels.filter(Boolean).join(", ");
}

/**
 * @param {Error} error
 * @param {ParentNode} form
 * @param {Wordings} [own]
 */
export function explainRefusal(error, form, own = {}) {
  if (!(error instanceof ApiError) || !error.code) return error.message;
  // A message starts with the field at fault, if there is one.
  const [, path, rest] = /** @type {string[]} */ (/^(?:\$?([\w.[\]]+): )?(.*)$/s.exec(error.message));
  const cause = reword(rest, form);
  const wording = own[error.code]?.(cause);
  if (wording) return wording;
  const label = path && aboutOneField.includes(error.code) && pointAt(path, form);
  if (label) return `${label}: ${cause}.`;
  return usual[error.code]?.(cause) ?? `The server refused this: ${cause}.`;
}
