// Damaged stores. Each starts from the recorded samples, in the middle of a task.
import assert from "node:assert/strict";
import { hash } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as ai from "@earendil-works/pi-ai";
import { SessionManager } from "@earendil-works/pi-coding-agent";
import { ARCHIVE, buildLog, failingRun } from "../dev/testkit/logs.ts";
import { scratchFolder } from "../dev/testkit/pi.ts";
import { bash, end, put, write } from "../dev/testkit/tasks.ts";
import { disguised, keptIn } from "./support/guard-project.js";
import { openScreen } from "./support/screens.js";
import { openInspected, openStored, sample } from "./support/stored.js";
import { snapshot } from "./support/tasks.js";

/** Digests, the guard, routing, a task and its rollback all work. */
async function assertAllWorks(pi) {
  await pi.play("/toolflow reset");
  const job = bash(failingRun(pi.cwd, "job").replace("run ", ""));
  const before = snapshot(pi.cwd);
  const [looked, , log, undone, , called] = await pi.play(
    "/toolflow Fix it",
    ...[bash(disguised("echo looked")), end("Plan"), job, bash(disguised("rm .env"))],
    { tool: "mount_tools", input: { names: ["list_specimens"] } },
    { tool: "mcp__herbarium__list_specimens", input: {} },
    ...[write("answer.txt", "42\n"), end("Done"), end("Right")],
  );
  assert.deepEqual([looked.text, called.text], ["looked\n", "ran list_specimens"]);
  assert.equal(pi.file(ARCHIVE.exec(log.text)[0]), buildLog("job", 300));
  assert.match(undone.text, /has been put back/);
  assert.match(pi.notices.at(-1), /^Task complete/);
  await pi.play("/toolflow rollback --yes");
  assert.deepEqual(snapshot(pi.cwd), before, pi.notices.at(-1));
  for (const command of ["status", "stats", "displaced", "tools", ""]) await pi.play(`/toolflow ${command}`);
  assert.doesNotMatch(pi.notices.join("\n"), /^\/toolflow.*: |routing failed|could not/m);
}

const isTask = ({ customType }) => customType === "toolflow-task";

