// Says whether what the page shows is current.
import { part, setText } from "../page/dom.js";

export const disconnected = "The server cannot be reached.";

/** @type {Map<unknown, string>} */
const troubles = new Map();
let wasOffline = false;

/**
 * Records what keeps one source of data from being current, or with null that it is current again.
 * @param {unknown} source
 * @param {string | null} trouble
 */
export function report(source, trouble) {
  if (trouble) troubles.set(source, trouble);
  else troubles.delete(source);

  const reasons = [...troubles.values()];
  const offline = reasons.includes(disconnected);
  const reason = offline ? disconnected : reasons[0]?.replace(/\.?$/, ".");
  document.documentElement.dataset.connection = reason ? "stale" : "live";
  setText(part("connection"), offline ? "Disconnected" : reason ? "Not live" : "Live");
  setText(part("trouble"), reason ? `Not live: ${reason} Trying again…` : "");
  // The server may be back with other keys and boards.
  const back = wasOffline && !offline;
  wasOffline = offline;
  if (back) dispatchEvent(new Event("reconnected"));
}
