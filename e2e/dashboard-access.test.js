// What each kind of visitor sees of the dashboard, and what is left of it after they sign out.
import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { SignJWT } from "jose";
import { adminKey, createBoard, serverKey } from "./support/boards.js";
import { complete, expectTexts, launchBrowser, openPage, press, returnToTab } from "./support/browser.js";
import { startServer } from "./support/processes.js";

const browser = await launchBrowser();
after(() => browser.close());

const names = "#rows .name";
const signIn = (page, credential) => complete(page, "Sign in", { "Key or token": credential }, "Sign in");

test("controls follow the viewer's role and prefix, also where no board is listed", async (t) => {
  const folder = await mkdtemp(join(tmpdir(), "tiebreak-keys-"));
  t.after(() => rm(folder, { recursive: true }));
  const [keysFile, secret, moderatorKey] = [join(folder, "keys"), "s".repeat(32), "m".repeat(32)];
  await writeFile(keysFile, `keys: [{ name: ana, role: moderator, prefix: eu-, key: ${moderatorKey} }]`);
  const flags = ["--admin-key", adminKey, "--server-key", serverKey, "--keys-file", keysFile, "--jwt-secret", secret];
  const server = await startServer(...flags);
  t.after(server.stop);
  const token = new SignJWT({ sub: "kim" }).setProtectedHeader({ alg: "HS256" }).setExpirationTime("1h");
  const page = await openPage(t, browser, server.url);

  await signIn(page, "wrong");
  await expectTexts(page, "dialog .failure", ["The server does not accept that key or token."]);
  await press(page, "Cancel");
  for (const [credential, viewer, controls] of [
    [serverKey, "server-1 · server key, reads only", []],
    [await token.sign(Buffer.from(secret)), "kim · player", []],
    [` ${adminKey} `, "admin-1 · admin", ["Create the first board"]],
  ]) {
    await signIn(page, credential);
    await expectTexts(page, "#viewer, h1", [viewer, "No boards yet"]);
    await expectTexts(page, "button", ["Sign out", ...controls]);
    await press(page, "Sign out");
  }

  for (const name of ["eu-cup", "us-cup"]) await createBoard(server, { name }, { kim: 1 }, adminKey);
  await page.goto(`${server.url}/?board=eu-cup&player=kim`);
  await expectTexts(page, "#player-board-list bdi", ["us-cup"]);
  await expectTexts(page, "button", ["Sign in", "Find"]);
  await signIn(page, moderatorKey);
  await expectTexts(page, "button", ["Sign out", "Find", "Correct score", "Remove", "Ban"]);
  await page.locator("#boards").getByText("us-cup").click();
  await page.locator("#rows a").click();
  await expectTexts(page, "#player-board-list bdi", ["eu-cup"]);
  await expectTexts(page, "button", ["Sign out", "Find"]);
  await expectTexts(page, "#connection, #viewer", ["Live", "ana · moderator on eu-…"]);
});

test("private rows go when the visitor signs out while the server is down, and when their key is withdrawn", async (t) => {
  const server = await startServer("--admin-key", adminKey);
  t.after(server.stop);
  await createBoard(server, { name: "vault", title: "Hidden", visibility: "PRIVATE" }, { zoe: 4321 }, adminKey);
  const page = await openPage(t, browser, `${server.url}/?board=vault`);
  await signIn(page, adminKey);
  await page.locator("#rows a").click();
  await page.reload();
  await expectTexts(page, "#player dd", ["1", "4,321", "100%"]);

  await server.halt();
  await expectTexts(page, "#connection", ["Disconnected"]);
  await press(page, "Sign out");
  assert.doesNotMatch(await page.content(), /zoe|4,?321|Hidden/);

  await server.resume();
  await returnToTab(page);
  await page.getByText("There is no board named vault").waitFor();
  await signIn(page, adminKey);
  await expectTexts(page, names, ["zoe"]);
  await server.halt();
  await server.resume("--admin-key", `another-${adminKey}`);
  await page.getByText("There is no board named vault").waitFor();
  await expectTexts(page, "button", ["Sign in"]);
  assert.doesNotMatch(await page.content(), /4,?321|Hidden/);
});
