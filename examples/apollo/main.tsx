import { ApolloProvider } from "@apollo/client/react";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { createTiebreakClient } from "./client.js";
import { Country } from "./Country.js";
import { League } from "./League.js";
import { ScoreForm } from "./ScoreForm.js";
import { World } from "./World.js";

const params = new URLSearchParams(location.search);
const board = params.get("board") ?? "arcade";
const playerId = params.get("player") ?? "you";
// An open server needs no token. In a real game, fetch the player's from your own server here.
const client = createTiebreakClient(params.get("api") ?? "http://127.0.0.1:8080/graphql", async () => null);

createRoot(document.getElementById("root")!).render(
  <StrictMode>
    <ApolloProvider client={client}>
      <h1>{board}</h1>
      <ScoreForm board={board} playerId={playerId} />
      <div className="panels">
        <World board={board} playerId={playerId} />
        <Country board={board} playerId={playerId} />
        <League board={`${board}-league`} playerId={playerId} />
      </div>
    </ApolloProvider>
  </StrictMode>,
);
