import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { PACKAGE } from "../dev/testkit/pi.ts";

function demo(...args) {
  // Node's test runner runs no files when it finds itself inside another.
  const env = { ...process.env, NODE_TEST_CONTEXT: undefined, FORCE_COLOR: undefined };
  const output = execFileSync(process.execPath, ["dev/demo/run.ts", ...args], { cwd: PACKAGE, env, encoding: "utf8" });
  const parts = /== Without.*?([\d,]+) tokens ==\n(.*)\n\n== With .*?([\d,]+) tokens ==\n(.*?)\n\n[^\n]*fewer/s.exec(
    output,
  );
  assert.ok(parts, output);
  const [plainTokens, digestTokens] = [parts[1], parts[3]].map((count) => Number(count.replaceAll(",", "")));
  return { output, plain: parts[2], digest: parts[4], plainTokens, digestTokens };
}

test("the demo shows a real failure both ways, and counts what it shows", () => {
  const { plain, digest, plainTokens, digestTokens } = demo("--full");
  for (const sent of [plain, digest]) assert.match(sent, /delivers an order of exactly \$50\.00 for free/);
  assert.match(digest, /\.pi\/toolflow\/runs\/\w+-1\.log/);
  assert.equal(plainTokens, countTokens(plain));
  assert.equal(digestTokens, countTokens(digest));
  assert.ok(digestTokens < plainTokens);
});

test("the demo says where it abridges, and goes on to a shed and an undo", () => {
  const { output, plain, plainTokens } = demo();
  assert.match(plain, /The demo hides \d+ lines/);
  assert.ok(plainTokens > 5 * countTokens(plain));
  const [shed, whole] = /holds ([\d,]+) tokens.* sends ([\d,]+)/
    .exec(output)
    .slice(1)
    .map((it) => it.replace(",", ""));
  assert.ok(Number(shed) < Number(whole));
  assert.match(output, /after the call ==\n\(clean\).*after \/undo:\n M src\/cart\.js\n\?\? notes\.md\n$/s);
});
