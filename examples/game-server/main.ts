import type { AddressInfo } from "node:net";
import { createGame } from "./game.js";
import { openLedger } from "./ledger.js";
import { payWeek } from "./payout.js";
import { createReceiver, type Receiver } from "./webhook.js";

const { TIEBREAK_SERVER_KEY: serverKey, TIEBREAK_JWT_SECRET: jwtSecret } = process.env;
if (!serverKey || !jwtSecret) {
  console.error("Set TIEBREAK_SERVER_KEY and TIEBREAK_JWT_SECRET to the values that Tiebreak was started with.");
  process.exit(1);
}
const tiebreak = { url: `${process.env.TIEBREAK_URL ?? "http://127.0.0.1:8080"}/graphql`, serverKey };

let receive: Receiver | undefined;
if (process.env.TIEBREAK_WEBHOOK_SECRET) {
  const ledger = openLedger(process.env.LEDGER_FILE ?? "ledger.jsonl");
  receive = createReceiver(process.env.TIEBREAK_WEBHOOK_SECRET, "dice-weekly", (week) =>
    payWeek(tiebreak, ledger, week),
  );
}

const game = createGame(tiebreak, jwtSecret, receive).listen(Number(process.env.PORT ?? 3000), "127.0.0.1", () =>
  console.log(`http://127.0.0.1:${(game.address() as AddressInfo).port}`),
);
