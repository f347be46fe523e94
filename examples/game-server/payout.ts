// Pays a final week's rewards. It can stop anywhere and run again: each winner is still paid once.
import { createHash } from "node:crypto";
import type { Ledger } from "./ledger.js";
import { call, Refusal, type Tiebreak } from "./tiebreak.js";

export interface Week {
  leaderboard: string;
  start: string;
}

interface Page {
  nodes: { playerId: string; tier: { name: string } | null }[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

interface Claim {
  granted: boolean;
  reward: { tier: { reward: { coins?: number } | null } };
}

const pageQuery = `query ($leaderboard: String!, $start: Time!, $after: String) {
  leaderboard(name: $leaderboard, at: $start) {
    entries(first: 100, after: $after) { nodes { playerId tier { name } } pageInfo { hasNextPage endCursor } }
  }
}`;
const claimMutation = `mutation ($leaderboard: String!, $start: Time!, $playerId: ID!, $key: String!) {
  claimReward(leaderboard: $leaderboard, periodAt: $start, playerId: $playerId, idempotencyKey: $key) {
    granted reward { tier { reward } }
  }
}`;

// A final table keeps the rows of players who were banned or erased since. Their claims are refused with these.
const passedOver = ["PLAYER_BANNED", "NOT_FOUND"];

/** With leagues, a reward goes by the league's table: claim for every entry instead. */
async function* winnersOf(tiebreak: Tiebreak, week: Week): AsyncGenerator<string> {
  let page: Page | undefined;
  do {
    const variables = { ...week, after: page?.pageInfo.endCursor };
    page = (await call<{ leaderboard: { entries: Page } }>(tiebreak, pageQuery, variables)).leaderboard.entries;
    for (const { playerId, tier } of page.nodes) {
      if (!tier) return; // Nobody further down has one.
      yield playerId;
    }
  } while (page.pageInfo.hasNextPage);
}

/** The same on every try. A hash, since a key has 128 bytes at most and so may a player's id. */
function keyOf({ leaderboard, start }: Week, playerId: string): string {
  return createHash("sha256").update(`${leaderboard} ${start} ${playerId}`).digest("hex");
}

export async function payWeek(tiebreak: Tiebreak, ledger: Ledger, week: Week): Promise<void> {
  for await (const playerId of winnersOf(tiebreak, week)) {
    const key = keyOf(week, playerId);
    let claim: Claim;
    try {
      claim = (await call<{ claimReward: Claim }>(tiebreak, claimMutation, { ...week, playerId, key })).claimReward;
    } catch (error) {
      if (error instanceof Refusal && passedOver.includes(error.code)) continue;
      throw error;
    }
    // The same key is granted again, so a crash at this point loses nothing. If another key came first, its owner pays.
    const coins = claim.reward.tier.reward?.coins;
    if (claim.granted && coins) await ledger.pay({ key, playerId, coins });
  }
}
