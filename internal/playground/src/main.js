// Puts GraphiQL on the page.
import { GraphiQL } from "graphiql";
import { createElement } from "react";
import { createRoot } from "react-dom/client";
import { fetcher } from "./fetcher.js";
import { clearSavedState, memoryStorage } from "./storage.js";
import "graphiql/style.css";
import "./page.css";

clearSavedState();

const element = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

createRoot(element("graphiql")).render(
  createElement(GraphiQL, {
    fetcher,
    defaultQuery: `${element("examples").textContent.trim()}\n`,
    storage: memoryStorage,
    // Hides the setting that offers to save headers.
    shouldPersistHeaders: false,
  }),
);
