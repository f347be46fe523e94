import assert from "node:assert/strict";
import { after, test } from "node:test";
import { submit } from "../../e2e/support/boards.js";
import { expectTexts } from "../../e2e/support/browser.js";
import { startServer } from "../../e2e/support/processes.js";
import { createGame, expectRows, expectStatus, openApp, panel } from "./testing.js";

const server = await startServer();
after(server.stop);

const retryMs = 2000;

/** Creates a game in which I have 5 points, a country and a seat. */
async function joinGame(board) {
  await createGame(server, board);
  const segments = [{ name: "country", value: "NZ" }];
  await server.graphql("mutation ($input: SubmitScoreInput!) { submitScore(input: $input) { changed } }", {
    input: { leaderboard: board, playerId: "you", score: 5, segments },
  });
}

async function expectMyScore(page, score) {
  for (const title of ["World", "My country", "My league"]) await expectRows(page, title, [[1, "you", score]]);
}

/** Passes the page's messages to the server, but for those that `intercept` takes by returning true. */
const interceptSocket = (page, intercept) =>
  page.routeWebSocket(server.socketUrl, (socket) => {
    const upstream = socket.connectToServer();
    socket.onMessage((text) => intercept(JSON.parse(text), socket) || upstream.send(text));
  });

test("the page recovers from a server that is down at load, and from a restart", async (t) => {
  await joinGame("restart");
  await server.halt();
  const page = await openApp(t, server, { board: "restart" });
  await expectStatus(page, "Not live");

  await server.resume();
  await expectMyScore(page, 5);
  await expectStatus(page, "Live");

  await server.halt();
  await expectStatus(page, "Not live");
  await expectMyScore(page, 5);

  await server.resume();
  await submit(server, "restart", { you: 1 });
  await expectMyScore(page, 6);
  await expectStatus(page, "Live");
});

test("subscriptions that end with passing errors start again, and so does the division's query", async (t) => {
  await joinGame("busy");
  let code = "UNAVAILABLE";
  const errors = () => [{ message: `${code} for now`, extensions: { code } }];
  const page = await openApp(t, server, { board: "busy" }, async (page) => {
    await page.clock.install();
    await page.route(server.graphqlUrl, (route) => route.abort());
    await interceptSocket(page, ({ type, id }, socket) => {
      if (type !== "subscribe" || !code) return false;
      socket.send(JSON.stringify({ type: "error", id, payload: errors() }));
      return true;
    });
  });

  for (const nextCode of ["RATE_LIMITED", null]) {
    await expectTexts(page, "[role=alert]", Array(3).fill(`Trying again: ${code} for now`));
    await expectStatus(page, "Not live");
    code = nextCode;
    await page.clock.fastForward(retryMs);
  }
  await expectTexts(page, "[role=alert]", ["Trying again: Failed to fetch"]);

  await page.unroute(server.graphqlUrl);
  await page.clock.fastForward(retryMs);
  await expectTexts(page, `${panel("My league")} h2`, ["My league: Open"]);
  await submit(server, "busy", { you: 1 });
  await expectMyScore(page, 6);
  await expectStatus(page, "Live");
});

test("a socket that stops answering is given up and replaced", async (t) => {
  await joinGame("silent");
  let isSilent = false;
  const page = await openApp(t, server, { board: "silent" }, async (page) => {
    await page.clock.install();
    await interceptSocket(page, () => isSilent);
  });
  await expectStatus(page, "Live");

  isSilent = true;
  await page.clock.runFor(20_000);
  await expectStatus(page, "Not live");

  isSilent = false;
  await page.clock.runFor(10_000 + retryMs);
  await expectStatus(page, "Live");
});

test("a lasting error is shown in its own panel, and not tried again", async (t) => {
  await joinGame("gone");
  const subscribed = [];
  const page = await openApp(t, server, { board: "gone" }, async (page) => {
    await page.clock.install();
    await interceptSocket(page, ({ type, payload }) => void (type === "subscribe" && subscribed.push(payload)));
  });
  await expectStatus(page, "Live");
  subscribed.length = 0;

  await server.graphql(`mutation { deleteLeaderboard(name: "gone-league") }`);
  await expectTexts(page, "section [role=status]", ["Live", "Live", "Not live"]);
  assert.match(await page.getByRole("alert").textContent(), /gone-league/);

  await page.clock.runFor(2 * retryMs);
  await submit(server, "gone", { you: 1 });
  await expectRows(page, "World", [[1, "you", 6]]);
  assert.deepEqual(subscribed, []);
});
