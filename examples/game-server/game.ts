// A dice game. The server rolls, so a player cannot choose a score; they only get a token to read the board with.
import { randomInt, randomUUID } from "node:crypto";
import { createServer, type IncomingMessage, type Server } from "node:http";
import { errors, jwtVerify, SignJWT } from "jose";
import { WebhookVerificationError } from "standardwebhooks";
import { submitScore } from "./submit.js";
import { Refusal, type Tiebreak } from "./tiebreak.js";
import type { Receiver } from "./webhook.js";

export function createGame(tiebreak: Tiebreak, jwtSecret: string, receive?: Receiver): Server {
  const secret = new TextEncoder().encode(jwtSecret);

  // Everyone is a guest here. A real game takes the id from its own login.
  async function join() {
    const playerId = `guest-${randomUUID()}`;
    const claims = new SignJWT().setProtectedHeader({ alg: "HS256" }).setSubject(playerId).setExpirationTime("1h");
    return { playerId, token: await claims.sign(secret) };
  }

  async function roll(request: IncomingMessage) {
    const token = request.headers.authorization?.replace("Bearer ", "") ?? "";
    const { payload } = await jwtVerify<{ sub: string }>(token, secret, { requiredClaims: ["sub"] });
    const rolled = randomInt(1, 7);
    const score = { leaderboard: "dice", playerId: payload.sub, score: rolled, idempotencyKey: randomUUID() };
    const { entry } = await submitScore(tiebreak, score);
    return { rolled, total: entry.scoreText, rank: entry.rank };
  }

  return createServer(async (request, response) => {
    const reply = (status: number, body: object) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    const route = `${request.method} ${request.url}`;
    try {
      if (route === "POST /join") reply(200, await join());
      else if (route === "POST /roll") reply(200, await roll(request));
      else if (route === "POST /webhook" && receive) await receive(request).then(() => reply(200, {}));
      else reply(404, { error: "POST to /join, then to /roll with the token" });
    } catch (error) {
      const isUnverified = error instanceof errors.JOSEError || error instanceof WebhookVerificationError;
      const status = isUnverified ? 401 : error instanceof Refusal ? 409 : 503;
      reply(status, { error: (error as Error).message });
    }
  });
}
