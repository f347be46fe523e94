// Starts the page, and starts it afresh when the visitor changes.
import { showBoard } from "./board/board.js";
import { connect } from "./client/connection.js";
import { showBoardList } from "./page/board-list.js";
import { part } from "./page/dom.js";
import { onRoute } from "./page/route.js";
import { restarter } from "./page/scope.js";
import { watchViewer } from "./page/sign-in.js";

const pageLife = new AbortController().signal;
const { dataset } = document.documentElement;

onRoute(pageLife, ({ bare, theme, background }) => {
  Object.assign(dataset, { view: bare ? "bare" : "full", theme, background });
});

const blankPage = part("page").cloneNode(true);

/** Nothing that one visitor could read may stay for the next. */
function clearPage() {
  part("page").replaceWith(blankPage.cloneNode(true));
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  part("toast").replaceChildren();
  document.title = "Tiebreak";
}

const restartPage = restarter(pageLife);
watchViewer((viewer) =>
  restartPage(viewer, (signal) => {
    dataset.role = viewer?.role === "ADMIN" ? "admin" : "visitor";
    if (!viewer) return;
    signal.addEventListener("abort", clearPage);
    const restartList = restarter(signal);
    const restartBoard = restarter(signal);
    onRoute(signal, ({ board, at, bare }) => {
      const needsList = !bare || !board;
      restartList(needsList, (signal) => needsList && showBoardList(viewer, signal));
      restartBoard([board, at, bare], (signal) => board && showBoard(board, at, viewer, signal));
    });
  }),
);

addEventListener("credential", connect);
connect();
