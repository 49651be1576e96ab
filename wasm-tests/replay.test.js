// `npm run bench -- replay`, on session files that a bare Pi wrote.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { SessionManager } from "@earendil-works/pi-coding-agent";
import { buildLog } from "../dev/testkit/logs.ts";
import { openPi, PACKAGE, scratchFolder } from "../dev/testkit/pi.ts";
import { bash, project, put } from "../dev/testkit/tasks.ts";

const replay = (...args) =>
  spawnSync(process.execPath, [join(PACKAGE, "dev/bench/replay.ts"), ...args], { encoding: "utf8" });

test("a user's sessions are priced, and no command of theirs runs again", async () => {
  const cwd = project({ "job.out": buildLog("build", 900), "job.sh": "cat job.out; exit 1\n" });
  const [sessions, trace] = [scratchFolder("sessions"), join(cwd, "trace")];
  async function record(folder, first) {
    const pi = await openPi({ cwd, packages: [], sessionManager: SessionManager.create(cwd, join(sessions, folder)) });
    await pi.ask("Build it.", [first, ...Array(9).fill(bash(`printf x >> ${trace}`))]);
    await pi.close();
    return pi.session.sessionManager.getSessionFile();
  }
  const file = await record("log", bash("sh job.sh"));
  await record("plain", bash("true"));
  const saved = `\ufeff${readFileSync(file, "utf8").replaceAll("\n", "\r\n")}{"type":"mess`;
  put(sessions, { "windows/copy.jsonl": saved, "notes.jsonl": '{"a":1}\n' });

  const { stdout, stderr } = replay(sessions, "--json", "--each");
  const { conversations, cost, median, worst } = JSON.parse(stdout).all;
  assert.ok(conversations === 3 && Math.abs(worst - 1) < 0.01, stdout);
  assert.ok(median < cost && cost < 0.5, stdout);
  assert.match(stderr, /Skipped notes\.jsonl: it is neither/);
  assert.match(stderr, /^log.*: 11 steps.*\n(.*\n)*windows.*: 11 steps/m);
  assert.deepEqual(
    [readFileSync(trace).length, readFileSync(join(sessions, "windows/copy.jsonl"), "utf8")],
    [18, saved],
  );

  const missing = replay(join(sessions, "gone"));
  assert.deepEqual([missing.status, /gone does not exist/.test(missing.stderr)], [1, true]);
});
