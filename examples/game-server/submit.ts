// Submits a score so that it counts exactly once, whatever is lost on the way.
import { call, type Tiebreak } from "./tiebreak.js";

export interface Score {
  leaderboard: string;
  playerId: string;
  score: number | string;
  /** Names the event that earned the score, such as a match. It is the same on every try. */
  idempotencyKey: string;
}

export interface Submission {
  entry: { rank: number; scoreText: string };
  replayed: boolean;
}

const mutation = `mutation ($input: SubmitScoreInput!) {
  submitScore(input: $input) { entry { rank scoreText } replayed }
}`;

/** Any error but a Refusal leaves the outcome unknown: send the same score again later, within 24 hours. */
export async function submitScore(tiebreak: Tiebreak, score: Score): Promise<Submission> {
  return (await call<{ submitScore: Submission }>(tiebreak, mutation, { input: score })).submitScore;
}
