// The playground, in Chromium. openPage fails each test whose page calls another site or breaks its policy.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { pipeline } from "node:stream";
import { after, test } from "node:test";
import { adminKey, createBoard, submit } from "./support/boards.js";
import { expectTexts, launchBrowser, openPage } from "./support/browser.js";
import { listen } from "./support/http.js";
import { startServer } from "./support/processes.js";

const [server, browser] = await Promise.all([startServer("--admin-key", adminKey), launchBrowser()]);
after(() => Promise.all([browser.close(), server.stop()]));

const playgroundUrl = `${server.url}/playground`;
const adminHeaders = JSON.stringify({ Authorization: `Bearer ${adminKey}` });

const operationsOn = (board) => `
query Count { leaderboard(name: "${board}") { totalCount } }
subscription Moves { rankChanged(leaderboard: "${board}") { kind playerId } }`;

async function paste(page, editor, text) {
  await page.getByLabel(editor, { exact: true }).locator(".CodeMirror").visible().click();
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.insertText(text);
}

async function pasteHeaders(page, text) {
  await page.getByRole("button", { name: "Headers" }).click();
  await paste(page, "Headers", text);
}

async function run(page, operation) {
  const choice = page.getByRole("menuitem", { name: operation, exact: true });
  await page.getByRole("button", { name: "Execute query" }).click();
  await choice.click();
}

const expectResult = (page, text) => page.getByLabel("Result Window").getByText(text).first().waitFor();

/** Everything that the browser keeps for the page, as text. */
async function kept(page) {
  const lasting = await page.context().storageState({ indexedDB: true });
  const ofTheTab = await page.evaluate(() => [{ ...sessionStorage }, history.state, location.href, window.name]);
  return JSON.stringify([lasting, ofTheTab]);
}

/** Serves the server under a path prefix, websockets included, and nothing outside it. */
function proxyUnder(prefix) {
  const { hostname, port } = new URL(server.url);
  const inner = (url) => (url.startsWith(`${prefix}/`) ? url.slice(prefix.length) : "/outside-the-prefix");
  return createServer((incoming, outgoing) => {
    const { method, headers, url } = incoming;
    const forward = request({ hostname, port, method, headers, path: inner(url) }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(forward);
  }).on("upgrade", ({ url, headers }, client) => {
    const upstream = connect(port, hostname);
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    upstream.write(`GET ${inner(url)} HTTP/1.1\r\n${lines.join("")}\r\n`);
    pipeline(client, upstream, client, () => {});
  });
}

test("it opens on the examples, and shows the schema's docs to anyone", async (t) => {
  const page = await openPage(t, browser, playgroundUrl);

  await page.getByRole("button", { name: "Execute query" }).click();
  const examples = ["TopTen", "SubmitScore", "AroundKim", "LiveTopFive", "EveryMove", "CreateBoard"];
  await expectTexts(page, "[role=menuitem]", examples);
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: "Show Documentation Explorer" }).click();
  const docs = page.getByRole("region", { name: "Documentation Explorer" });
  await docs.getByRole("link", { name: "Mutation", exact: true }).click();
  await docs.getByRole("link", { name: "submitScore", exact: true }).waitFor();
});

test("an admin key opens a private board to a query and a subscription, and is kept nowhere", async (t) => {
  await createBoard(server, { name: "secret", visibility: "PRIVATE" }, { kim: 1 }, adminKey);
  const page = await openPage(t, browser, playgroundUrl);
  await paste(page, "Query Editor", `# ${adminKey}${operationsOn("secret")}`);
  await run(page, "Count");
  await expectResult(page, '"leaderboard": null');

  await pasteHeaders(page, adminHeaders);
  await run(page, "Count");
  await expectResult(page, '"totalCount": 1');
  await run(page, "Moves");
  await expectResult(page, '"SYNC"');
  await submit(server, "secret", { zoe: 2 }, adminKey);
  await expectResult(page, '"playerId": "zoe"');

  // The history and the tabs are what GraphiQL would save.
  await page.getByRole("button", { name: "Show History" }).click();
  await page.getByRole("region", { name: "History" }).getByText("Count").first().waitFor();
  await page.getByRole("button", { name: "New tab" }).click();
  assert.doesNotMatch(await kept(page), new RegExp(adminKey));
});

test("a key that an earlier release stored is removed, and the site's other items stay", async (t) => {
  const localStorage = [
    { name: "graphiql:queries", value: JSON.stringify({ queries: [{ query: "{ a }", headers: adminHeaders }] }) },
    { name: "graphiql:favorites", value: JSON.stringify({ favorites: [{ query: "{ b }", headers: adminHeaders }] }) },
    { name: "graphiql:headers", value: adminHeaders },
    { name: "another-page", value: "stays" },
  ];
  const storageState = { cookies: [], origins: [{ origin: server.url, localStorage }] };
  const page = await openPage(t, browser, playgroundUrl, { storageState });
  await page.getByRole("button", { name: "Execute query" }).waitFor();

  assert.deepEqual(await page.evaluate(() => ({ ...window.localStorage })), { "another-page": "stays" });
});

test("it works behind a path prefix", async (t) => {
  await createBoard(server, { name: "proxied" }, { kim: 1 }, adminKey);
  const proxyUrl = await listen(t, proxyUnder("/games/scores"));
  const page = await openPage(t, browser, `${proxyUrl}/games/scores/playground`);
  await paste(page, "Query Editor", operationsOn("proxied"));

  await run(page, "Count");
  await expectResult(page, '"totalCount": 1');
  await run(page, "Moves");
  await expectResult(page, '"SYNC"');
  assert.equal(await page.locator("body").evaluate((body) => getComputedStyle(body).margin), "0px");
});

test("a subscription with a wrong key is refused at once, in words", async (t) => {
  const page = await openPage(t, browser, playgroundUrl);
  await paste(page, "Query Editor", operationsOn("any"));
  await pasteHeaders(page, JSON.stringify({ Authorization: "Bearer wrong" }));
  let sockets = 0;
  page.on("websocket", () => sockets++);
  await run(page, "Moves");

  await expectResult(page, "The server closed the socket: ");
  assert.equal(sockets, 1);
});

test("it says so when its script does not load", async (t) => {
  const page = await openPage(t, browser, playgroundUrl);
  const notice = page.getByText("The playground's script has not loaded");
  await notice.waitFor({ state: "detached" });

  await page.route("**/main.js", (route) => route.abort());
  await page.reload();

  assert.ok(await notice.isVisible());
});

test("the README's operations can be pasted together, and each runs on the demo", async (t) => {
  const readme = await readFile(new URL("../README.md", import.meta.url), "utf8");
  const operations = [...readme.matchAll(/^```graphql\r?\n(.*?)^```/gms)].map(([, operation]) => operation);
  assert.equal(operations.length, 2);
  const demo = await startServer("--demo");
  t.after(() => demo.stop());
  const page = await openPage(t, browser, `${demo.url}/playground`);
  await paste(page, "Query Editor", operations.join("\n"));

  await run(page, "TopThree");
  await expectResult(page, '"rank": 3');
  await run(page, "SubmitScore");
  await expectResult(page, '"score": 5700');
  await run(page, "EveryMove");
  await expectResult(page, '"rankChanged": {');
});
