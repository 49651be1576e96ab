import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { SessionManager } from "@earendil-works/pi-coding-agent";
import { bash, project, put, read, write } from "../dev/testkit/tasks.ts";
import { numbered, open } from "./support/inspect.js";
import { openScreen } from "./support/screens.js";
import { sample } from "./support/stored.js";

const FILES = Object.fromEntries(Array.from({ length: 60 }, (_, at) => [`f${at}.ts`, numbered(`f${at}x`, 150)]));
const OUTPUT = `\uFEFFnaïve\r\n\n${numbered("out", 120)}last words`;
const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const reads = (from, to) => Array.from({ length: to - from }, (_, at) => read(`f${from + at}.ts`));
const tool = (name, content) => (api) =>
  api.registerTool({
    name,
    label: name,
    description: name,
    parameters: { type: "object" },
    execute: async () => ({ content }),
  });
const TOOLS = [
  tool("fetch_page", [{ type: "text", text: OUTPUT }]),
  tool("screenshot", [{ type: "image", data: PIXEL, mimeType: "image/png" }]),
];
const [PAGE, SHOT] = ["fetch_page", "screenshot"].map((tool) => ({ tool, input: {} }));

async function start(t, options = {}) {
  const pi = await open(t, { cwd: project(FILES, false), extensions: TOOLS, ...options });
  const branch = () => pi.session.sessionManager.getBranch();
  const sheds = () => branch().flatMap((it) => (it.customType === "toolflow-context" ? it.data : []));
  /** All that the model is sent next. */
  async function next() {
    await pi.play("Next.");
    return JSON.stringify(pi.sent.at(-1).messages.map(({ content }) => content));
  }
  return { ...pi, branch, sheds, next };
}
const has = (request, file) => request.includes(JSON.stringify(FILES[file]).slice(1, -1));

test("a long conversation sheds in rare batches, a short one or a switched-off one never", async (t) => {
  const pi = await start(t);
  await pi.play("Read them all.", ...reads(0, 8));
  assert.deepEqual(pi.sheds(), []);
  await pi.play("And the rest.", ...reads(8, 60));
  assert.ok(pi.sheds().length > 0 && pi.sheds().length < 6, `${pi.sheds().length} sheds`);
  const request = await pi.next();
  assert.deepEqual([has(request, "f9.ts"), has(request, "f59.ts")], [false, true]);
  assert.match(request, /Read them all.*And the rest.*\\nread f20\.ts/);
  assert.ok(pi.branch().some(({ message }) => message?.content[0]?.text === FILES["f9.ts"]));
  await pi.play("Again.", read("f9.ts"));
  assert.equal(pi.sent.at(-1).messages.at(-1).content[0].text, FILES["f9.ts"]);

  const off = await start(t, { settings: { toolflow: { shed: { enabled: false } } } });
  await off.play("Read them all.", ...reads(0, 60));
  assert.ok(has(await off.next(), "f0.ts"));
});

test("a stub leads back to the output's own bytes, and to an image, even after the archive was deleted", async (t) => {
  const pi = await start(t);
  await pi.play("Look.", PAGE, SHOT, ...reads(0, 2));
  assert.match(await pi.command("/toolflow shed"), /^Shed ~\d+k of \d+k tokens: \d results$/);
  const stubs = [...(await pi.next()).matchAll(/read (\S+) with offset (\d+) and limit (\d+)/g)];
  const follow = ([, path, offset, limit]) => pi.call("read", { path, offset: +offset, limit: +limit });
  for (const _ of ["as written", "after git clean"]) {
    assert.ok((await follow(stubs[0])).text.includes(`--- result\n${OUTPUT}\n`));
    const [, image] = /To see it, read (\S+)\]/.exec((await follow(stubs[1])).text);
    assert.equal((await pi.call("read", { path: image })).content.at(-1).type, "image");
    assert.equal(readFileSync(join(pi.cwd, image), "base64"), PIXEL);
    rmSync(join(pi.cwd, ".pi"), { recursive: true });
  }
});

test("without an archive, only what can be read afresh is shed", async (t) => {
  const pi = await start(t);
  put(pi.cwd, { ".pi/toolflow": "a file in the folder's place" });
  await pi.play("Look.", PAGE, write("new.ts", numbered("w", 150)), ...reads(0, 14));
  await pi.command("/toolflow shed");
  const request = await pi.next();
  assert.deepEqual(
    [has(request, "f0.ts"), request.includes("out120 ="), request.includes("w150 =")],
    [false, true, true],
  );
  assert.match(pi.notices.join("\n"), /archive cannot be written/);
});