test("a damaged task gives way to its last sound state", async (t) => {
  for (const damage of [
    { phases: null },
    { visits: [] },
    { options: 7 },
    { undoPhase: 9 },
    { visits: [{ phase: 1 }] },
  ]) {
    const edit = (entries) => Object.assign(entries.findLast(isTask).data, damage) && entries;
    const pi = await openStored(t, { edit });
    await pi.play("/toolflow status");
    assert.match(pi.notices.join("\n"), /task's state in this session is damaged.*● Implement/s);
  }
});

/** Each is put in place of every field but the version, at some depth of what ToolFlow has stored in the session. */
for (const [depth, rubbish] of [
  [0, null],
  [0, "x"],
  [1, 7],
  [1, {}],
  [2, "x"],
]) {
  test(`session entries of the right version, with ${JSON.stringify(rubbish)} at depth ${depth}`, async (t) => {
    const spoil = (value, left) => {
      if (left < 0 || value === null || typeof value !== "object") return left < 0 ? rubbish : value;
      for (const key of Object.keys(value)) if (key !== "version") value[key] = spoil(value[key], left - 1);
      return value;
    };
    const edit = (entries) => {
      for (const { customType, data, details, message } of entries) {
        spoil(customType?.startsWith("toolflow") ? (data ?? details) : (message?.details ?? details)?.toolflow, depth);
      }
      return entries;
    };
    await assertAllWorks(await openStored(t, { edit }));
  });
}

test("a run record cannot name a file outside the archive", async (t) => {
  const edit = (entries) => {
    const { message } = entries.findLast(({ message }) => message?.details?.toolflow?.digest);
    message.details.toolflow.digest.archive = ".env";
    return entries;
  };
  const pi = await openStored(t, { edit });
  await pi.play("/toolflow logs");
  assert.match(pi.notices.at(-1), /^No log/);
});

test("rows are drawn from results whose details have the wrong shape", async (t) => {
  const cwd = scratchFolder();
  const session = SessionManager.create(cwd, scratchFolder("sessions"));
  session.appendMessage({ role: "user", content: "Go", timestamp: 0 });
  const details = {
    batch: { version: 1, items: [{ label: 7 }, null] },
    toolflowLines: { version: 1, added: {} },
    toolflow: { version: 1, digest: { saving: "x" } },
  };
  for (const { tool, input, text = "Ran" } of JSON.parse(sample("rows-1.json"))) {
    const made = ai.fauxToolCall(tool, input);
    session.appendMessage(ai.fauxAssistantMessage(made, { stopReason: "toolUse" }));
    const result = { toolCallId: made.id, toolName: tool, content: [ai.fauxText(text)], details, isError: false };
    session.appendMessage({ role: "toolResult", ...result, timestamp: 0 });
  }
  const pi = await openScreen(t, { cwd, args: ["--session", session.getSessionFile()] });
  assert.match(await pi.ask("Hello"), /Edit 1 file ✓ & Write 1 file & Shell 1 command \+2 /);
});

test("a report, marks and a pointer of the wrong shape cost only themselves", async (t) => {
  const rubbish = { lines: [{ spans: 7 }], added: {}, schemas: 7, entry: 7, span: [{}], toolCallId: null, saved: "x" };
  const pi = await openInspected(t, (entries) => {
    for (const { data, message } of entries) Object.assign(data ?? message?.details?.toolflowPointer ?? {}, rubbish);
    return entries;
  });
  await pi.ask("Hello");
  pi.submit("/toolflow stats");
  assert.doesNotMatch((await pi.waitFor(/Hello.*Calls refused +1 /s)).split("Hello")[1], /error|failed|NaN/i);
  assert.match(JSON.stringify(pi.cli.requests()[0]), /no longer in your context/);
});

const filesIn = (folder) => fs.globSync(join(folder, "**")).filter((path) => fs.statSync(path).isFile());
const overwrite = (content) => (path) => {
  fs.rmSync(path);
  fs.writeFileSync(path, typeof content === "function" ? content(path) : content);
};

for (const [name, damage] of Object.entries({
  "emptied, as by a power cut": overwrite(""),
  "deleted from their folders": (path) => fs.rmSync(path),
  "JSON of the right version and the wrong shape": overwrite(
    '{"format":1,"version":1,"v":1,"recent":7,"tree":7,"index":7,"forced":7,"checkpoint":{"format":1}}\n',
  ),
})) {
  test(`the files of every store are ${name}`, async (t) => {
    const pi = await openStored(t);
    await pi.play("Go on", bash(failingRun(pi.cwd, "job").replace("run ", "")), end("Done"));
    await pi.play("/tool-router-stats");
    put(pi.stores, { "recent-templates.json": "", "ledger.jsonl": "" });
    for (const path of [...filesIn(pi.stores), ...filesIn(join(pi.cwd, ".pi/toolflow"))]) damage(path);
    const before = snapshot(pi.cwd);
    await pi.play("/toolflow rollback --yes");
    assert.match(pi.notices.splice(0).at(-1), /has been pruned, or is damaged/);
    assert.deepEqual(snapshot(pi.cwd), before);
    await assertAllWorks(pi);
  });
}

test("a file stands in the place of each store", async (t) => {
  const pi = await openStored(t);
  for (const name of ["analytics", "checkpoints", "displaced", "watching"]) {
    fs.rmSync(join(pi.stores, name), { recursive: true, force: true });
    put(pi.stores, { [name]: "In the way" });
  }
  pi.session.extensionRunner.getUIContext().confirm = async () => true;
  const turns = [bash(disguised("echo 42 | tee .env answer.txt")), end("Done"), bash(disguised("echo looked"))];
  const [undone, , looked] = await pi.play("Go on", ...turns, end("Right"));
  assert.equal(fs.readFileSync(keptIn(undone.text), "utf8"), "42\n");
  assert.deepEqual([looked.text, pi.notices.at(-1).split("\n")[0]], ["looked\n", "Task complete."]);
});

test("a displaced version with a wrong description hides no other", async (t) => {
  const pi = await openStored(t);
  put(pi.stores, { "displaced/odd/about.json": JSON.stringify({ format: 1, project: pi.cwd, path: "a", time: 7 }) });
  put(pi.stores, { "displaced/0/about.json": JSON.stringify({ format: 1, project: pi.cwd, path: "a" }) });
  await pi.play("/toolflow displaced");
  assert.match(pi.notices[0], /^Newest first[^\n]*\n[^\n]*\.env, as a call left it\n[^\n]*$/);
});

/** The file in the store that holds this content. */
function objectOf({ store }, content) {
  const id = hash("sha1", `blob ${content.length}\0${content}`);
  return join(store, "objects", id.slice(0, 2), id.slice(2));
}
const cutShort = (path) => fs.truncateSync(path, fs.statSync(path).size - 6);

test("a rollback to a checkpoint that has lost a file leaves that one, and says so", async (t) => {
  for (const damage of [fs.rmSync, cutShort]) {
    const pi = await openStored(t);
    fs.chmodSync(objectOf(pi, "41\n"), 0o600);
    damage(objectOf(pi, "41\n"));
    await pi.play("/toolflow rollback --yes");
    assert.match(pi.notices.at(-1), /Not taken back: answer\.txt \(there is no copy/);
    assert.deepEqual(["answer.txt", "notes.md"].map(pi.file), ["forty-two\n", "Notes\n"]);
  }
});

test("a rollback saves anew what the store has lost of the present files, so that its undo works", async (t) => {
  for (const damage of [fs.rmSync, cutShort]) {
    const pi = await openStored(t);
    await pi.play("Go on", write("answer.txt", "forty-three\n"));
    damage(join(pi.store, "blobs", hash("sha1", "blob 12\0forty-three\n")));
    await pi.play("/toolflow rollback --yes");
    assert.equal(pi.file("answer.txt"), "41\n");
    await pi.play("/toolflow rollback undo --yes");
    assert.equal(pi.file("answer.txt"), "forty-three\n");
  }
});
