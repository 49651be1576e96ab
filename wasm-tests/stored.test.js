// What earlier releases stored still means the same. The tests of archives, rows and the ledger open the other samples.
import assert from "node:assert/strict";
import { hash } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { SessionManager } from "@earendil-works/pi-coding-agent";
import { CATALOG } from "../dev/testkit/catalog.ts";
import { scratchFolder } from "../dev/testkit/pi.ts";
import { end, put, write } from "../dev/testkit/tasks.ts";
import { ownStores } from "./support/faults.js";
import { openInspected, openStored, sample } from "./support/stored.js";
import { open, snapshot } from "./support/tasks.js";

const TIDES = "mcp__meteo__get_tides";
const extras = (tools) => tools.filter((name) => name.startsWith("mcp__"));

test("a task of version 1 goes on from its failed check to its end", async (t) => {
  const pi = await openStored(t);
  await pi.play("/toolflow status");
  assert.match(pi.notices[0], /Make the answer 42\n.*✓ Research → ● Implement → ○ Review.*`make test` fail/s);
  await pi.play("Go on", write("answer.txt", "42\n"), end("Written."), end("Right."));
  assert.match(pi.sent[2].text, /-41\n\+42.*phase: Review/s);
  assert.match(pi.notices.at(-1), /^Task complete/);
});

test("a task of version 2 still knows its baseline, and its outcome has the documented fields", async (t) => {
  const pi = await openStored(t, { session: "task-2.jsonl" });
  const outcomes = () => pi.session.sessionManager.getBranch().filter((it) => it.customType === "toolflow-outcome");
  await pi.play("Go on", end("Not my part."), "Done.");
  const [stored, fresh] = outcomes().map(({ data }) => JSON.parse(JSON.stringify(data)));
  assert.deepEqual([stored.status, stored.checks[0].standing], ["failing", "failedBefore"]);
  const { text, checks, changed } = stored;
  assert.deepEqual({ ...fresh, text, checks, changed, phase: stored.phase }, stored);
  assert.match(fresh.text, /^Checks still failing: the task has ended.*as it already did/s);
});

test("a brief of version 1 is not sent again, in a message or in a compaction", async (t) => {
  const beforeCompaction = (entries) =>
    entries.slice(
      0,
      entries.findIndex(({ type }) => type === "compaction"),
    );
  for (const edit of [undefined, beforeCompaction]) {
    const pi = await openStored(t, { edit });
    await pi.play("Go on");
    assert.equal(pi.sent[0].text.match(/phase: Implement/g).length, 1);
  }
});

test("claims and mounts of version 1 keep their tools, and give the user's back", async (t) => {
  const pi = await openStored(t);
  assert.deepEqual([extras(pi.tools()), pi.tools().includes("grep")], [[TIDES], true]);
  await pi.play("/toolflow tools");
  assert.match(pi.notices.at(-1), /meteo\/get_tides +~\d+ {2}pinned/);
  await pi.play("/toolflow reset");
  await pi.play("/toolflow --toolchain everything --quick Look");
  assert.equal(extras(pi.tools()).length, CATALOG.length);
  await pi.play("/toolflow reset");
  assert.ok(!pi.tools().includes("grep"));
});

for (const format of [1, 2]) {
  test(`a checkpoint of format ${format} rolls back`, async (t) => {
    const checkpoints = `checkpoints-${format}.json`;
    const pi = await openStored(t, { checkpoints });
    // Only format 2 knows that this was there and ignored, by a rule that is gone.
    put(pi.cwd, { "local.txt": "Ignored\n" });
    await pi.play(`/toolflow rollback ${/"points\/(\w+)/.exec(sample(checkpoints))[1]} --yes`);
    const files = snapshot(pi.cwd);
    assert.deepEqual(
      ["answer.txt", "notes.md", "private.txt", "link", "empty", "new.txt"].map((name) => files[name]),
      ["100644 41\n", "100644 Notes\n", "100600 Mine\n", "120777 notes.md", "40755 false", undefined],
    );
    assert.equal("local.txt" in files, format === 2);
  });
}

test("a journal, its record and an interrupted call of version 1 roll back", async (t) => {
  const { entries, record, call, blobs } = JSON.parse(sample("changes-1.json"));
  const [cwd, stores] = [scratchFolder(), ownStores(t)];
  const here = (value) => JSON.stringify(value).replaceAll("/project", cwd);
  const idOf = (text) => hash("sha1", `blob ${Buffer.byteLength(text)}\0${text}`);
  const sessionManager = SessionManager.inMemory(cwd);
  for (const entry of entries) {
    sessionManager.appendCustomEntry("toolflow-changes", JSON.parse(here(entry).replace("RECORD", idOf(here(record)))));
  }
  const name = (text) => hash("sha256", text).slice(0, 20);
  for (const text of [...blobs, here(record)]) put(stores, { [`checkpoints/${name(cwd)}/blobs/${idOf(text)}`]: text });
  put(stores, { [`checkpoints/open/call-${name(sessionManager.getSessionId())}`]: here(call) });
  put(cwd, { "answer.txt": "42\n" });
  const pi = await open(t, { cwd, sessionManager });
  await pi.play(`/toolflow rollback ${entries[0].id} --yes`);
  assert.deepEqual(["answer.txt", "notes.md"].map(pi.file), ["41\n", "Notes\n"]);
});

test("a displaced version of format 1 is listed, and can be copied back", async (t) => {
  const pi = await openStored(t);
  await pi.play("/toolflow displaced");
  const [, name, copy] = /2027.* {2}(\S+), as a call left it\n {2}(.+)$/.exec(pi.notices[0]);
  fs.copyFileSync(copy, join(pi.cwd, name));
  assert.equal(pi.file(".env"), "KEY=theirs\n");
});

test("analytics and recent templates of version 1 still count", async (t) => {
  const pi = await openStored(t);
  put(pi.stores, {
    [`analytics/${new Date().toISOString().slice(0, 10)}.jsonl`]: sample("analytics-1.jsonl").replace(
      /"at":\d+/g,
      `"at":${Date.now()}`,
    ),
    "recent-templates.json": sample("recent-templates-1.json"),
  });
  await pi.play("/tool-router-stats");
  assert.match(pi.notices.at(-1), /days: 6\n.*of 3 decisions.*end_phase +2 █+ +50%/s);
  await pi.play("/toolflow");
  assert.match(pi.notices.at(-1), /Templates\n +fix-bug /);
});

test("a report of version 1 is drawn, its marks are counted, and its pointer stands", async (t) => {
  const pi = await openInspected(t);
  await pi.waitFor(/Calls refused +1 /);
  await pi.ask("Hello");
  const sent = JSON.stringify(pi.cli.requests()[0]);
  assert.deepEqual([sent.match(/read twice/g).length, /\[Unchanged: lines 1-40 /.test(sent)], [40, true]);
  pi.submit("/toolflow stats");
  await pi.waitFor(/Hello.*Calls refused +1 /s);
});
