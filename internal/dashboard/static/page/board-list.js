// The list of boards, and the welcome when there is none.
import { request } from "../client/api.js";
import { poll, refresh } from "../client/poll.js";
import { createBoard } from "../manage/board-actions.js";
import { el, keyedList, part, setText, showScreen } from "./dom.js";
import { formatPlayers } from "../text/format.js";
import { currentRoute, linkToBoard, navigate, onRoute } from "./route.js";

const pageSize = 50;
const query = `query Boards($first: Int!, $after: String) {
  leaderboards(first: $first, after: $after) {
    nodes { name totalCount settings { title } }
    pageInfo { hasNextPage endCursor }
  }
}`;

/** @typedef {{name: string, totalCount: number, settings: {title: string | null}}} Summary */

/** @param {number} pages */
async function readBoards(pages) {
  /** @type {Summary[]} */
  const boards = [];
  let pageInfo = { hasNextPage: true, endCursor: null };
  for (let page = 0; page < pages && pageInfo.hasNextPage; page++) {
    const { leaderboards } = await request(query, { first: pageSize, after: pageInfo.endCursor });
    boards.push(...leaderboards.nodes);
    pageInfo = leaderboards.pageInfo;
  }
  return { boards, more: pageInfo.hasNextPage };
}

function createItem() {
  const title = el("bdi", {});
  const count = el("small", {});
  const link = el("a", {}, title, " ", count);
  return {
    element: el("li", {}, link),
    update(/** @type {Summary} */ { name, totalCount, settings }) {
      link.href = linkToBoard(name);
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
  let pages = 1;
  /** @type {Summary[] | undefined} */
  let boards;

  function show() {
    if (!boards) return;
    const chosen = currentRoute().board;
    showItems(boards);
    part("sidebar").hidden = boards.length === 0;
    if (chosen) return;
    if (boards.length > 0) navigate(linkToBoard(boards[0].name), "replaceState");
    else showScreen("welcome");
  }

  onRoute(signal, ({ board }) => {
    // The board just left may have been deleted, so choosing another waits for a fresh list.
    if (board) show();
    else refresh();
  });
  poll(
    { idleMs: 3000 },
    signal,
    () => readBoards(pages),
    (list) => {
      boards = list.boards;
      part("more-boards").hidden = !list.more;
      show();
    },
  );
  part("more-boards").onclick = () => {
    pages++;
    refresh();
  };
  part("new-board").onclick = part("first-board").onclick = () => createBoard(viewer);
}
