// Counting and voiding a run.
import { request } from "../client/api.js";
import { isSameScore } from "../client/model.js";
import { askToWrite } from "../forms/write.js";
import { textField } from "../page/dialog.js";
import { el } from "../page/dom.js";
import { nameOf } from "../text/format.js";
import { displayEntry, displayScore } from "../text/scores.js";
import { fullName } from "./player-actions.js";
import { readEntry } from "./present-entry.js";

/** @typedef {import("../client/model.js").Board} Board */
/** @typedef {import("../client/model.js").Entry} Entry */
/** @typedef {import("../client/model.js").Run} Run */

const statusQuery = "query RunStatus($id: ID!) { node(id: $id) { ... on Run { status } } }";
const mutation = `mutation ($board: String!, $id: ID!, $status: RunStatus!, $reason: String) {
  judgeRun(leaderboard: $board, runId: $id, status: $status, reason: $reason) { id }
}`;

const verbs = { COUNTED: "Count", VOID: "Void" };

/**
 * @param {Board} board
 * @param {keyof verbs} status
 */
function describeEffect({ finalAt, hasFollowers }, status) {
  if (finalAt) {
    const followers = hasFollowers ? " A follower's period changes unless it is final too." : "";
    return `This period is final and stays as it is: here only the run's status changes.${followers}`;
  }
  const reach = hasFollowers ? ", on the followers too" : "";
  const run = status === "VOID" ? "without this one" : "with this one as of when it was made";
  return (
    `The player's entry becomes what their counted runs give, ${run}${reach}. A final period stays as it is, ` +
    "and so does an entry that was corrected, removed or reset after this run. You can judge it again later."
  );
}

/**
 * A ban, a correction or a final period can leave a judgement without effect. Undefined is not known.
 * @param {Board} board
 * @param {Entry | null | undefined} before
 * @param {Entry | null | undefined} after
 */
function describeEntry({ settings }, before, after) {
  if (after === undefined) return "";
  if (!after) return " The table does not list the player.";
  const stayed = before !== undefined && isSameScore(before, after);
  return ` The entry ${stayed ? "stays at" : "is now"} ${displayEntry(settings, after)}.`;
}

/**
 * @param {Board} board
 * @param {Run} run
 * @param {keyof verbs} status
 */
function judgeRun(board, run, status) {
  const voiding = status === "VOID";
  askToWrite({
    title: `${verbs[status]} ${displayScore(board.settings, run.scoreText)} by ${fullName(run.player)}?`,
    description: describeEffect(board, status),
    fields: [voiding && textField("reason", "Reason (optional; the player can read it)")],
    action: `${verbs[status]} run`,
    destructive: voiding,
    async run({ send, unanswered }, { reason }) {
      // Moderators share a queue, and the API takes a judgement from any status.
      const present = (await request(statusQuery, { id: run.id })).node?.status ?? run.status;
      const mayBeOurs = present === status && unanswered.length > 0;
      if (present !== run.status && !mayBeOurs) {
        throw new Error(`Someone judged this run meanwhile: it is ${present.toLowerCase()} now.`);
      }
      // The judgement stands whether or not the entry can be read, as in a period that is no longer kept.
      const peek = () => readEntry(board.name, run.player.playerId, run.achievedAt).catch(() => undefined);
      const before = await peek();
      await send(mutation, { board: board.name, id: run.id, status, reason: reason || null });
      return `The run is ${status.toLowerCase()}.${describeEntry(board, mayBeOurs ? undefined : before, await peek())}`;
    },
  });
}

/** @param {Board} board */
export const mayJudge = ({ may, settings }) => may.moderate && settings.keepRuns && !settings.source;

/**
 * @param {Board} board
 * @param {Run} run
 * @returns {import("../page/dom.js").Child[]}
 */
export function runButtons(board, run) {
  if (!mayJudge(board)) return [];
  const subject = `${displayScore(board.settings, run.scoreText)} by ${nameOf(run.player)}`;
  return /** @type {const} */ (["COUNTED", "VOID"])
    .filter((status) => status !== run.status)
    .map((status) => {
      const className = status === "VOID" ? "danger" : "";
      const onclick = () => judgeRun(board, run, status);
      return el("button", { className, ariaLabel: `${verbs[status]} ${subject}`, onclick }, verbs[status]);
    });
}
