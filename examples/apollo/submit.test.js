import assert from "node:assert/strict";
import { after, test } from "node:test";
import { adminKey } from "../../e2e/support/boards.js";
import { expectTexts, press } from "../../e2e/support/browser.js";
import { startServer } from "../../e2e/support/processes.js";
import { createGame, expectRows, openApp, submitInPage } from "./testing.js";

const server = await startServer();
after(server.stop);

const isSubmission = (request) => request.postDataJSON()?.operationName === "SubmitScore";

test("a double click counts once, however slow, and two equal scores count twice", async (t) => {
  await createGame(server, "clicks");
  const page = await openApp(t, server, { board: "clicks" });
  const button = page.getByRole("button", { name: "Submit" });

  await page.getByLabel("Score").fill("7");
  await button.dblclick();
  await expectTexts(page, "output", ["That put you at #1 with 7."]);
  // A second click that comes after the answer.
  await button.click({ force: true });

  await submitInPage(page, "7");
  await expectTexts(page, "output", ["That put you at #1 with 14."]);
  await submitInPage(page, "100");
  await expectRows(page, "World", [[1, "you", 114]]);
});

for (const [loss, loseAnswer] of Object.entries({
  cut: (route) => route.abort(),
  silent: (route, page) => page.clock.fastForward(10_000),
})) {
  test(`a retry after a ${loss} connection lost the answer counts once`, async (t) => {
    await createGame(server, loss);
    const page = await openApp(t, server, { board: loss }, (page) => page.clock.install());
    const keys = [];
    await page.route(server.graphqlUrl, async (route, request) => {
      if (!isSubmission(request)) return route.continue();
      if (keys.push(request.postDataJSON().variables.input.idempotencyKey) > 1) return route.continue();
      await route.fetch();
      await loseAnswer(route, page);
    });

    await submitInPage(page, "7");
    await page.locator("form").getByText("Submit again, and it counts once").waitFor();
    await expectRows(page, "World", [[1, "you", 7]]);
    await press(page, "Submit");

    await expectTexts(page, "form :is(output, [role=alert])", ["That put you at #1 with 7."]);
    assert.deepEqual(keys, [keys[0], keys[0]]);
  });
}

test("a refusal is shown in the server's words, until a score is accepted", async (t) => {
  await createGame(server, "strict");
  const page = await openApp(t, server, { board: "strict" });

  for (const score of ["1.5", "many"]) {
    const answer = page.waitForResponse((response) => isSubmission(response.request()));
    await submitInPage(page, score);
    const { errors } = await (await answer).json();
    await expectTexts(page, "form [role=alert]", [errors[0].message]);
  }

  await submitInPage(page, "2");
  await expectTexts(page, "form :is(output, [role=alert])", ["That put you at #1 with 2."]);
});

test("a bad token is refused in the server's words, with no advice to submit again", async (t) => {
  const guarded = await startServer("--admin-key", adminKey, "--allowed-origins", "http://127.0.0.1:*");
  t.after(guarded.stop);
  const refusal = await guarded.graphql("{ __typename }", {}, "bad").catch((error) => error);
  const page = await openApp(t, guarded, {}, (page) => page.setExtraHTTPHeaders({ authorization: "Bearer bad" }));

  await submitInPage(page, "1");

  await expectTexts(page, "form [role=alert]", [refusal.message]);
});
