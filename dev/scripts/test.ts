// `npm test` checks everything. `npm run test:quick [-- name]` leaves out the slow tests, or runs those of one name.
import { globSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { compile } from "./compile.ts";
import { run } from "./run.ts";
import { isCurrent } from "./stamp.ts";
import { ensureSearchTools, ensureToolchain } from "./toolchain.ts";

const FILES = globSync("wasm-tests/*.test.js");
/** One file for each part that every call passes. */
const QUICK_FILES = ["layout", "digest", "guard-before", "read-cache", "stored"].map(
  (it) => `wasm-tests/${it}.test.js`,
);

const build = (...flags: string[]) => run("node", ["dev/scripts/build.ts", ...flags]);
const testInPi = (...args: string[]) =>
  run("node", ["--test", "--test-reporter=spec", "--test-timeout=300000", "--test-concurrency=2", ...args]);

function lint(): void {
  run("cargo", ["fmt", "--check"]);
  run("biome", ["ci", "--error-on-warnings"]);
  run("tsc", []);
}

function testAll(): void {
  // CI must test what is committed, since that is what users get. Its one build shows that the sources still compile.
  if (process.env.CI && !isCurrent(".")) throw new Error("The module or bundle is out of date: run `npm run build`.");
  if (process.env.CI) compile();
  else if (!isCurrent(".")) build();
  lint();
  run("cargo", ["clippy", "--locked", "--all-targets", "--", "-D", "warnings"]);
  run("cargo", ["test", "--locked"]);
  testInPi(...FILES);
}

/** `name` is a file's in wasm-tests/, or part of a test's. */
function testNamed(name: string): void {
  const holds = (file: string) => readFileSync(file, "utf8").includes(name);
  const [whole, holding] = [FILES.filter((file) => basename(file, ".test.js") === name), FILES.filter(holds)];
  if (whole.length > 0) testInPi(...whole);
  else if (globSync("tests/**/*.rs").some((file) => readFileSync(file, "utf8").includes(`fn ${name}`))) {
    run("cargo", ["test", "-q", "--tests", name]);
  } else if (holding.length > 0) testInPi(`--test-name-pattern=${name.replace(/\W/g, "\\$&")}`, ...holding);
  else throw new Error(`No test or test file is named ${name}.`);
}

function testQuickly(name: string): void {
  if (!isCurrent(".")) build("--quick");
  if (name) testNamed(name);
  else {
    lint();
    run("cargo", ["test", "-q", "--tests"]);
    testInPi(...QUICK_FILES);
  }
}

ensureToolchain();
ensureSearchTools();
const [flag, ...words] = process.argv.slice(2);
if (flag === "--quick") testQuickly(words.join(" "));
else testAll();
