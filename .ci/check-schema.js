// Fails if the GraphQL schema could break a client of the last release. Additions and descriptions are free.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { buildSchema, findBreakingChanges } from "graphql";

const root = join(import.meta.dirname, "..");

function schemaOf(tree) {
  const dir = join(tree, "graph/schema");
  const files = readdirSync(dir).filter((name) => name.endsWith(".graphqls"));
  return buildSchema(files.map((name) => readFileSync(join(dir, name), "utf8")).join("\n"));
}

/** Maps each argument and input field to its default, as JSON. */
function defaultsOf(schema) {
  const defaults = new Map();
  const add = (path, input) => defaults.set(path, JSON.stringify(input.defaultValue) ?? "none");
  for (const type of Object.values(schema.getTypeMap())) {
    for (const field of Object.values(type.getFields?.() ?? {})) {
      if (!field.args) add(`${type.name}.${field.name}`, field);
      for (const argument of field.args ?? []) add(`${type.name}.${field.name}(${argument.name}:)`, argument);
    }
  }
  return defaults;
}

// graphql-js does not compare the defaults of input fields, and counts no default as breaking.
function changedDefaults(released, current) {
  const now = defaultsOf(current);
  return [...defaultsOf(released)]
    .filter(([path, was]) => now.has(path) && now.get(path) !== was)
    .map(([path, was]) => `${path} changed its default from ${was} to ${now.get(path)}.`);
}

const releasedTree = execFileSync("go", ["run", "./internal/released/source"], { cwd: root, encoding: "utf8" }).trim();
const [released, current] = [releasedTree, root].map(schemaOf);
const breaks = [
  ...findBreakingChanges(released, current).map((change) => change.description),
  ...changedDefaults(released, current),
];
if (breaks.length > 0) {
  console.error(["The schema breaks the last release's:", ...breaks].join("\n- "));
  process.exitCode = 1;
}
