// Finding a player to follow. Only an exact id is followed unasked: a name may be anyone's.
import { entryFields, playerOf } from "../client/model.js";
import { el, fill, part, toast } from "../page/dom.js";
import { linkToPlayer, navigate } from "../page/route.js";
import { playerLink } from "../text/format.js";
import { displayStanding } from "../text/scores.js";
import { couldBeId, readTable } from "./table-choice.js";

/** @typedef {import("../client/model.js").Board} Board */
/** @typedef {import("../client/model.js").Entry} Entry */

const mostShown = 10;
const byNameOrId = {
  parameters: "$text: String!, $ids: [ID!]!",
  // Better ranked names can push an id out of the search's results.
  fields: `among(playerIds: $ids) { nodes { ${entryFields} } }
    search(text: $text, first: ${mostShown}) { complete nodes { ${entryFields} } }`,
};
const leaders = { parameters: "", fields: "entries(first: 1000) { nodes { playerId rank display player { name } } }" };

/**
 * @param {Board} board
 * @param {string} text
 * @returns {Promise<{entries: Entry[], note: string}>}
 */
async function find(board, text) {
  const found = await readTable(board, byNameOrId, { text, ids: couldBeId(text) ? [text] : [] });
  const others = found?.search.nodes.filter((/** @type {Entry} */ { playerId }) => playerId !== text) ?? [];
  const entries = [...(found?.among.nodes ?? []), ...others];
  const incomplete = found?.search.complete === false ? "There may be more: type more of the name." : "";
  if (entries.length > 0) return { entries, note: incomplete };

  // The API knows no part of an id, which is all that a player without a name has.
  /** @type {Entry[]} */
  const top = (await readTable(board, leaders, {}))?.entries.nodes ?? [];
  const near = top.filter(({ playerId, player }) =>
    `${playerId} ${player.name ?? ""}`.toLowerCase().includes(text.toLowerCase()),
  );
  const note = near.length > 0 ? `No id or name is "${text}". These contain it:` : `Nothing here matches "${text}".`;
  return { entries: near.slice(0, mostShown), note: incomplete || note };
}

/**
 * @param {Board} board
 * @param {AbortSignal} signal
 */
export function enableSearch(board, signal) {
  const form = /** @type {HTMLFormElement} */ (part("search"));
  const choices = part("choices");
  form.player.ariaLabel = board.table?.teams ? "Find a team" : "Find a player";
  form.player.placeholder = "Name or id";

  let searches = 0;
  function close() {
    searches++;
    if (choices.contains(document.activeElement)) form.player.focus();
    fill(choices);
  }
  // What is being typed stays when the panels start again, as at a period's end.
  close();
  addEventListener(
    "popstate",
    () => {
      form.reset();
      close();
    },
    { signal },
  );
  form.oninput = close;
  form.onkeydown = ({ key }) => void (key === "Escape" && close());
  addEventListener("click", ({ target }) => form.contains(/** @type {Node} */ (target)) || fill(choices), { signal });

  form.onsubmit = async (event) => {
    event.preventDefault();
    // Text pasted from a spreadsheet may hold tabs.
    const text = form.player.value.replace(/\p{Cc}/gu, " ").trim();
    if (!text) return;
    const mine = ++searches;
    try {
      const { entries, note } = await find(board, text);
      if (signal.aborted || mine !== searches) return;
      if (entries.length === 1 && entries[0].playerId === text && !note) return navigate(linkToPlayer(text));
      const mayScoreLater = couldBeId(text) && !board.at && !entries.some(({ playerId }) => playerId === text);
      fill(
        choices,
        note && el("p", { role: "status" }, note),
        ...entries.map((entry) => playerLink(playerOf(entry), el("small", {}, displayStanding(board.settings, entry)))),
        mayScoreLater &&
          note &&
          el("a", { href: linkToPlayer(text) }, "Wait for a score by the id ", el("bdi", {}, text)),
      );
      choices.querySelector("a")?.focus();
    } catch (error) {
      toast(/** @type {Error} */ (error).message);
    }
  };
}
