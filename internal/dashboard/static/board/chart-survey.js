// One request for all that the chart needs: samples to choose the bins by, and one `count` for each present bin.
import { positionsToSample, toScoreText, toUnits } from "./bins.js";
import { readTable } from "./table-choice.js";

const entriesAtEachEnd = 10;
const scoreFields = "{ nodes { scoreText } }";

/**
 * The cost does not grow with the table. The result is null if that is empty or gone.
 * @param {import("../client/model.js").Board} board
 * @param {string | null} playerId
 * @param {number} lastTotal the table's size when it was last read
 * @param {import("./bins.js").Range[]} bins
 */
export async function survey(board, playerId, lastTotal, bins) {
  const offsets = positionsToSample(lastTotal);
  const toText = (/** @type {bigint} */ units) => toScoreText(units, board.settings.decimals);
  // Offsets and bounds travel as variables, so the server sees the same few documents again and again.
  const parameters = [
    "$followed: [ID!]!",
    ...offsets.map((_, i) => `$offset${i}: Int`),
    ...bins.map((_, i) => `$min${i}: Score, $max${i}: Score`),
  ].join();
  const fields = [
    "totalCount",
    `best: entries(first: ${entriesAtEachEnd}) ${scoreFields}`,
    `worst: entries(last: ${entriesAtEachEnd}) ${scoreFields}`,
    `followed: among(playerIds: $followed) ${scoreFields}`,
    ...offsets.map((_, i) => `sample${i}: entries(first: 1, offset: $offset${i}) ${scoreFields}`),
    ...bins.map((_, i) => `bin${i}: count(min: $min${i}, max: $max${i})`),
  ].join();
  const variables = Object.assign(
    { followed: playerId ? [playerId] : [] },
    ...offsets.map((offset, i) => ({ [`offset${i}`]: offset })),
    ...bins.map(({ min, max }, i) => ({ [`min${i}`]: toText(min), [`max${i}`]: toText(max) })),
  );
  const found = await readTable(board, { parameters, fields }, variables);
  if (!found?.best.nodes.length) return null;

  /** @type {(field: string) => bigint[]} */
  const scoresIn = (field) => found[field].nodes.map((/** @type {any} */ node) => toUnits(node.scoreText));
  /** @type {(field: string, offset: number) => import("./bins.js").Sample[]} */
  const samplesIn = (field, offset) => scoresIn(field).map((score, i) => ({ position: offset + i, score }));
  return {
    total: Number(found.totalCount),
    samples: [
      ...samplesIn("best", 0),
      ...samplesIn("worst", found.totalCount - found.worst.nodes.length),
      ...offsets.flatMap((offset, i) => samplesIn(`sample${i}`, offset)),
    ],
    followed: scoresIn("followed"),
    counts: bins.map((_, i) => Number(found[`bin${i}`])),
  };
}
