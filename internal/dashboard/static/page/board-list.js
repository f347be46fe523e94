// The list of boards with its filter, and the welcome when there is none.
import { scanBoards } from "../client/board-scan.js";
import { poll } from "../client/poll.js";
import { createBoard } from "../settings/create-board.js";
import { formatPlayers } from "../text/format.js";
import { el, keyedList, part, setText, showScreen } from "./dom.js";
import { currentRoute, linkToBoard, navigate, onRoute } from "./route.js";
import { restarter } from "./scope.js";

const perStep = 50;
const typingPauseMs = 250;
const query = `query Boards($first: Int!, $after: String, $prefix: String) {
  leaderboards(first: $first, after: $after, prefix: $prefix) {
    nodes { name totalCount settings { title } }
    pageInfo { hasNextPage endCursor }
  }
}`;

/** @typedef {{name: string, totalCount: number, settings: {title: string | null}}} Summary */

/**
 * The server filters only by the start of a name, so the rest is matched here.
 * @param {string} text
 * @param {number} steps
 */
async function readBoards(text, steps) {
  const words = text.toLowerCase().split(/\s+/);
  const matches = (/** @type {Summary} */ { name, settings }) =>
    words.every((word) => `${name} ${settings.title ?? ""}`.toLowerCase().includes(word));
  const scan = (/** @type {object} */ variables) => scanBoards({ query, variables, matches, perStep }, steps);

  const { boards, more } = await scan({ first: text ? 1000 : perStep });
  const byPrefix = more && /^[\w.:-]{1,128}$/.test(text) ? (await scan({ first: perStep, prefix: text })).boards : [];
  return { boards: [...byPrefix, ...boards], more };
}

function createItem() {
  const title = el("bdi", {});
  const count = el("small", {});
  const link = el("a", { onclick: () => part("sidebar").hidePopover() }, title, " ", count);
  return {
    element: el("li", {}, link),
    update(/** @type {Summary} */ { name, totalCount, settings }) {
      link.href = linkToBoard(name);
      link.title = name;
      link.ariaCurrent = name === currentRoute().board ? "page" : null;
      setText(title, settings.title || name);
      setText(count, formatPlayers(totalCount));
    },
  };
}

/**
 * @param {import("../client/viewer.js").Viewer} viewer
 * @param {AbortSignal} signal
 */
export function showBoardList(viewer, signal) {
  const showItems = keyedList(part("boards"), (/** @type {Summary} */ board) => board.name, createItem);
  const filter = /** @type {HTMLInputElement} */ (part("board-filter"));
  const restart = restarter(signal);
  /** @type {Summary[]} */
  let boards = [];

  function watch() {
    const choosing = !currentRoute().board;
    if (choosing) filter.value = "";
    const text = filter.value.trim();
    restart([text, choosing], (signal) => {
      let steps = 1;
      const read = () => readBoards(text, steps);
      const readAgain = poll(choosing ? { idleMs: 5000 } : { busyMs: 30_000 }, signal, read, (found) => {
        showItems((boards = found.boards));
        part("sidebar").hidden = !text && boards.length === 0;
        part("more-boards").hidden = !found.more;
        const none = found.more ? "No match so far." : "No board matches.";
        setText(part("no-boards"), boards.length > 0 ? "" : none);
        if (!choosing) return;
        if (boards.length > 0) navigate(linkToBoard(boards[0].name), "replaceState");
        else showScreen("welcome");
      });
      addEventListener("board-gone", () => readAgain(1000), { signal });
      part("more-boards").onclick = () => {
        steps++;
        readAgain();
      };
    });
  }

  onRoute(signal, () => {
    showItems(boards);
    watch();
  });
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let typing;
  filter.oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(watch, typingPauseMs);
  };
  part("new-board").onclick = part("first-board").onclick = () => {
    part("sidebar").hidePopover();
    createBoard(viewer);
  };
}
