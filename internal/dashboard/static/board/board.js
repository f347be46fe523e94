// One board in one period: its header, and the panels that make up its page.
import { ApiError, request } from "../client/api.js";
import { poll } from "../client/poll.js";
import { rightsOn } from "../client/viewer.js";
import { showControls } from "../manage/controls.js";
import { createChart } from "./chart.js";
import { el, fill, part, setLink, setText, showScreen } from "../page/dom.js";
import { settingsFields } from "../client/model.js";
import { showMoves } from "./moves.js";
import { showPeriod } from "./period.js";
import { showPlayer } from "../player/player.js";
import { currentRoute, linkTo, linkToBoard, linkToTable, onRoute } from "../page/route.js";
import { describeRules } from "../text/rules.js";
import { restarter } from "../page/scope.js";
import { enableSearch } from "./search.js";
import { showStandings } from "./standings.js";
import { describeTable, whyNoTable } from "./table-choice.js";
import { showTableSwitch } from "./table-switch.js";

const query = `query Board($name: String!, $at: Time) {
  shown: leaderboard(name: $name, at: $at) { settings { ${settingsFields} } period { start end } finalAt followers { name } }
  current: leaderboard(name: $name) { period { start end } }
}`;

/**
 * @param {string} name
 * @param {string | null} at
 * @param {import("../client/viewer.js").Viewer} viewer
 * @param {AbortSignal} signal
 */
export function showBoard(name, at, viewer, signal) {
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

  poll({ idleMs: 3000 }, signal, read, ({ shown, current, refusal }) => {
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
    const { settings, period, finalAt, followers } = shown;
    const may = rightsOn(viewer, name);
    const board = { name, settings, at: ended ? at : null, period, finalAt, hasFollowers: followers.length > 0, may };
    restartTables(board, (signal) => showTables(board, signal));
    restartPeriod([shown.period, current.period], (signal) => showPeriod(shown.period, current.period, signal));
  });
}

/**
 * Shows whichever table the URL names. The switch outlives each, so that its options stay while it is in use.
 * @param {Omit<import("../client/model.js").Board, "table">} whole
 * @param {AbortSignal} signal
 */
function showTables(whole, signal) {
  const restartPanels = restarter(signal);
  onRoute(signal, ({ table }) =>
    restartPanels(table, (signal) => {
      const board = { ...whole, table };
      const reason = whyNoTable(board);
      if (reason) showMissing(reason, "Show all players", linkToTable(null));
      else showPanels(board, signal);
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
 * @param {AbortSignal} signal
 */
function showPanels(board, signal) {
  showTitle(board);
  part("board").dataset.format = board.settings.format;
  const rules = describeRules(board.settings).map((rule) => el("li", {}, rule));
  fill(part("rules"), el("li", {}, el("code", {}, board.name)), ...rules);
  part("feed").hidden = Boolean(board.at);
  showScreen("board");

  const { noteMove, shownVersion } = showStandings(board, signal);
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
  showControls(board, shownVersion, signal);
}
