import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import reactHooks from "eslint-plugin-react-hooks";
import globals from "globals";
import tseslint from "typescript-eslint";

const dashboard = "internal/dashboard/static/**";
const playground = "internal/playground/src/**";
const markupSinks = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default defineConfig(
  globalIgnores(["examples/apollo/generated.ts", "internal/playground/dist"]),
  js.configs.recommended,
  { files: ["**/*.{ts,tsx}"], extends: [tseslint.configs.recommended] },
  { files: ["examples/apollo/*.{ts,tsx}"], extends: [reactHooks.configs.flat.recommended] },
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  { ignores: [dashboard, playground], languageOptions: { globals: globals.node } },
  // Browser tests hand functions to the page.
  { files: [dashboard, playground, "e2e/**"], languageOptions: { globals: globals.browser } },
  {
    files: [dashboard],
    rules: {
      "no-restricted-properties": [
        "error",
        ...markupSinks.map((property) => ({ property, message: "Names and metadata must stay text." })),
      ],
    },
  },
);
