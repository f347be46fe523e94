// How the dashboard reaches the server: without websockets where they are blocked, and with few operations.
import assert from "node:assert/strict";
import { createServer, request } from "node:http";
import { after, test } from "node:test";
import { adminKey, createBoard, numberedScores, submit } from "./support/boards.js";
import { complete, expectTexts, launchBrowser, openPage } from "./support/browser.js";
import { listen } from "./support/http.js";
import { startServer } from "./support/processes.js";

const [server, browser] = await Promise.all([startServer("--admin-key", adminKey), launchBrowser()]);
after(() => Promise.all([browser.close(), server.stop()]));

const names = "#rows .name";

/** A proxy that passes requests and gives websocket handshakes to `onUpgrade`. */
function startProxy(t, onUpgrade) {
  const proxy = createServer((incoming, outgoing) => {
    const { method, headers } = incoming;
    const upstream = request(server.url + incoming.url, { method, headers }, (answer) => {
      outgoing.writeHead(answer.statusCode, answer.headers).flushHeaders();
      answer.on("error", () => outgoing.destroy()).pipe(outgoing);
    });
    incoming.pipe(upstream).on("error", () => outgoing.destroy());
    outgoing.on("close", () => upstream.destroy());
  });
  proxy.on("upgrade", (_, socket) => {
    t.after(() => socket.on("error", () => {}).destroy());
    onUpgrade(socket.on("error", () => {}));
  });
  return listen(t, proxy);
}

test("where websockets are refused, event streams carry a private board, also across a restart", async (t) => {
  await createBoard(server, { name: "vault", visibility: "PRIVATE" }, { kim: 10 }, adminKey);
  const url = await startProxy(t, (socket) => socket.end("HTTP/1.1 403 Forbidden\r\n\r\n"));
  const page = await openPage(t, browser, `${url}/?board=vault`);
  await complete(page, "Sign in", { "Key or token": adminKey }, "Sign in");
  await expectTexts(page, names, ["kim"]);

  await submit(server, "vault", { zoë: "9007199254740993" }, adminKey);
  await expectTexts(page, "#rows data", ["9,007,199,254,740,993", "10"]);
  await expectTexts(page, "#connection, #moves .name", ["Live", "zoë"]);

  await server.halt();
  await expectTexts(page, "#connection", ["Disconnected"]);
  await server.resume();
  await submit(server, "vault", { abe: 20 }, adminKey);
  await expectTexts(page, names, ["zoë", "abe", "kim"]);
  await expectTexts(page, "#connection", ["Live"]);
});

test("where a handshake gets no answer, event streams take over too", async (t) => {
  await createBoard(server, { name: "open" }, { kim: 10 }, adminKey);
  const page = await openPage(t, browser, `${await startProxy(t, () => {})}/?board=open&view=bare`);

  await expectTexts(page, names, ["kim"]);
});

test("a visitor makes at most 10 operations a minute on a quiet board, and 30 on a busy one", async (t) => {
  await createBoard(server, { name: "hall" }, numberedScores(50), adminKey);
  const page = await openPage(t, browser, `${server.url}/healthz`);
  let operations = 0;
  page.on("request", (sent) => sent.url().endsWith("/graphql") && operations++);
  page.on("websocket", (socket) =>
    socket.on("framesent", ({ payload }) => payload.includes('"subscribe"') && operations++),
  );
  await page.clock.install();
  await page.goto(`${server.url}/?board=hall`);
  await page.locator("#bars li").first().waitFor();
  await expectTexts(page, "#shown", ["1–12 of 50 players"]);

  async function countForAMinute(eachStep) {
    operations = 0;
    for (let step = 0; step < 30; step++) {
      await eachStep(step);
      await page.clock.fastForward(2000);
      // Lets the answers to what is due arrive.
      await page.evaluate(() => fetch("healthz"));
    }
    return operations;
  }
  const quiet = await countForAMinute(() => {});
  const busy = await countForAMinute((step) =>
    submit(server, "hall", { [`p${step + 21}`]: 101 + 10 * (30 - step) }, adminKey),
  );

  assert.ok(quiet > 0 && quiet <= 10 && busy > quiet && busy <= 30, `${quiet} and ${busy} operations`);
});