test("a call that holds a stub's marker is refused, once there are stubs to copy", async (t) => {
  const pi = await start(t);
  const marker = "[toolflow-shed: 150 lines]";
  await pi.play("Look.", write("about.md", marker), write("big.ts", numbered("b", 900)), ...reads(0, 4));
  await pi.command("/toolflow shed");
  assert.match(await pi.next(), /\[toolflow-shed: 900 lines\]/);
  const edit = { tool: "edit", input: { path: "f0.ts", edits: [{ oldText: "f0x1 ", newText: marker }] } };
  const results = await pi.ask("Go on.", [write("copy.ts", marker), edit, bash(`echo '${marker}' > copy.ts`)]);
  for (const { text } of results) assert.match(text, /taken out of your context.*Nothing was run/);
  assert.deepEqual(
    [pi.file("about.md"), pi.file("f0.ts"), existsSync(join(pi.cwd, "copy.ts"))],
    [marker, FILES["f0.ts"], false],
  );
});

test("pins and sheds follow /reload, /tree, resume and fork, and a pointer goes with its text", async (t) => {
  const cwd = project(FILES, false);
  const pi = await start(t, { cwd, sessionManager: SessionManager.create(cwd, join(cwd, ".sessions")) });
  assert.match(await pi.command("/toolflow keep nothing.ts"), /no such file/);
  await pi.command("/toolflow keep @f1.ts");
  await pi.play("Look.", ...reads(0, 3), read("f0.ts"), ...reads(3, 10));
  const before = pi.session.sessionManager.getLeafId();
  await pi.session.reload();
  await pi.command("/toolflow shed");
  const isShed = (request) => !has(request, "f0.ts") && has(request, "f1.ts") && !request.includes("[Unchanged");
  assert.ok(isShed(await pi.next()));
  const file = pi.session.sessionManager.getSessionFile();
  for (const sessionManager of [SessionManager.forkFrom(file, cwd, join(cwd, ".forks")), SessionManager.open(file)]) {
    const later = await start(t, { cwd, sessionManager });
    assert.ok(isShed(await later.next()));
    assert.equal(await later.command("/toolflow keep"), "Kept: f1.ts");
    await later.command("/toolflow keep f1.ts");
    await later.command("/toolflow shed");
    assert.ok(!has(await later.next(), "f1.ts"));
  }
  await pi.session.navigateTree(before);
  assert.ok(has(await pi.next(), "f0.ts"));
});

test("a pause that outlasts the cache makes a shed free", async (t) => {
  const pi = await start(t, { model: { cost: { input: 1, cacheRead: 0.02, cacheWrite: 1.25, output: 5 } } });
  // The long prompt stays, which makes a rewrite dear.
  await pi.play("Look at these. ".repeat(5000), reads(0, 12), ...reads(12, 20));
  await pi.next();
  assert.deepEqual(pi.sheds(), []);
  t.mock.timers.enable({ apis: ["Date"], now: Date.now() + 2 * 3600_000 });
  assert.ok(!has(await pi.next(), "f0.ts"));
  assert.deepEqual(
    pi.sheds().map(({ trigger }) => trigger),
    ["cacheLost"],
  );
});

test("a shed takes a compaction's place, and a later summary still knows the files", async (t) => {
  const pi = await start(t, {
    model: { contextWindow: 30_000 },
    settings: { compaction: { reserveTokens: 6000, keepRecentTokens: 100 } },
  });
  await pi.play("Look.", write("new.ts", numbered("w", 150)), ...reads(0, 24));
  assert.ok(!pi.branch().some(({ type }) => type === "compaction"));
  assert.ok(pi.sheds().some(({ trigger }) => trigger === "compaction"));
  const { summary } = await pi.compact();
  assert.match(pi.summarised.join(), /read f2\.ts/);
  assert.match(summary, /<read-files>.*f0\.ts.*<modified-files>.*new\.ts/s);
});

test("a stored shed of version 1 is one line in the chat, and its pin and stubs stand", async (t) => {
  const cwd = project({ "session.jsonl": "" }, false);
  put(cwd, { "session.jsonl": sample("shed-1.jsonl").replaceAll('"/project', `"${cwd}`) });
  const pi = await openScreen(t, { cwd, args: ["--session", join(cwd, "session.jsonl")], rows: 60 });
  await pi.waitFor(/ Shed ~\S+ of \S+ tokens: \d+ old calls/);
  await pi.ask("Hello");
  assert.match(JSON.stringify(pi.cli.requests()[0]), /Old calls were taken out.*\\nread a\.txt/);
  pi.submit("/toolflow keep");
  await pi.waitFor(/Kept: b\.txt/);
});
