// The key or token that the visitor signed in with. It lasts as long as the tab, and never enters a URL.
import { toast } from "../page/dom.js";
import { currentRoute } from "../page/route.js";

const storageName = "tiebreak.credential";

// The bare view may be framed by other sites, where it must stay anonymous and storage may be blocked.
const framed = currentRoute().bare && self !== top;

let credential = framed ? null : sessionStorage.getItem(storageName);

/** Returns the headers, or the websocket init payload, that carry a credential. */
export const authorization = (bearer = credential) => (bearer ? { authorization: `Bearer ${bearer}` } : undefined);

/** @param {string | null} value */
export function setCredential(value) {
  credential = value;
  if (value) sessionStorage.setItem(storageName, value);
  else sessionStorage.removeItem(storageName);
  dispatchEvent(new Event("credential"));
}

export function dropRefusedCredential() {
  if (!credential) return;
  setCredential(null);
  toast("The server no longer accepts your key, so you are signed out.");
}
