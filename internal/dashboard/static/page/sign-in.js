// Signing in and out, and saying who is signed in.
import { authorization, setCredential } from "../client/credential.js";
import { poll } from "../client/poll.js";
import { readViewer } from "../client/viewer.js";
import { nameOf } from "../text/format.js";
import { ask, textField } from "./dialog.js";
import { part, setText } from "./dom.js";

/** @typedef {import("../client/viewer.js").Viewer} Viewer */

const roleLabels = { ADMIN: "admin", MODERATOR: "moderator", SERVER: "server key, reads only", PLAYER: "player" };

/** @param {Viewer | null} viewer */
function describe(viewer) {
  if (!viewer || viewer.role === "ANONYMOUS" || !authorization()) return "";
  const { role, keyName, player, prefix } = viewer;
  return `${player ? nameOf(player) : keyName} · ${roleLabels[role]}${prefix ? ` on ${prefix}…` : ""}`;
}

/**
 * Calls `show` with null at once when the credential changes, since the server may not be there to answer, and then
 * with the viewer. The server's keys can change too, so it keeps asking.
 * @param {(viewer: Viewer | null) => void} show
 */
export function watchViewer(show) {
  /** @param {Viewer | null} viewer */
  function update(viewer) {
    const signedIn = Boolean(authorization());
    part("sign-in").hidden = signedIn || viewer?.role === "ADMIN";
    part("sign-out").hidden = !signedIn;
    setText(part("viewer"), describe(viewer));
    show(viewer);
  }
  let asking = new AbortController();
  function start() {
    asking.abort();
    asking = new AbortController();
    update(null);
    poll({ idleMs: 300_000 }, asking.signal, readViewer, update);
  }
  addEventListener("credential", start);
  start();
}

part("sign-out").onclick = () => setCredential(null);
part("sign-in").onclick = () =>
  ask({
    title: "Sign in",
    description: "Enter one of the server's keys, or a player's token. This tab keeps it until it is closed.",
    fields: [textField("key", "Key or token", { type: "password", required: true, pattern: "\\s*[ -~]*[!-~]\\s*" })],
    action: "Sign in",
    async run({ key }) {
      await readViewer(key).catch((error) => {
        throw error.code === "UNAUTHENTICATED" ? new Error("The server does not accept that key or token.") : error;
      });
      setCredential(key);
    },
  });
