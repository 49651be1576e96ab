import assert from "node:assert/strict";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fauxAssistantMessage, fauxToolCall } from "@earendil-works/pi-ai";
import { SessionManager } from "@earendil-works/pi-coding-agent";
import { bash, end, project, put, read } from "../dev/testkit/tasks.ts";
import { numbered, open } from "./support/inspect.js";

const A = numbered("a", 200);
const POINTER = /^\[Unchanged: lines 1-200 of \S*a\.ts [^\n]*read again\.\]$/;
const start = (t, options) => open(t, { cwd: project({ "a.ts": A, "b.ts": A, "tiny.txt": "one\n" }), ...options });
const textOf = async (pi, path, more) => (await pi.call("read", { path, ...more })).text;
const copiesIn = (messages) => JSON.stringify(messages.map(({ content }) => content)).split("a200 =").length - 1;

test("a repeat is one line under any spelling of the path, and asking again gives the text", async (t) => {
  const pi = await start(t);
  assert.equal(await textOf(pi, "a.ts"), A);
  assert.match(await textOf(pi, "./a.ts"), POINTER);
  assert.equal(copiesIn(pi.requests.at(-1)), 1);
  assert.equal(await textOf(pi, "a.ts"), A);
  assert.match(await textOf(pi, join(pi.cwd, "a.ts")), POINTER);
});

test("another file, other lines, a short text and a switched-off cache give the text", async (t) => {
  const pi = await start(t);
  await textOf(pi, "a.ts");
  assert.equal(await textOf(pi, "b.ts"), A);
  assert.match(await textOf(pi, "a.ts", { offset: 20, limit: 50 }), /^export const a20 /);
  assert.match(await textOf(pi, "a.ts", { offset: 20, limit: 50 }), /^\[Unchanged: lines 20-69 of a\.ts /);
  assert.deepEqual([await textOf(pi, "tiny.txt"), await textOf(pi, "tiny.txt")], ["one\n", "one\n"]);
  const off = await start(t, { settings: { toolflow: { readCache: { enabled: false } } } });
  assert.deepEqual([await textOf(off, "a.ts"), await textOf(off, "a.ts")], [A, A]);
});

test("a file that has changed gives its text, even where the lines asked for are the same", async (t) => {
  const pi = await start(t);
  await pi.ask("Look.", [read("b.ts"), { tool: "read", input: { path: "a.ts", limit: 50 } }]);
  // File times are coarser than the clock.
  await setTimeout(30);
  put(pi.cwd, { "a.ts": A.replace("a199 ", "z199 ") });
  appendFileSync(join(pi.cwd, "b.ts"), "// more\n");
  assert.match(await textOf(pi, "a.ts", { limit: 50 }), /^export const a1 /);
  assert.equal(await textOf(pi, "b.ts"), `${A}// more\n`);
});

test("text that compaction, /tree or a hand-off removed is given again", async (t) => {
  const pi = await start(t);
  await pi.ask("Hello.");
  const beforeReading = pi.session.sessionManager.getLeafId();
  await textOf(pi, "a.ts");
  await pi.session.navigateTree(beforeReading);
  assert.equal(await textOf(pi, "a.ts"), A);
  await pi.ask("More. ".repeat(200));
  await pi.compact();
  assert.equal(await textOf(pi, "a.ts"), A);

  const names = Array.from({ length: 20 }, (_, at) => `part${at}.ts`);
  const task = await open(t, { cwd: project(Object.fromEntries([...names, "a.ts"].map((name) => [name, A]))) });
  await task.play("/toolflow Rename things", read("a.ts"), ...names.map(read), end("Plan"), read("a.ts"), "Which?");
  assert.equal(copiesIn(task.sent.at(-1).messages), 1);
  assert.ok(task.sent.at(-1).text.includes(A));
});

test("a pointer never outlives its text: an unseen one becomes the text, and a used one says it is gone", async (t) => {
  const filler = bash("cat filler.txt");
  const pi = await start(t, {
    model: { contextWindow: 12_000 },
    settings: { compaction: { reserveTokens: 2000, keepRecentTokens: 6000 } },
  });
  put(pi.cwd, { "filler.txt": numbered("f", 700) });
  await textOf(pi, "a.ts");
  const requests = [];
  const answer = ({ messages }) => {
    const isSummary = JSON.stringify(messages).includes("summarization assistant");
    if (!isSummary) requests.push(messages);
    return fauxAssistantMessage(isSummary ? "Things happened." : "Done.");
  };
  const calls = [read("a.ts"), filler].map(({ tool, input }) => fauxToolCall(tool, input));
  pi.model.setResponses([fauxAssistantMessage(calls, { stopReason: "toolUse" }), ...Array(6).fill(answer)]);
  await pi.session.prompt("Again.");
  const branch = pi.session.sessionManager.getBranch();
  assert.ok(branch.some(({ type }) => type === "compaction") && JSON.stringify(branch).includes("[Unchanged:"));
  assert.match(JSON.stringify(requests[0]), /Things happened/);
  assert.doesNotMatch(JSON.stringify(requests[0]), /\[Unchanged:/);
  assert.equal(copiesIn(requests[0]), 1);

  let prunes = false;
  const pruner = (api) =>
    api.on("context", ({ messages }) => ({
      messages: messages.map((it) =>
        prunes && it.content?.[0]?.text === A ? { ...it, content: [{ type: "text", text: "[pruned]" }] } : it,
      ),
    }));
  const pruned = await start(t, { extensions: [pruner] });
  await textOf(pruned, "a.ts");
  prunes = true;
  await textOf(pruned, "a.ts");
  assert.match(pruned.requests.at(-1).at(-1).content[0].text, /no longer in your context/);
  assert.equal(await textOf(pruned, "a.ts"), A);
});

test("a batch's items always get their text, and can be pointed to", async (t) => {
  const pi = await start(t, { settings: { toolflow: { display: { batchToolsEnabled: true } } } });
  for (const _ of [1, 2]) assert.ok((await pi.call("read_files", { paths: ["tiny.txt", "a.ts"] })).text.endsWith(A));
  assert.match(await textOf(pi, "a.ts"), POINTER);
  assert.match(pi.requests.at(-1).at(-1).content[0].text, POINTER);
});

test("a resumed session keeps its pointers and makes new ones", async (t) => {
  const cwd = project({ "a.ts": A, "b.ts": numbered("b", 200) });
  const first = await open(t, { cwd, sessionManager: SessionManager.create(cwd, join(cwd, ".sessions")) });
  await first.ask("Look.", [read("a.ts"), read("a.ts"), read("b.ts")]);
  const file = first.session.sessionManager.getSessionFile();
  assert.equal(readFileSync(file, "utf8").split("a200 =").length - 1, 1);
  const second = await open(t, { cwd, sessionManager: SessionManager.open(file) });
  assert.match(await textOf(second, "b.ts"), /^\[Unchanged/);
  assert.equal(JSON.stringify(second.requests.at(-1)).match(/\[Unchanged/g).length, 2);
});
