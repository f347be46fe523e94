// Finding a player to follow. The API looks up ids only, so names are matched here, among the leaders.
import { part, toast } from "../page/dom.js";
import { nameOf } from "../text/format.js";
import { playerOf } from "../client/model.js";
import { linkToPlayer, navigate } from "../page/route.js";
import { readTable } from "./table-choice.js";

const candidates = {
  parameters: "$text: ID!",
  fields: "entry(playerId: $text) { playerId } entries(first: 1000) { nodes { playerId player { name } } }",
};

/**
 * Returns the id of the best match. Text that matches nobody is taken as the id of someone yet to score.
 * @param {import("../client/model.js").Board} board
 * @param {string} text
 */
async function find(board, text) {
  const found = await readTable(board, candidates, { text });
  if (!found || found.entry) return text;

  /** @type {import("../client/model.js").Player[]} */
  const leaders = found.entries.nodes.map(playerOf);
  const wanted = text.toLowerCase();
  const findBy = (/** @type {(label: string) => boolean} */ matches) =>
    leaders.find((player) => [nameOf(player), player.playerId].some((label) => matches(label.toLowerCase())));
  const match = findBy((label) => label === wanted) ?? findBy((label) => label.includes(wanted));
  return match?.playerId ?? text;
}

/**
 * @param {import("../client/model.js").Board} board
 * @param {AbortSignal} signal
 */
export function enableSearch(board, signal) {
  const form = /** @type {HTMLFormElement} */ (part("search"));
  form.player.ariaLabel = board.table?.teams ? "Find a team" : "Find a player";
  form.player.placeholder = `${form.player.ariaLabel} by id or name`;
  form.onsubmit = async (event) => {
    event.preventDefault();
    const text = form.player.value.trim();
    if (!text) return;
    try {
      const playerId = await find(board, text);
      if (signal.aborted) return;
      form.reset();
      navigate(linkToPlayer(playerId));
    } catch (error) {
      toast(/** @type {Error} */ (error).message);
    }
  };
}
