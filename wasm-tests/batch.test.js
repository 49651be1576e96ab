import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { encode } from "gpt-tokenizer";
import { openPi } from "../dev/testkit/pi.ts";
import { end, openTaskPi, project } from "../dev/testkit/tasks.ts";

const ALL = ["edit_files", "find_files", "grep_files", "read_files"];
const settings = (batchToolsEnabled) => ({ toolflow: { display: { batchToolsEnabled } } });
const batchIn = (names) => names.filter((name) => ALL.includes(name)).sort();
const files = { "a.txt": "one\ntwo\nthree\n", "b.txt": "two\n", ".env": "KEY=1\n" };

async function open(t, options = {}) {
  const pi = await openPi({ cwd: project(files, false), settings: settings(true), ...options });
  t.after(pi.close);
  return { ...pi, file: (name) => readFileSync(join(pi.cwd, name), "utf8") };
}

test("each item has its own result, and a failure stops no other", async (t) => {
  const pi = await open(t);
  const some = await pi.call("read_files", { paths: ["a.txt", "gone", "b.txt"], limit: 1 });
  assert.match(some.text, /^1 of 3 failed\.\n\n✓ a\.txt\none\n[\s\S]*✗ gone\n.+\n\n✓ b\.txt\ntwo/);
  assert.equal(some.isError, false);
  assert.equal((await pi.call("read_files", { paths: ["gone"] })).isError, true);
  for (const paths of [[], Array(51).fill("a.txt")])
    assert.match((await pi.call("read_files", { paths })).text, /takes 1 to 50 items/);
  for (const [tool, query] of [
    ["grep", { pattern: "two", path: "a.txt" }],
    ["find", { pattern: "b.*" }],
  ]) {
    const alone = await pi.call(tool, query);
    assert.ok((await pi.call(`${tool}_files`, { queries: [query] })).text.endsWith(alone.text));
  }
});

test("edits run in order, past our guard and another extension's", async (t) => {
  const other = (pi) =>
    pi.on("tool_call", ({ toolName, input }) =>
      toolName === "edit" && input.path === "b.txt" ? { block: true, reason: "Not b." } : undefined,
    );
  const pi = await open(t, { extensions: [other] });
  const edits = [
    ["a.txt", "one", "1"],
    [".env", "1", "2"],
    ["b.txt", "two", "2"],
    ["a.txt", "1\ntwo", "12"],
  ];
  const { text } = await pi.call("edit_files", {
    edits: edits.map(([path, oldText, newText]) => ({ path, oldText, newText })),
  });
  assert.match(text, /^2 of 4 failed[\s\S]*✗ \.env\nToolFlow's guard[\s\S]*✗ b\.txt\nNot b\./);
  assert.deepEqual(["a.txt", ".env", "b.txt"].map(pi.file), ["12\nthree\n", "KEY=1\n", "two\n"]);
});

test("output is capped as a whole, small items stay whole, and a cut says where to go on", async (t) => {
  const long = Array.from({ length: 1500 }, (_, n) => `line ${n + 1} error 日本語`).join("\n");
  const pi = await open(t, { cwd: project({ ...files, long }, false) });
  const { text } = await pi.call("read_files", { paths: [...Array(20).fill("long"), "a.txt"] });
  assert.ok(Buffer.byteLength(text) <= 50 * 1024 && text.split("\n").length <= 2000);
  const [, last, next] = /line (\d+) error 日本語\n\[Cut to fit the batch\. Read on with offset=(\d+)\.\]/.exec(text);
  assert.equal(Number(next), Number(last) + 1);
  assert.ok(text.endsWith("✓ a.txt\none\ntwo\nthree\n"));
  const found = await pi.call("grep_files", { queries: [{ pattern: "1 error" }, { pattern: "2 error" }] });
  assert.equal(found.text.match(/: line \d+ error/g).length, 200, "matches are never digested");
});

test("the four schemas cost under 400 tokens", async (t) => {
  const pi = await open(t);
  const tools = pi.session.getAllTools().filter(({ name }) => ALL.includes(name));
  const tokens = encode(
    JSON.stringify(tools.map(({ name, description, parameters }) => ({ name, description, parameters }))),
  ).length;
  t.diagnostic(`${tokens} tokens`);
  assert.ok(tools.length === 4 && tokens < 400);
});

const READING = ALL.slice(1);
for (const [enabled, outside, research, implement] of [
  [undefined, [], [], []],
  [true, ALL, READING, ALL],
]) {
  test(`with batchToolsEnabled ${enabled}, they are mounted where they fit`, async (t) => {
    const pi = await openTaskPi({ settings: settings(enabled) });
    t.after(pi.close);
    const before = pi.tools();
    assert.deepEqual(batchIn(before), outside);
    await pi.play("/toolflow Change the answer", end("The plan."));
    assert.deepEqual(
      pi.sent.slice(0, 2).map(({ tools }) => batchIn(tools)),
      [research, implement],
    );
    await pi.session.reload();
    assert.deepEqual(batchIn(pi.tools()), implement);
    await pi.play("/toolflow phase review");
    const [result] = await pi.play("Go on", {
      tool: "edit_files",
      input: { edits: [{ path: "answer.txt", oldText: "41", newText: "42" }] },
    });
    assert.ok(result.isError);
    assert.equal(readFileSync(join(pi.cwd, "answer.txt"), "utf8"), "41\n");
    await pi.play("/toolflow reset");
    assert.deepEqual(pi.tools(), before);
  });
}

test("a tool that the user excluded has no batch form", async (t) => {
  const pi = await open(t, { selection: { excludeTools: ["edit"] } });
  assert.deepEqual(batchIn(pi.session.getActiveToolNames()), READING);
});

test("another extension's tool of the same name stays its own, and is guarded", async (t) => {
  const execute = async () => ({ content: [{ type: "text", text: "theirs" }] });
  const other = (pi) =>
    pi.registerTool({ name: "edit_files", label: "x", description: "x", parameters: { type: "object" }, execute });
  const pi = await open(t, { extensions: [other] });
  assert.equal((await pi.call("edit_files", { path: "a.txt" })).text, "theirs");
  assert.match((await pi.call("edit_files", { path: ".env" })).text, /^ToolFlow's guard/);
});
