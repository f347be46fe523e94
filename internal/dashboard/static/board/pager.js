// Moving through a table: by page, to its end, or to a rank.
import { part, setLink, setText, toast } from "../page/dom.js";
import { linkTo, navigate } from "../page/route.js";
import { formatNumber } from "../text/format.js";
import { formatEntrants, readTable } from "./table-choice.js";

/** @typedef {import("../client/model.js").Board} Board */

const linkToPage = (/** @type {number} */ number) => linkTo({ player: null, page: number > 1 ? number : null });

/**
 * @param {Board} board
 * @param {import("../client/model.js").Page} page
 * @param {import("./rows.js").Window} window
 */
export function showPager(board, { nodes, totalCount }, { player, page, rows }) {
  const lastPage = Math.ceil(totalCount / rows);
  setLink("top", (Boolean(player) || page > 1) && linkToPage(1));
  setLink("previous", page > 1 && linkToPage(Math.min(page - 1, lastPage)));
  setLink("next", page < lastPage && linkToPage(page + 1));
  setLink("last", lastPage > 1 && (Boolean(player) || page !== lastPage) && linkToPage(lastPage));
  part("previous").hidden = part("next").hidden = Boolean(player);
  part("jump").hidden = lastPage <= 1;

  const skipped = (page - 1) * rows;
  const span = `${formatNumber(skipped + 1)}–${formatNumber(skipped + nodes.length)} of `;
  setText(
    part("shown"),
    totalCount === 0 ? "" : (player || nodes.length === 0 ? "" : span) + formatEntrants(board, totalCount),
  );
}

const probes = Array.from({ length: 32 }, (_, i) => `at${i}`);
const ranksAt = {
  parameters: probes.map((probe) => `$${probe}: Int!`).join(),
  fields: probes.map((probe) => `${probe}: entries(first: 1, offset: $${probe}) { nodes { rank } }`).join(),
};

/**
 * Returns how many rows come before a rank. A DENSE rank does not tell, so it is narrowed down, 32 times a request.
 * @param {Board} board
 * @param {number} rank
 * @param {number} totalCount
 */
async function rowsBefore(board, rank, totalCount) {
  let [least, most] = [rank - 1, board.settings.ranks === "DENSE" ? totalCount : 0];
  while (least < most) {
    const offsets = probes.map((_, i) => least + Math.floor(((most - least) * i) / probes.length));
    const found = await readTable(board, ranksAt, Object.fromEntries(probes.map((probe, i) => [probe, offsets[i]])));
    for (const [i, probe] of probes.entries()) {
      if (found?.[probe].nodes[0]?.rank < rank) least = offsets[i] + 1;
      else most = Math.min(most, offsets[i]);
    }
  }
  return least;
}

/**
 * @param {Board} board
 * @param {number} rows
 * @param {AbortSignal} signal
 */
export function enableJump(board, rows, signal) {
  const form = /** @type {HTMLFormElement} */ (part("jump"));
  form.onsubmit = async (event) => {
    event.preventDefault();
    const text = form.rank.value.trim();
    const rank = /^#?(\d+|\d{1,3}([,.\s]\d{3})+)$/.test(text) ? Number(text.replace(/\D/g, "")) : 0;
    if (rank < 1) return toast(`"${text}" is not a rank: write a whole number from 1.`);
    try {
      const totalCount = (await readTable(board, { parameters: "", fields: "totalCount" }, {}))?.totalCount ?? 0;
      const before = await rowsBefore(board, rank, totalCount);
      if (signal.aborted) return;
      if (before >= totalCount) toast(`The table ends before rank ${text}. This is its last page.`);
      form.reset();
      navigate(linkToPage(Math.floor(Math.min(before, totalCount - 1) / rows) + 1));
    } catch (error) {
      toast(/** @type {Error} */ (error).message);
    }
  };
}
