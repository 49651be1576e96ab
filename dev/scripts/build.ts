// Rebuilds what is committed but generated: the bundle, the module in pkg-js/wasm and the settings' JSON Schema.
// `--quick` makes a slower module in seconds, and skips the schema and the stamp, so the tests will not accept its result for a commit.
import { copyFileSync, mkdirSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { BUNDLE, bundleOf } from "./bundle.ts";
import { COMPILED, compile, compileQuickly } from "./compile.ts";
import { run } from "./run.ts";
import { STAMP_FILE, stampOf } from "./stamp.ts";
import { ensureToolchain } from "./toolchain.ts";

const MODULE = "pkg-js/wasm/toolflow_bg.wasm";
// The bindings free collected objects from a callback. In an instance that has trapped, that can trap again,
// with nobody to catch it, and end Pi.
const QUIET_FINALIZERS = `class FinalizationRegistry extends globalThis.FinalizationRegistry {
    constructor(free) { super((pointer) => { try { free(pointer); } catch {} }); }
}
`;

const isQuick = process.argv.includes("--quick");
writeFileSync(BUNDLE, bundleOf("."));
ensureToolchain();
if (isQuick) compileQuickly();
else compile();
mkdirSync("pkg-js/wasm", { recursive: true });
writeFileSync("pkg-js/wasm/toolflow.cjs", QUIET_FINALIZERS + readFileSync(`${COMPILED}/toolflow.js`, "utf8"));
copyFileSync(`${COMPILED}/toolflow.d.ts`, "pkg-js/wasm/toolflow.d.cts");
copyFileSync(`${COMPILED}/toolflow_bg.wasm`, MODULE);

if (!isQuick) {
  run("wasm-opt", [
    "-O2",
    "--zero-filled-memory",
    "--reorder-functions",
    "--strip-debug",
    "--strip-producers",
    MODULE,
    "-o",
    MODULE,
  ]);
  run("cargo", ["run", "-q", "--example", "schema"], { stdio: ["ignore", openSync("settings.schema.json", "w"), 2] });
  writeFileSync(STAMP_FILE, stampOf("."));
}
