// Receives Tiebreak's events, and answers period.final only when the week is paid. Until then Tiebreak keeps the event
// and sends it again for 24 hours, so a crash loses no payout. The board's later events wait behind it.
import type { IncomingMessage } from "node:http";
import { buffer } from "node:stream/consumers";
import { Webhook, WebhookVerificationError } from "standardwebhooks";
import type { Week } from "./payout.js";
import { Refusal } from "./tiebreak.js";

interface Event {
  type: string;
  data: { leaderboard: string; period: { start: string } | null };
}

/** Resolves when the request may be answered with a 2xx. */
export type Receiver = (request: IncomingMessage) => Promise<void>;

const mostBytes = 1 << 20;

export function createReceiver(secret: string, leaderboard: string, pay: (week: Week) => Promise<void>): Receiver {
  const webhook = new Webhook(secret);

  // Tiebreak hangs up after 10 s, but the payout goes on, and the next try waits for that same one.
  // Finished ones stay, or a long payout that ends between two tries would start over for ever.
  const payouts = new Map<string, Promise<void>>();
  function payOnce(start: string) {
    let payout = payouts.get(start);
    if (!payout) {
      payout = pay({ leaderboard, start }).catch((error) => {
        // No retry can pay a week that has expired, and each would hold up the board's later events.
        if (!(error instanceof Refusal && error.code === "INVALID_INPUT")) throw error;
        console.error(`The week of ${start} cannot be paid:`, error.message);
      });
      payouts.set(start, payout);
      payout.catch((error) => {
        console.error(`The week of ${start} is not fully paid yet:`, error);
        payouts.delete(start);
      });
    }
    return payout;
  }

  return async (request) => {
    const length = Number(request.headers["content-length"] ?? Infinity);
    if (length > mostBytes) throw new WebhookVerificationError("Content-Length is missing or too large");
    // The signature covers the bytes as they were sent, so nothing may parse them first.
    const { type, data } = webhook.verify(await buffer(request), request.headers as Record<string, string>) as Event;
    if (type === "period.final" && data.leaderboard === leaderboard && data.period) await payOnce(data.period.start);
  };
}
