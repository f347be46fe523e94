// HTTP servers inside a test's own process.
import { once } from "node:events";

/**
 * Serves on a free loopback port until the test ends, and returns the URL.
 * @param {import("node:test").TestContext} t
 * @param {import("node:http").Server} server
 */
export async function listen(t, server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
}
