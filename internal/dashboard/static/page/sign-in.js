// Signing in and out, and finding what the visitor may do.
import { readViewer } from "../client/viewer.js";
import { poll } from "../client/poll.js";
import { authorization, setCredential } from "../client/credential.js";
import { ask, textField } from "./dialog.js";
import { part, toast } from "./dom.js";

/**
 * Calls `show` once the visitor's rights are known, and again after signing in or out and after reconnecting,
 * since the server may have come back with other keys.
 * @param {(viewer: import("../client/viewer.js").Viewer) => void} show
 */
export function watchViewer(show) {
  let asking = new AbortController();
  function askUntilAnswered() {
    asking.abort();
    asking = new AbortController();
    poll({ idleMs: 2000 }, asking.signal, readViewer, (viewer) => {
      asking.abort();
      const bearer = authorization();
      part("sign-in").hidden = viewer.role === "ADMIN" || Boolean(bearer);
      part("sign-out").hidden = !bearer;
      show(viewer);
    });
  }
  addEventListener("credential", askUntilAnswered);
  addEventListener("connected", askUntilAnswered);
  askUntilAnswered();
}

part("sign-out").onclick = () => setCredential(null);
part("sign-in").onclick = () =>
  ask({
    title: "Sign in",
    description: "Enter a key that the server was started with. This tab keeps it until it is closed.",
    fields: [textField("key", "Admin key", { type: "password", required: true, pattern: "\\s*[ -~]*[!-~]\\s*" })],
    action: "Sign in",
    async run({ key }) {
      const { role } = await readViewer(key);
      setCredential(key);
      if (role !== "ADMIN") toast("Signed in for reading only: that is not an admin key.");
    },
  });
