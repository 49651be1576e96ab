import { compile } from "./compile.ts";
import { run } from "./run.ts";
import { ensureSearchTools, ensureToolchain } from "./toolchain.ts";

ensureToolchain();
ensureSearchTools();
run("cargo", ["fmt", "--check"]);
run("biome", ["ci", "--error-on-warnings"]);
run("tsc", []);
run("cargo", ["clippy", "--locked", "--all-targets", "--", "-D", "warnings"]);
run("cargo", ["test", "--locked"]);
// This only proves that the sources build. The tests below load the committed module, which is what users get.
compile();
run("node", ["--test", "--test-reporter=spec", "--test-timeout=300000", "wasm-tests/**/*.test.js"]);
