// The dashboard says when it is not live, and becomes right again by itself.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { createBoard, submit } from "./support/boards.js";
import { expectTexts, launchBrowser, openPage, returnToTab } from "./support/browser.js";
import { startRedis, startServer } from "./support/processes.js";

const browser = await launchBrowser();
after(() => browser.close());

const names = "#rows .name";

test("after the server is killed and restarted, it shows what it missed", async (t) => {
  const redis = await startRedis();
  const [server, other] = await Promise.all([1, 2].map(() => startServer("--redis-url", redis.url)));
  t.after(() => Promise.all([server.stop(), other.stop(), redis.stop()]));
  await createBoard(other, { name: "cup" }, { kim: 10 });
  const page = await openPage(t, browser, server.url);
  const bare = await openPage(t, browser, `${server.url}/?view=bare`);
  await expectTexts(bare, names, ["kim"]);
  await submit(other, "cup", { zoe: 20 });
  await expectTexts(page, "#moves .name", ["zoe"]);

  await server.halt("SIGKILL");
  await expectTexts(page, "#connection", ["Disconnected"]);
  await expectTexts(bare, "#trouble", ["Not live: The server cannot be reached. Trying again…"]);
  await submit(other, "cup", { abe: 30 });
  await server.resume();

  await expectTexts(page, "#connection", ["Live"]);
  await expectTexts(page, names, ["abe", "zoe", "kim"]);
  await expectTexts(page, "#moves .name", ["abe", "zoe"]);
  await expectTexts(bare, names, ["abe", "zoe", "kim"]);
  await expectTexts(bare, "#trouble", []);

  await redis.stop();
  await returnToTab(page);
  await expectTexts(page, "#connection", ["Not live"]);
});

test("a failed subscription is started again, and a socket that goes silent is replaced", async (t) => {
  const server = await startServer();
  t.after(server.stop);
  await createBoard(server, { name: "cup" }, { kim: 10 });
  const page = await openPage(t, browser, `${server.url}/healthz`);
  let silence, failFeed;
  await page.routeWebSocket(/graphql/, (socket) => {
    const upstream = socket.connectToServer();
    silence = () => upstream.onMessage(() => {});
    socket.onMessage((message) => {
      upstream.send(message);
      const { id, payload } = JSON.parse(message);
      if (!payload?.query?.includes("rankChanged")) return;
      failFeed = () => {
        upstream.send(JSON.stringify({ type: "complete", id }));
        socket.send(JSON.stringify({ type: "error", id, payload: [{ message: "The store is away" }] }));
      };
    });
  });
  await page.goto(server.url);
  await expectTexts(page, names, ["kim"]);

  await submit(server, "cup", { kim: 11 });
  await expectTexts(page, "#rows data", ["11"]);

  failFeed();
  await expectTexts(page, "#trouble", ["Not live: The store is away. Trying again…"]);
  await expectTexts(page, "#connection", ["Live"]);

  silence();
  await submit(server, "cup", { zoe: 20 });
  await expectTexts(page, names, ["zoe", "kim"]);
});

test("the link that --demo prints opens on a moving board, also after a restart on its saved data", async (t) => {
  const server = await startServer("--demo");
  t.after(server.stop);
  const page = await openPage(t, browser, server.url);
  await expectTexts(page, "#title", ["Arcade high scores"]);
  await page.locator("#rows .up").first().waitFor();

  await server.halt();
  await expectTexts(page, "#connection", ["Disconnected"]);
  const frozen = await page.locator("#rows data").allTextContents();
  await server.resume();

  await expectTexts(page, "#connection", ["Live"]);
  await page.waitForFunction(
    (frozen) => [...document.querySelectorAll("#rows data")].some((score, i) => score.textContent !== frozen[i]),
    frozen,
  );
  assert.equal(await page.locator("#shown").textContent(), "1–12 of 121 players");
});
