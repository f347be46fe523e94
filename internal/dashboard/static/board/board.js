// One board in one period: finds it, and starts the panels that make up its page.
import { ApiError, request } from "../client/api.js";
import { settingsFields } from "../client/model.js";
import { poll } from "../client/poll.js";
import { rightsOn } from "../client/viewer.js";
import { showControls } from "../manage/controls.js";
import { part, setLink, setText, showScreen } from "../page/dom.js";
import { currentRoute, linkTo, linkToBoard, linkToTable, onRoute } from "../page/route.js";
import { restarter } from "../page/scope.js";
import { showCard } from "../player/card.js";
import { createChart } from "./chart.js";
import { showFamily } from "./family.js";
import { watchFeed } from "./feed.js";
import { showHeader } from "./header.js";
import { showMoves } from "./moves.js";
import { showPeriod } from "./period.js";
import { enableSearch } from "./search.js";
import { showStandings } from "./standings.js";
import { couldBeId, notAnId, whyNoTable } from "./table-choice.js";
import { showTableSwitch } from "./table-switch.js";
import { showTiers } from "./tiers.js";

/** @typedef {import("../client/model.js").Board} Board */

const query = `query Board($name: String!, $at: Time) {
  shown: leaderboard(name: $name, at: $at) { settings { ${settingsFields} } period { start end } finalAt followers { name } }
  current: leaderboard(name: $name) { period { start end } }
}`;

// Subscriptions stay open while the store is away, so this poll is also what notices that.
const pace = { busyMs: 10_000, idleMs: 15_000 };
const paceWhileMissing = 5000;

/**
 * @param {string} name
 * @param {string | null} at
 * @param {import("../client/viewer.js").Viewer} viewer
 * @param {AbortSignal} signal
 */
export function showBoard(name, at, viewer, signal) {
  const restartTables = restarter(signal);
  const restartPeriod = restarter(signal);
  // A board that is created anew may look the same, but nothing on screen is its own.
  let deletions = 0;

  async function read() {
    try {
      return await request(query, { name, at });
    } catch (error) {
      if (error instanceof ApiError && error.code === "INVALID_INPUT") return { refusal: error.message };
      throw error;
    }
  }

  const readAgain = poll(pace, signal, read, ({ shown, current, refusal }) => {
    if (!shown || !current) {
      const reason = refusal ?? `There is no board named ${name}, or reading it needs a key.`;
      restartTables(reason, () => {
        if (refusal && at) showMissing(reason, "Show the current period", linkTo({ at: null }));
        else showMissing(reason, "Show all boards", linkToBoard(null));
      });
      readAgain(paceWhileMissing);
      return;
    }
    const { settings, period, finalAt, followers } = shown;
    const ended = period?.start !== current.period?.start;
    const hasFollowers = followers.length > 0;
    const board = {
      name,
      settings,
      finalAt,
      at: ended ? at : null,
      period,
      hasFollowers,
      viewer,
      may: rightsOn(viewer, name),
    };
    restartTables([board, deletions], (signal) => showTables(board, signal));
    restartPeriod([board, current.period], (signal) => showPeriod(board, current.period, signal));
  });
  addEventListener(
    "board-gone",
    () => {
      deletions++;
      readAgain(1000);
    },
    { signal },
  );
}

/**
 * Shows whichever table the URL names. The switches outlive each, so that their options stay while they are in use.
 * @param {Omit<Board, "table">} whole
 * @param {AbortSignal} signal
 */
function showTables(whole, signal) {
  const restartPanels = restarter(signal);
  onRoute(signal, ({ table, player }) => {
    const badPlayer = player && !couldBeId(player) ? notAnId : null;
    restartPanels([table, badPlayer], (signal) => {
      const board = { ...whole, table };
      const reason = whyNoTable(board) ?? badPlayer;
      if (reason) showMissing(reason, "Show all players", linkToTable(null));
      else showPanels(board, signal);
    });
  });
  if (currentRoute().bare) return;
  showTableSwitch(whole, signal);
  showFamily(whole, signal);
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

/**
 * @param {Board} board
 * @param {AbortSignal} signal
 */
function showPanels(board, signal) {
  showHeader(board, signal);
  showScreen("board");
  const standings = showStandings(board, signal);
  if (currentRoute().bare) {
    watchFeed(board, signal, standings.explain);
    return;
  }

  const addMove = showMoves(board, signal);
  watchFeed(board, signal, (change) => {
    standings.explain(change);
    addMove(change);
  });
  const restartPlayer = restarter(signal);
  const showChart = createChart(board);
  onRoute(signal, ({ player }) => {
    setLink("bare", linkTo({ view: "bare" }));
    restartPlayer(player, (signal) => {
      showCard(board, player, standings.onFollowedEntry, signal);
      showChart(player, signal);
    });
  });
  showTiers(board);
  enableSearch(board, signal);
  showControls(board, standings.shownVersion, signal);
}
