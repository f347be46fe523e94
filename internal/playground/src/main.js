// Puts GraphiQL on the page.
import { createGraphiQLFetcher } from "@graphiql/toolkit";
import { GraphiQL } from "graphiql";
import { createElement } from "react";
import { createRoot } from "react-dom/client";
import { clearSavedState, memoryStorage } from "./storage.js";
import "graphiql/style.css";
import "./page.css";

clearSavedState();

const element = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const url = new URL("graphql", location.href).href;

createRoot(element("graphiql")).render(
  createElement(GraphiQL, {
    // The fetcher sends the headers editor's content in each websocket's connection_init.
    fetcher: createGraphiQLFetcher({
      url,
      subscriptionUrl: url.replace(/^http/, "ws"),
      enableIncrementalDelivery: false,
    }),
    defaultQuery: `${element("examples").textContent.trim()}\n`,
    storage: memoryStorage,
    // Hides the setting that offers to save headers.
    shouldPersistHeaders: false,
  }),
);
