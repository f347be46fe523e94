// The card of the followed player or team.
import { tierBadge } from "../board/tiers.js";
import { isSameScore, playerOf } from "../client/model.js";
import { poll } from "../client/poll.js";
import { playerButtons } from "../manage/controls.js";
import { el, fill, fillIfChanged, part, setLink, setText } from "../page/dom.js";
import { linkToPlayer } from "../page/route.js";
import { age, formatNumber, identity } from "../text/format.js";
import { displayEntry } from "../text/scores.js";
import { readDetails } from "./details.js";
import { showOtherBoards, showOtherTables } from "./elsewhere.js";
import { createRuns } from "./runs.js";

/** @typedef {import("../client/model.js").Board} Board */
/** @typedef {import("../client/model.js").Entry} Entry */

const percentFormat = new Intl.NumberFormat("en", { maximumSignificantDigits: 2, roundingMode: "ceil" });

/**
 * @param {Board} board
 * @param {Entry | null} entry
 */
function figuresOf(board, entry) {
  if (!entry) return { Rank: "No entry" };
  return {
    Rank: formatNumber(entry.rank),
    Score: displayEntry(board.settings, entry),
    Top: `${percentFormat.format(+JSON.stringify(entry.topPercent))}%`,
  };
}

/** @param {import("./details.js").Details["bans"][number]} ban */
const createBanNote = ({ board, at, reason }) =>
  el("p", {}, el("strong", {}, `Banned on ${board}`), " ", age(at), reason && el("bdi", {}, reason));

/**
 * @param {Board} board
 * @param {string | null} playerId
 * @param {(show: (entry: Entry | null) => void) => void} onEntry
 * @param {AbortSignal} signal
 */
export function showCard(board, playerId, onEntry, signal) {
  part("player").hidden = true;
  onEntry(() => {});
  if (!playerId) return;
  part("player").ariaLabel = board.table?.teams ? "Followed team" : "Followed player";
  setLink("unfollow", linkToPlayer(null));
  /** @type {Entry | null | undefined} */
  let entry;
  /** @type {import("./details.js").Details} */
  let details = { metadata: null, tables: [], bans: [], runs: [], hasMoreRuns: false };
  const runs = createRuns(board, () => readAgain());

  const draw = () => {
    if (entry === undefined) return;
    const ownBan = details.bans.find((ban) => ban.board === board.name) ?? null;
    // With no entry the name may have been erased, so the last one seen is not kept.
    const player = entry ? playerOf(entry) : ((details.bans[0] ?? details.runs[0])?.player ?? { playerId, name: null });
    const figures = Object.entries(figuresOf(board, entry));
    part("player").hidden = false;
    fill(part("player-identity"), ...identity(player), tierBadge(board, entry));
    fillIfChanged(
      part("player-figures"),
      figures.map(([label, value]) => el("div", {}, el("dt", {}, label), el("dd", {}, value))),
      figures,
    );
    setText(part("player-metadata"), entry && details.metadata ? JSON.stringify(details.metadata, null, 2) : "");
    fillIfChanged(part("player-bans"), details.bans.map(createBanNote), details.bans);
    const acted = [board, player, entry && { ...entry, rank: 0, topPercent: 0 }, ownBan];
    fillIfChanged(part("player-actions"), playerButtons(board, player, entry, ownBan), acted);
    showOtherTables(details.tables);
    runs.show(details.runs, details.hasMoreRuns);
  };

  // A run that leaves the entry as it was is no change to the board, so an idle card is read too.
  const read = () => readDetails(board, playerId, runs.wanted());
  const readAgain = poll({ idleMs: 15_000 }, signal, read, (found) => {
    details = found;
    draw();
  });
  const readOtherBoards = showOtherBoards(board, playerId, signal);
  onEntry((next) => {
    if (entry !== undefined && !isSameScore(entry, next)) readAgain(next ? 2000 : 0);
    // A ban or an erasure reaches further than this board.
    if (entry && !next) readOtherBoards();
    entry = next;
    draw();
  });
}
