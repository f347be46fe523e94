// The runs that wait for a moderator, in the period on show.
import { request } from "../client/api.js";
import { instantBefore, runFields } from "../client/model.js";
import { poll } from "../client/poll.js";
import { el, keyedList } from "../page/dom.js";
import { linkTo } from "../page/route.js";
import { age, formatScore, playerLink } from "../text/format.js";
import { displayScore, withDecimals } from "../text/scores.js";
import { runButtons } from "./judge.js";

/** @typedef {import("../client/model.js").Board} Board */
/** @typedef {import("../client/model.js").Run & {metadata: object | null}} QueuedRun */

const query = `query PendingRuns($name: String!, $at: Time, $after: String) {
  leaderboard(name: $name, at: $at) {
    runs(status: PENDING, first: 5, after: $after) { nodes { ${runFields} metadata } pageInfo { hasNextPage endCursor } }
  }
}`;

/**
 * @param {Board} board
 * @param {QueuedRun} run
 */
function createItem(board, run) {
  const { settings } = board;
  const facts = [
    ...settings.tiebreakers.map(({ name, decimals }, i) => [
      name,
      formatScore(withDecimals(run.tiebreakers[i], decimals)),
    ]),
    ...Object.entries(run.metadata ?? {}).map(([key, value]) => [
      key,
      typeof value === "string" ? value : JSON.stringify(value),
    ]),
  ].flatMap(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]);
  const score = el("data", { value: run.scoreText }, displayScore(settings, run.scoreText));
  return {
    element: el(
      "li",
      {},
      el("header", {}, playerLink(run.player), score),
      facts.length > 0 && el("dl", {}, ...facts),
      el("div", { className: "actions" }, age(run.achievedAt), ...runButtons(board, run)),
    ),
  };
}

/**
 * Runs that were waiting as a period ended would otherwise go unseen until it is final.
 * @param {string} name
 * @param {import("../client/model.js").Period} period
 * @param {AbortSignal} signal
 */
function linkToEarlierQueue(name, period, signal) {
  const at = instantBefore(period);
  const link = el(
    "a",
    { className: "button", href: linkTo({ at, page: null }), hidden: true },
    "Runs wait in the period before",
  );
  // That period may not be kept.
  const read = () =>
    request(query, { name, at }).catch((error) => (error.code === "INVALID_INPUT" ? {} : Promise.reject(error)));
  poll({}, signal, read, ({ leaderboard }) => (link.hidden = !leaderboard?.runs.nodes.length));
  return link;
}

/**
 * Only the page on show is read again, so a long queue costs no more than a short one.
 * @param {Board} board
 * @param {AbortSignal} signal
 */
export function queuePanel(board, signal) {
  const list = el("ul", { id: "pending-runs" });
  const empty = el("small", { hidden: true }, `No runs are waiting${board.period ? " in this period" : ""}.`);
  const [newer, older] = ["Newer runs", "Older runs"].map((label) => el("button", { className: "quiet" }, label));
  const pager = el("div", { className: "actions", hidden: true }, newer, older);
  const showItems = keyedList(list, JSON.stringify, (/** @type {QueuedRun} */ run) => createItem(board, run));
  /** @type {string[]} where each page after the first starts, up to the one wanted */
  let cursors = [];

  async function read() {
    const path = cursors;
    const { leaderboard } = await request(query, { name: board.name, at: board.at, after: path.at(-1) });
    return { path, runs: leaderboard?.runs };
  }

  /**
   * @param {HTMLButtonElement} button
   * @param {string[] | false} path
   */
  function aim(button, path) {
    button.ariaDisabled = path ? null : "true";
    button.onclick = () => path && turnTo(path);
  }

  /** @param {string[]} path */
  function turnTo(path) {
    cursors = path;
    readNow();
  }

  const readNow = poll({ idleMs: 5000 }, signal, read, ({ path, runs }) => {
    if (path !== cursors || !runs) return;
    const { nodes, pageInfo } = runs;
    const previous = path.length > 0 && path.slice(0, -1);
    if (nodes.length === 0 && previous) return turnTo(previous);
    showItems(nodes);
    empty.hidden = nodes.length > 0;
    pager.hidden = !previous && !pageInfo.hasNextPage;
    aim(newer, previous);
    aim(older, pageInfo.hasNextPage && [...path, pageInfo.endCursor]);
  });
  const earlier = board.period && linkToEarlierQueue(board.name, board.period, signal);
  return el(
    "section",
    { id: "queue", className: "card panel" },
    el("h2", {}, "Pending runs"),
    empty,
    list,
    pager,
    earlier,
  );
}
