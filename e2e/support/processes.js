// Real tiebreak and redis-server processes on free loopback ports.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** The binary that `npm run build:server` makes; `npm test` runs that first. */
export const binary = fileURLToPath(new URL("../../node_modules/.cache/tiebreak/tiebreak", import.meta.url));

// The test runner ends a file that times out with SIGTERM, which by default skips the "exit" handlers below.
process.once("SIGTERM", () => process.exit(1));

/**
 * Starts a program and waits until its output matches `ready`.
 * @param {string} command
 * @param {string[]} args
 * @param {RegExp} ready
 * @param {Record<string, string>} [env] added to this process's
 */
export async function launch(command, args, ready, env) {
  const child = spawn(command, args, { env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "pipe"] });
  const killWithUs = () => child.kill("SIGKILL");
  process.once("exit", killWithUs);
  const closed = new Promise((resolve) => child.once("close", resolve));
  void closed.then(() => process.off("exit", killWithUs));

  let output = "";
  /** @type {string} */
  const match = await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk) => {
        output += chunk;
        const found = ready.exec(output);
        if (found) resolve(found[0]);
      });
    }
    child.once("error", (cause) => reject(new Error(`cannot run ${command}; see CONTRIBUTING.md`, { cause })));
    void closed.then(() => reject(new Error(`${command} ended before it was ready:\n${output}`)));
  });
  return {
    match,
    /** @param {NodeJS.Signals} signal */
    async stop(signal) {
      child.kill(signal);
      await closed;
    },
  };
}

async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (listener.address());
  await once(listener.close(), "close");
  return port;
}

/**
 * Starts an empty redis-server. It saves nothing, unless it is `durable`: then every write is on disk before its answer.
 * @param {{durable?: boolean}} [options]
 */
export async function startRedis({ durable = false } = {}) {
  const port = await freePort();
  const dataDir = durable && (await mkdtemp(join(tmpdir(), "tiebreak-e2e-redis-")));
  const saving = dataDir ? ["--dir", dataDir, "--appendonly", "yes", "--appendfsync", "always"] : [];
  const args = ["--bind", "127.0.0.1", "--port", String(port), "--save", "", ...saving];
  const listen = () => launch("redis-server", args, /Ready to accept connections/);
  let running = await listen();

  return {
    url: `redis://127.0.0.1:${port}`,
    /** Ends the process but keeps its port, and what it saved, for `resume`. */
    halt: () => running.stop("SIGKILL"),
    async resume() {
      running = await listen();
    },
    async stop() {
      await running.stop("SIGKILL");
      if (dataDir) await rm(dataDir, { recursive: true, force: true });
    },
  };
}

/**
 * Starts a server with the given flags: open, and on a fresh embedded store, unless they say otherwise.
 * @param {string[]} flags
 */
export async function startServer(...flags) {
  if (!existsSync(binary)) throw new Error("the server is not built; run `npm run build:server`");
  const dataDir = await mkdtemp(join(tmpdir(), "tiebreak-e2e-"));
  const listen = (/** @type {string} */ address) =>
    launch(binary, ["--listen", address, "--data-dir", dataDir, ...flags], /http:\/\/127\.0\.0\.1:\d+(?=\D)/);
  let running = await listen("127.0.0.1:0");
  const url = running.match;

  return {
    /** Such as http://127.0.0.1:41234. */
    url,
    graphqlUrl: `${url}/graphql`,
    socketUrl: `${url.replace("http", "ws")}/graphql`,

    /**
     * Runs an operation and returns its data, or throws its first error with `code` set.
     * @param {string} query
     * @param {object} [variables]
     * @param {string} [credential]
     * @returns {Promise<any>}
     */
    async graphql(query, variables, credential) {
      const response = await fetch(`${url}/graphql`, {
        method: "POST",
        headers: { "content-type": "application/json", ...(credential && { authorization: `Bearer ${credential}` }) },
        body: JSON.stringify({ query, variables }),
      });
      const { data, errors } = await response.json();
      if (errors) throw Object.assign(new Error(errors[0].message), { code: errors[0].extensions?.code });
      return data;
    },

    /**
     * Ends the process but keeps its address and data for `resume`.
     * @param {NodeJS.Signals} [signal]
     */
    halt: (signal = "SIGTERM") => running.stop(signal),
    /** @param {string[]} newFlags in place of the old, if there are any */
    async resume(...newFlags) {
      if (newFlags.length > 0) flags = newFlags;
      running = await listen(new URL(url).host);
    },
    async stop() {
      await running.stop("SIGKILL");
      await rm(dataDir, { recursive: true, force: true });
    },
  };
}

/** @typedef {Awaited<ReturnType<typeof startServer>>} Server */
