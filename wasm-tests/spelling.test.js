// The host's half of Windows and macOS paths. The engine's half is in tests/guard/platforms.rs.
import assert from "node:assert/strict";
import { win32 } from "node:path";
import { test } from "node:test";
import { spellingOn } from "../pkg-js/core/spelling.ts";

test("a Windows path goes to the engine and comes back as the same file", () => {
  const { toEngine, toNative } = spellingOn("win32");
  const fileOf = (path) => win32.toNamespacedPath(path).toLowerCase();
  for (const [native, engine] of [
    ["C:\\Users\\Me\\.env", "/c/Users/Me/.env"],
    ["d:/app", "/d/app"],
    ["C:\\", "/c/"],
    ["\\\\?\\C:\\app", "/c/app"],
    ["\\\\nas\\work\\app", "/unc/nas/work/app"],
    ["\\\\wsl$\\Ubuntu\\home\\me", "/unc/wsl$/Ubuntu/home/me"],
    ["\\\\?\\UNC\\nas\\work\\app", "/unc/nas/work/app"],
  ]) {
    assert.deepEqual([toEngine(native), fileOf(toNative(engine))], [engine, fileOf(native)]);
  }
  assert.equal(toEngine("..\\shared\\.env"), "../shared/.env");
});

test("only a Mac's accents are composed, and only Windows' backslashes part names", () => {
  const spelt = ["darwin", "linux", "win32"].map((platform) => spellingOn(platform).toEngine("cafe\u0301\\x"));
  assert.deepEqual(spelt, ["caf\u00e9\\x", "cafe\u0301\\x", "cafe\u0301/x"]);
});
