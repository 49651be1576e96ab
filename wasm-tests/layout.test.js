// Holds the directions of imports that docs/architecture.md describes.
import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { test } from "node:test";

const ROOT = join(import.meta.dirname, "..");
const sourcesOf = (pattern) =>
  globSync(pattern, { cwd: ROOT }).map((path) => [path.replaceAll("\\", "/"), readFileSync(join(ROOT, path), "utf8")]);
const TYPESCRIPT = sourcesOf("pkg-js/**/*.ts");
const RUST = sourcesOf("src/**/*.rs");
const holding = (sources, pattern) => sources.filter(([, text]) => pattern.test(text)).map(([path]) => path);

/** Types and late imports count too. */
const IMPORTS = TYPESCRIPT.flatMap(([path, text]) =>
  [...text.matchAll(/(?:\bfrom |\bimport\(|^import )"([^"]+)"/gm)].map(([, target]) => [path, target]),
);

/** Each layer imports from itself and from these. */
const LAYERS = {
  bundle: [],
  "index.ts": ["features", "core"],
  features: ["core", "ui", "pi", "engine.ts"],
  core: ["ui", "pi", "engine.ts"],
  ui: ["pi", "engine.ts"],
  pi: ["engine.ts"],
  "engine.ts": ["wasm"],
};

test("TypeScript imports run one way, and no feature imports another", () => {
  const { peerDependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  assert.ok(IMPORTS.length > 300);
  const isAllowed = ([path, target]) => {
    if (!target.startsWith(".")) return target.startsWith("node:") || target in peerDependencies;
    const [, layer, feature] = path.split("/");
    const [root, toLayer, toFeature] = posix.join(path, "..", target).split("/");
    if (root !== "pkg-js") return false;
    return layer === toLayer ? layer !== "features" || feature === toFeature : LAYERS[layer].includes(toLayer);
  };
  assert.deepEqual(
    IMPORTS.filter((it) => !isAllowed(it)),
    [],
  );
});

test("no file imports itself by way of others", () => {
  const edges = Map.groupBy(
    IMPORTS.filter(([, target]) => target.startsWith(".")),
    ([path]) => path,
  );
  const [circles, visited] = [[], new Set()];
  function visit(path, trail) {
    if (trail.includes(path)) circles.push([...trail.slice(trail.indexOf(path)), path].join(" > "));
    if (visited.has(path)) return;
    visited.add(path);
    for (const [, target] of edges.get(path) ?? []) visit(posix.join(path, "..", target), [...trail, path]);
  }
  for (const path of edges.keys()) visit(path, []);
  assert.deepEqual(circles, []);
});

test("every call passes one pair of handlers", () => {
  assert.deepEqual(holding(TYPESCRIPT, /\.on\(\s*"tool_(call|result)"/), ["pkg-js/core/pipeline.ts"]);
});

test("only the loadout changes the active tools", () => {
  assert.deepEqual(holding(TYPESCRIPT, /\.setActiveTools\(/), ["pkg-js/core/loadout.ts"]);
});

/** What any module may use. */
const SHARED = ["context", "report", "shell", "spelling", "store", "tokens", "tool_names"];
const ALSO = {
  changes: ["policy", "secrets"],
  workflow: ["policy"],
  config: ["dehydrate", "display", "policy", "routing", "secrets", "workflow"],
  doctor: ["config", "display", "routing"],
  inspect: ["dehydrate", "ledger"],
  routing: ["context"],
  ledger: ["dehydrate"],
  secrets: ["policy"],
};

test("the engine's modules use only what lies below them", () => {
  const uses = RUST.flatMap(([path, text]) => {
    const [module] = /\w+/.exec(path.slice("src/".length));
    if (module === "wasm") return [];
    return [...text.matchAll(/\bcrate::(\w+|\{)/g)].map(([, used]) => [module, used]);
  });
  assert.ok(uses.length > 10);
  assert.deepEqual(
    uses.filter(([module, used]) => ![module, ...SHARED, ...(ALSO[module] ?? [])].includes(used)),
    [],
  );
});

test("the engine has no I/O and no clock, and only its boundary exports to JavaScript", () => {
  assert.deepEqual(holding(RUST, /\bstd::(fs|net|process|env|time|thread)\b|\bjs_sys::Date\b/), []);
  const exporters = holding(RUST, /#\[wasm_bindgen\b/);
  assert.deepEqual(new Set(exporters.map((path) => posix.dirname(path))), new Set(["src/wasm"]));
});
