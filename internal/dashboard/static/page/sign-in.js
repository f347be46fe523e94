// Signing in and out, and finding what the visitor may do.
import { ApiError, poll, request } from "../client/api.js";
import { authorization, setCredential } from "../client/credential.js";
import { ask, textField } from "./dialog.js";
import { part, toast } from "./dom.js";

/**
 * The API has no "who am I", but a profile needs a credential or an open server, and bans need an admin.
 * A server key passes while there is no board; the server still refuses what it may not do.
 * @param {string} [candidate]
 */
async function isAdmin(candidate) {
  const query = `query Rights { player(playerId: "-") { id } leaderboards(first: 1) { nodes { bans(first: 1) { at } } } }`;
  try {
    await request(query, {}, candidate);
    return true;
  } catch (error) {
    const code = error instanceof ApiError && error.code;
    if (code === "FORBIDDEN" || (code === "UNAUTHENTICATED" && !candidate)) return false;
    throw error;
  }
}

/**
 * Calls `show` once the visitor's rights are known, and again after signing in or out and after reconnecting,
 * since the server may have come back with other keys.
 * @param {(rights: {admin: boolean, bearer: unknown}) => void} show
 */
export function watchRights(show) {
  let asking = new AbortController();
  function askUntilAnswered() {
    asking.abort();
    asking = new AbortController();
    poll(2000, asking.signal, isAdmin, (admin) => {
      asking.abort();
      const bearer = authorization();
      part("sign-in").hidden = admin || Boolean(bearer);
      part("sign-out").hidden = !bearer;
      show({ admin, bearer });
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
      const admin = await isAdmin(key);
      setCredential(key);
      if (!admin) toast("Signed in for reading only: that is not an admin key.");
    },
  });
