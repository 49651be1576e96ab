import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { SessionManager } from "@earendil-works/pi-coding-agent";
import { ARCHIVE, buildLog, FAILURE, failingRun } from "../dev/testkit/logs.ts";
import { openPi, scratchFolder } from "../dev/testkit/pi.ts";
import { open } from "./support/project.js";
import { trapNext } from "./support/trap.js";

const [SHORT, LONG] = [buildLog("unit", 300), buildLog("unit", 5000)];

test("logs are private and ignored by git, also after `git clean`", async (t) => {
  const pi = await open(t);
  const git = (...args) => execFileSync("git", args, { cwd: pi.cwd, encoding: "utf8" });
  git("init", "-q");
  for (const log of [SHORT, LONG]) {
    const file = pi.archiveOf(await pi.run(log));
    assert.deepEqual(
      [file, dirname(file)].map((path) => fs.statSync(path).mode & 0o777),
      [0o600, 0o700],
    );
    assert.equal(git("status", "--porcelain", "-uall"), "?? job.out\n?? job.sh\n");
    git("clean", "-qfdx");
  }
});

test("old logs and the oldest of too many are pruned, and nothing else", async () => {
  const cwd = scratchFolder();
  const runs = join(cwd, ".pi/toolflow/runs");
  fs.mkdirSync(runs, { recursive: true });
  const files = { "a-1.log": [1, 8], "a-2.log": [6e5, 2], "b-1.log": [6e5, 1], "notes.txt": [1, 99] };
  for (const [name, [bytes, days]] of Object.entries(files)) {
    const time = Date.now() / 1000 - days * 86_400;
    fs.writeFileSync(join(runs, name), Buffer.alloc(bytes));
    fs.utimesSync(join(runs, name), time, time);
  }
  const pi = await openPi({ cwd, settings: { toolflow: { dehydrate: { archive: { maxTotalMegabytes: 1 } } } } });
  await pi.close();
  assert.deepEqual(fs.readdirSync(runs), ["b-1.log", "notes.txt"]);
});

test("no Pi prunes the logs of a conversation in use, after a resume or a fork either", async () => {
  const [cwd, sessions] = [scratchFolder(), scratchFolder("sessions")];
  const runs = join(cwd, ".pi/toolflow/runs");
  const age = (pattern) => {
    for (const path of fs.globSync(join(runs, pattern))) fs.utimesSync(path, 1, 1);
  };
  const survives = async () => {
    await (await openPi({ cwd })).close();
    return fs.existsSync(log);
  };
  const first = await openPi({ cwd, sessionManager: SessionManager.create(cwd, sessions) });
  const { text } = await first.bash(failingRun(cwd, "job").replace("run ", ""));
  const [log, file] = [join(cwd, ARCHIVE.exec(text)[0]), first.session.sessionManager.getSessionFile()];
  age("*");
  assert.ok(await survives(), "open");
  await first.close();
  assert.ok(await survives(), "an old log of a session that was just used");
  for (const reopen of [() => SessionManager.open(file), () => SessionManager.forkFrom(file, cwd, sessions)]) {
    age("*");
    const again = await openPi({ cwd, sessionManager: reopen() });
    age("*");
    assert.ok(await survives(), `${reopen}`);
    await again.close();
  }
  age("*");
  assert.ok(!(await survives()));
  assert.deepEqual(fs.readdirSync(runs), [".gitignore"]);
});

test("a lease of version 1 keeps the logs that it names while its process lives", async () => {
  const cwd = scratchFolder();
  const lease = JSON.parse(fs.readFileSync(join(import.meta.dirname, "stored/lease-1.json")));
  const path = (name) => join(cwd, ".pi/toolflow/runs", name);
  fs.mkdirSync(path(""), { recursive: true });
  for (const pid of [process.pid, spawnSync("true").pid]) {
    fs.writeFileSync(path("5f0c27ab.lease"), JSON.stringify({ ...lease, pid }));
    fs.writeFileSync(path("9d2c61f0-1.log"), "");
    for (const name of fs.readdirSync(path(""))) fs.utimesSync(path(name), 1, 1);
    await (await openPi({ cwd })).close();
    assert.equal(fs.readdirSync(path("")).length, pid === process.pid ? 2 : 0);
  }
});

test("when the log cannot be archived, the model gets Pi's output and the user one notice", async (t) => {
  const elsewhere = scratchFolder();
  const obstacles = [(path) => fs.writeFileSync(path, "in the way"), (path) => fs.symlinkSync(elsewhere, path)];
  for (const obstruct of obstacles) {
    const pi = await open(t);
    fs.mkdirSync(join(pi.cwd, ".pi"));
    obstruct(join(pi.cwd, ".pi/toolflow"));
    assert.equal((await pi.run(SHORT)).text, `${SHORT}\n\nCommand exited with code 1`);
    assert.doesNotMatch((await pi.run(LONG)).text, ARCHIVE);
    assert.equal(pi.notices.length, 1);
    assert.match(pi.notices[0], /\.pi.toolflow/);
  }
  assert.deepEqual(fs.readdirSync(elsewhere), []);
});

test("after a trap the model gets Pi's output, the user one notice, and the next log a new engine", async (t) => {
  const pi = await open(t);
  await pi.run(SHORT);
  for (let trap = 0; trap < 2; trap++) {
    trapNext("Digester", "feed");
    assert.equal((await pi.run(SHORT)).text, `${SHORT}\n\nCommand exited with code 1`);
    const result = await pi.run(SHORT);
    assert.ok(result.text.includes(FAILURE) && fs.existsSync(pi.archiveOf(result)));
  }
  assert.equal(pi.notices.length, 1);
  assert.match(pi.notices[0], /out of bounds/);
});

test("a record in format 1 still feeds stats, logs and the comparison", async (t) => {
  const cwd = scratchFolder();
  const sessionManager = SessionManager.inMemory(cwd);
  sessionManager.appendMessage(JSON.parse(fs.readFileSync(join(import.meta.dirname, "stored/run-record-1.json"))));
  fs.mkdirSync(join(cwd, ".pi/toolflow/runs"), { recursive: true });
  fs.writeFileSync(join(cwd, ".pi/toolflow/runs/5f0c27ab-1.log"), SHORT);
  const pi = await open(t, { cwd, sessionManager });
  await pi.ask("/toolflow stats");
  await pi.ask("/toolflow logs");
  assert.match(pi.notices[0], /Saved +8,000 bytes +~2,900 tokens/);
  assert.match(pi.notices[1], /ok 300 - unit/);
  assert.match((await pi.run(SHORT)).text, /1 still failing/);
});
