// One board in one period: its header, and the panels that make up its page.
import { ApiError, poll, request } from "../client/api.js";
import { showBans } from "../manage/bans.js";
import { deleteBoard, resetBoard } from "../manage/board-actions.js";
import { createChart } from "./chart.js";
import { el, fill, part, setLink, setText, showScreen } from "../page/dom.js";
import { settingsFields } from "../client/model.js";
import { showMoves } from "./moves.js";
import { showPeriod } from "./period.js";
import { submitScore } from "../manage/player-actions.js";
import { showPlayer } from "../player/player.js";
import { currentRoute, linkTo, linkToBoard, linkToTable, onRoute } from "../page/route.js";
import { describeRules } from "../text/rules.js";
import { restarter } from "../page/scope.js";
import { enableSearch } from "./search.js";
import { showStandings } from "./standings.js";
import { describeTable, whyNoTable } from "./table-choice.js";
import { showTableSwitch } from "./table-switch.js";

const query = `query Board($name: String!, $at: Time) {
  shown: leaderboard(name: $name, at: $at) { settings { ${settingsFields} } period { start end } }
  current: leaderboard(name: $name) { period { start end } }
}`;

/**
 * @param {string} name
 * @param {string | null} at
 * @param {boolean} admin
 * @param {AbortSignal} signal
 */
export function showBoard(name, at, admin, signal) {
  const restartTables = restarter(signal);
  const restartPeriod = restarter(signal);

  async function read() {
    try {
      return await request(query, { name, at });
    } catch (error) {
      if (error instanceof ApiError && error.code === "INVALID_INPUT") return { refusal: error.message };
      throw error;
    }
  }

  poll(3000, signal, read, ({ shown, current, refusal }) => {
    if (!shown || !current) {
      const reason = refusal ?? `There is no board named ${name}, or reading it needs a key.`;
      restartTables(reason, () =>
        refusal && at
          ? showMissing(reason, "Show the current period", linkTo({ at: null }))
          : showMissing(reason, "Show all boards", linkToBoard(null)),
      );
      return;
    }
    const ended = shown.period?.start !== current.period?.start;
    const board = { name, settings: shown.settings, at: ended ? at : null };
    restartTables(board, (signal) => showTables(board, admin, signal));
    restartPeriod([shown.period, current.period], (signal) => showPeriod(shown.period, current.period, signal));
  });
}

/**
 * Shows whichever table the URL names. The switch outlives each, so that its options stay while it is in use.
 * @param {Omit<import("../client/model.js").Board, "table">} whole
 * @param {boolean} admin
 * @param {AbortSignal} signal
 */
function showTables(whole, admin, signal) {
  const restartPanels = restarter(signal);
  onRoute(signal, ({ table }) =>
    restartPanels(table, (signal) => {
      const board = { ...whole, table };
      const reason = whyNoTable(board);
      if (reason) showMissing(reason, "Show all players", linkToTable(null));
      else showPanels(board, admin, signal);
    }),
  );
  if (!currentRoute().bare) showTableSwitch(whole, signal);
}

/**
 * @param {string} reason
 * @param {string} exit the label of the way out
 * @param {string} href
 */
function showMissing(reason, exit, href) {
  document.title = "Tiebreak";
  setText(part("missing-reason"), reason);
  setText(part("missing-exit"), exit);
  setLink("missing-exit", href);
  showScreen("missing");
}

/** @param {import("../client/model.js").Board} board */
function showTitle({ name, settings, table }) {
  const title = settings.title || name;
  const suffix = table ? ` · ${describeTable(table)}` : "";
  document.title = `${title}${suffix} · Tiebreak`;
  fill(part("title"), el("bdi", {}, title), suffix && el("bdi", { className: "table-name" }, suffix));
}

/**
 * @param {import("../client/model.js").Board} board
 * @param {boolean} admin
 * @param {AbortSignal} signal
 */
function showPanels(board, admin, signal) {
  showTitle(board);
  part("board").dataset.format = board.settings.format;
  const rules = describeRules(board.settings).map((rule) => el("li", {}, rule));
  fill(part("rules"), el("li", {}, el("code", {}, board.name)), ...rules);
  part("feed").hidden = Boolean(board.at);
  part("submit-score").hidden = Boolean(board.at || board.table?.teams);
  // Under one segment's rows, these two would seem to act on that table alone.
  part("reset-board").hidden = Boolean(board.at || board.table);
  part("delete-board").hidden = Boolean(board.table);
  showScreen("board");

  const noteMove = showStandings(board, signal);
  if (!board.at) showMoves(board, noteMove, signal);
  if (currentRoute().bare) return;

  const restartPlayer = restarter(signal);
  const showChart = createChart(board);
  onRoute(signal, ({ player }) => {
    setLink("bare", linkTo({ view: "bare" }));
    restartPlayer(player, (signal) => {
      showPlayer(board, player, signal);
      showChart(player, signal);
    });
  });
  enableSearch(board, signal);
  part("banned").hidden = true;
  if (admin && !board.table?.teams) showBans(board, signal);
  part("submit-score").onclick = () => submitScore(board, currentRoute().player);
  part("reset-board").onclick = () => resetBoard(board.name);
  part("delete-board").onclick = () => deleteBoard(board.name);
}
