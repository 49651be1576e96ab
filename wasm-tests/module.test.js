import assert from "node:assert/strict";
import { appendFileSync, cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { stampOf } from "../dev/scripts/stamp.ts";
import { buildLog, FAILURE } from "../dev/testkit/logs.ts";
import { PACKAGE, scratchFolder } from "../dev/testkit/pi.ts";
import { createEngine } from "../pkg-js/engine.ts";

test("the stamp changes with a source", () => {
  const copy = scratchFolder();
  for (const path of ["Cargo.toml", "Cargo.lock", "src", "pkg-js/wasm"]) {
    cpSync(join(PACKAGE, path), join(copy, path), { recursive: true });
  }
  assert.equal(stampOf(copy), stampOf(PACKAGE));
  appendFileSync(join(copy, "src/dehydrate/read/cues.txt"), "\n");
  assert.notEqual(stampOf(copy), stampOf(PACKAGE));
});

test("no two of the engine's types share a name, since TypeScript would merge them", () => {
  const names = readFileSync(join(PACKAGE, "pkg-js/wasm/toolflow.d.cts"), "utf8").match(/(?<=^export \w+ )[A-Z]\w+/gm);
  // The engine's queries add their typed overloads to its class in that way.
  const types = names.filter((name) => name !== "Engine");
  assert.deepEqual(types, [...new Set(types)]);
});

test("the module holds no path of the machine that built it", () => {
  const text = readFileSync(join(PACKAGE, "pkg-js/wasm/toolflow_bg.wasm"), "latin1");
  assert.equal(/\/(?:root|home|Users)\/[\w./-]+\.rs/.exec(text)?.[0], undefined);
});

test("a 1 GB log streams through in under 64 MB", () => {
  const engine = createEngine(undefined);
  const call = {
    tool: "bash",
    isShell: true,
    input: "make",
    failed: true,
    status: "",
    interrupted: false,
    truncated: true,
  };
  const [first, rest] = [buildLog("unit", 8000), buildLog("unit", 8000, { 5: "ERROR again" })].map((log) =>
    Buffer.from(log),
  );
  const before = process.memoryUsage.rss();
  const digester = engine.digester(call);
  digester.feed(first);
  for (let bytes = 0; bytes < 1e9; bytes += rest.length) digester.feed(rest);
  const { digest } = digester.finish({ archive: "full.log" }, rest);
  assert.ok(digest.text.includes(FAILURE) && digest.saving.logBytes > 1e9);
  assert.ok(process.memoryUsage.rss() - before < 64e6);
});

test("no nesting of a command exhausts the module's stack", () => {
  const engine = createEngine(undefined);
  const openers = [
    "$(",
    "(",
    "{ ",
    "if a; then ",
    "while a; do ",
    "! ",
    "time ",
    "a | ",
    "a && ",
    "`",
    '"$(',
    "${a:-",
    "$((",
    "[[ ! ",
    "f() ",
    "coproc ",
  ];
  for (const opener of openers) {
    for (const depth of [60, 900, 20_000]) {
      const call = {
        tool: "bash",
        isShell: true,
        input: `${opener.repeat(depth)}make`,
        failed: true,
        status: "",
        interrupted: false,
        truncated: false,
      };
      assert.ok(engine.digester(call), `${opener} ${depth}`);
    }
  }
});
