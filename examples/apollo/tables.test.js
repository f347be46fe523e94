import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { numberedScores, submit } from "../../e2e/support/boards.js";
import { expectTexts } from "../../e2e/support/browser.js";
import { startServer } from "../../e2e/support/processes.js";
import { createGame, expectRows, expectStatus, openApp, panel, submitInPage } from "./testing.js";

const server = await startServer();
after(server.stop);

const noCountry = "You are in no country's table yet. Submit a score with a country.";
const noSeat = "You have no seat in this period yet. Your next score takes one.";

const setCountry = (board, playerId, country) =>
  server.graphql(
    `mutation ($board: String!, $playerId: ID!, $country: String) {
      setSegments(leaderboard: $board, playerId: $playerId, segments: [{ name: "country", value: $country }]) { id }
    }`,
    { board, playerId, country },
  );

test("run as the docs say, a first score shows in all three tables", async (t) => {
  const docs = readFileSync(new URL("../../docs/frontends.md", import.meta.url), "utf8");
  const [, flags] = /^go run \. (.+)\nnpm run example:apollo\s/m.exec(docs);
  const demo = await startServer(...flags.split(" "));
  t.after(demo.stop);
  const page = await openApp(t, demo);
  await expectTexts(page, "section p", [noCountry, noSeat]);
  // The end of the demo's short period would take my seat before I had seen it.
  const { leaderboard } = await demo.graphql(`{ leaderboard(name: "arcade-league") { period { end } } }`);
  const msLeft = Date.parse(leaderboard.period.end) - Date.now();
  if (msLeft < 5000) await sleep(msLeft);

  await submitInPage(page, "99999", "NZ");

  await expectTexts(page, "h2", ["World", "My country: NZ", "My league: Bronze"]);
  const myCells = ["1", "you", "99999", "1", "you", "99999", "1", "you ▲", "99999"];
  await expectTexts(page, "[aria-current=true] > *", myCells);
  await expectStatus(page, "Live");

  await submitInPage(page, "5");
  await expectTexts(page, "output", ["Received. Your score stays 99999."]);
});

test("my row shows below the top ten, moves when I am passed, and joins them when I climb", async (t) => {
  await createGame(server, "deep");
  await submit(server, "deep", { ...numberedScores(12), you: 5 });
  const top = Object.entries(numberedScores(12)).slice(0, 10);
  const ranked = (rows) => rows.map((row, index) => [index + 1, ...row]);
  const page = await openApp(t, server, { board: "deep" });
  await expectRows(page, "World", [...ranked(top), [13, "you", 5]]);

  await submit(server, "deep", { zoe: 6 });
  await expectRows(page, "World", [...ranked(top), [14, "you", 5]]);

  await submitInPage(page, "9007199254740988");
  await expectRows(page, "World", ranked([["you", "9007199254740993"], ...top.slice(0, 9)]));
});

test("my country follows a first score that sets it, and a change made elsewhere", async (t) => {
  await createGame(server, "travel");
  await submit(server, "travel", { kim: 30, zoe: 10 });
  await setCountry("travel", "kim", "KR");
  await setCountry("travel", "zoe", "NZ");
  const page = await openApp(t, server, { board: "travel" });
  await expectTexts(page, `${panel("My country")} p`, [noCountry]);

  await submitInPage(page, "20", "KR");
  await expectRows(page, "My country", [
    [1, "kim", 30],
    [2, "you", 20],
  ]);

  await setCountry("travel", "you", "NZ");
  await expectRows(page, "My country", [
    [1, "you", 20],
    [2, "zoe", 10],
  ]);

  await submitInPage(page, "1");
  await expectRows(page, "My country", [
    [1, "you", 21],
    [2, "zoe", 10],
  ]);

  await setCountry("travel", "you", null);
  await expectTexts(page, `${panel("My country")} p`, [noCountry]);
});

test("my league shows its zones, and follows me into the next period and division", async (t) => {
  const divisions = ["Gold", "Silver"].map((name) => ({ name, promote: 1, demote: 1 }));
  // The page waits for its socket, so that loading it takes none of the period's last seconds.
  let openSocket;
  const boardsExist = new Promise((resolve) => (openSocket = resolve));
  const page = await openApp(t, server, { board: "ladder" }, (page) =>
    page.routeWebSocket(server.socketUrl, (socket) => boardsExist.then(() => void socket.connectToServer())),
  );
  await expectStatus(page, "Connecting…");
  const schedule = { unit: "HOUR", anchor: new Date(Date.now() + 4000).toISOString() };
  await createGame(server, "ladder", { schedule, ranks: "SHARED", league: { size: 3, divisions } });
  await submit(server, "ladder", { you: 30, kim: 30, zoe: 10 });
  openSocket();

  await expectRows(page, "My league", [
    [1, "you ▲", 30],
    [1, "kim", 30],
    [3, "zoe", 10],
  ]);
  await expectTexts(page, `${panel("My league")} h2`, ["My league: Silver"]);

  await expectTexts(page, `${panel("My league")} p`, [noSeat]);
  for (const playerId of ["abe", "lee"]) {
    await server.graphql(
      `mutation { setDivision(leaderboard: "ladder-league", playerId: "${playerId}", division: "Gold") { id } }`,
    );
  }
  await submit(server, "ladder", { you: 5, abe: 9 });
  await expectTexts(page, `${panel("My league")} h2`, ["My league: Gold"]);
  await expectRows(page, "My league", [
    [1, "abe", 9],
    [2, "you", 5],
  ]);

  await submit(server, "ladder", { lee: 7 });
  await expectRows(page, "My league", [
    [1, "abe", 9],
    [2, "lee", 7],
    [3, "you ▼", 5],
  ]);
});

test("names and countries stay text", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  await createGame(server, "markup");
  await submit(server, "markup", { you: 1 });
  await setCountry("markup", "you", markup);
  const page = await openApp(t, server, { board: "markup" });
  await server.graphql(`mutation { updatePlayer(playerId: "mal", name: "${markup}") { id } }`);
  await submit(server, "markup", { mal: 2 });

  await expectRows(page, "World", [
    [1, markup, 2],
    [2, "you", 1],
  ]);
  await expectTexts(page, `${panel("My country")} h2`, [`My country: ${markup}`]);
  assert.equal(await page.locator("img").count(), 0);
});
