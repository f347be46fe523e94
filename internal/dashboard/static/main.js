// Starts the page, and starts it afresh when the visitor's rights change.
import { showBoardList } from "./page/board-list.js";
import { showBoard } from "./board/board.js";
import { onRoute } from "./page/route.js";
import { restarter } from "./page/scope.js";
import { watchViewer } from "./page/sign-in.js";
import { connect } from "./client/socket.js";

const pageLife = new AbortController().signal;
const { dataset } = document.documentElement;

onRoute(pageLife, ({ bare, theme, background, rows }) => {
  Object.assign(dataset, { view: bare ? "bare" : "full", theme, background });
  document.documentElement.style.setProperty("--rows", String(rows));
});

const restartPage = restarter(pageLife);
watchViewer((viewer) =>
  restartPage(viewer, (signal) => {
    dataset.role = viewer.role === "ADMIN" ? "admin" : "visitor";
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
