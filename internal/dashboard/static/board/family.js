// Links between a source and its followers, which all take the same scores.
import { request } from "../client/api.js";
import { poll } from "../client/poll.js";
import { el, keyedList, part, setText } from "../page/dom.js";
import { currentRoute, linkToBoard, onRoute } from "../page/route.js";

/** @typedef {{name: string, settings: {title: string | null, league: object | null}}} Member */

const memberFields = "name settings { title league { size } }";
const query = `query Family($source: String!) { leaderboard(name: $source) { ${memberFields} followers { ${memberFields} } } }`;

function createLink() {
  const title = el("bdi", {});
  const element = el("a", {}, title);
  return {
    element,
    update(/** @type {Member} */ { name, settings }) {
      // All have the same players and segments, so the visitor keeps their place.
      const { board, table, player } = currentRoute();
      element.href = linkToBoard(name, table?.leagueOf && !settings.league ? null : table, player);
      element.ariaCurrent = name === board ? "page" : null;
      setText(title, settings.title || name);
    },
  };
}

/**
 * @param {Omit<import("../client/model.js").Board, "table">} board
 * @param {AbortSignal} signal
 */
export function showFamily({ name, settings, hasFollowers }, signal) {
  const showLinks = keyedList(part("family"), (/** @type {Member} */ member) => member.name, createLink);
  /** @type {Member[]} */
  let members = [];
  onRoute(signal, () => showLinks(members));
  if (!settings.source && !hasFollowers) return;
  const read = () => request(query, { source: settings.source ?? name });
  poll({}, signal, read, ({ leaderboard: source }) =>
    showLinks((members = source ? [source, ...source.followers] : [])),
  );
}
