// Stands in for your wallet service, or for a table with a unique index on the key.
import { appendFileSync, readFileSync, truncateSync } from "node:fs";

export interface Payment {
  key: string;
  playerId: string;
  coins: number;
}

export interface Ledger {
  /** Resolves once the payment is durable. A key that was paid before changes nothing. */
  pay(payment: Payment): Promise<void>;
}

/** A file with a line of JSON for each payment, for one process at a time. */
export function openLedger(path: string): Ledger {
  const stored = readFileSync(path, { flag: "a+" });
  let size = stored.lastIndexOf("\n") + 1;
  const lines = stored.toString("utf8", 0, size).split("\n").slice(0, -1);
  const paid = new Set(lines.map((line) => (JSON.parse(line) as Payment).key));

  return {
    // Nothing is awaited, so no other payment comes between the check and the write.
    async pay(payment) {
      if (paid.has(payment.key)) return;
      const line = Buffer.from(`${JSON.stringify(payment)}\n`);
      truncateSync(path, size); // A crash or a full disk may have left half a line.
      appendFileSync(path, line, { flush: true });
      size += line.length;
      paid.add(payment.key);
    },
  };
}
