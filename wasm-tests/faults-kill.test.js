// Pi's real command line is killed in the middle of a write, and then continued.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { SessionManager } from "@earendil-works/pi-coding-agent";
import { ARCHIVE, buildLog, failingRun } from "../dev/testkit/logs.ts";
import { PACKAGE } from "../dev/testkit/pi.ts";
import { bash, git, project, put } from "../dev/testkit/tasks.ts";
import { ON_LINUX, ownStores, scripted } from "./support/faults.js";
import { disguised } from "./support/guard-project.js";
import { extension } from "./support/screens.js";
import { open, snapshot } from "./support/tasks.js";

/** The user's next Pi, on the same session and stores. */
function reopen(t, { cwd, agentDir }) {
  ownStores(t, agentDir);
  const [file] = fs.globSync(join(agentDir, "sessions/*/*.jsonl"));
  return open(t, { cwd, sessionManager: SessionManager.open(file) });
}

/** No signal can be aimed at one byte of a write, but the kernel's own for a file past its limit ends Pi as abruptly. */
const killedAtByte = (bytes) =>
  extension(`import { execSync } from "node:child_process";
  export default (pi) => pi.on("tool_result", () => {
    process.on("SIGXFSZ", () => {}).removeAllListeners("SIGXFSZ");
    execSync("prlimit --core=0 --fsize=${bytes} --pid " + process.pid);
  })`);

for (const [bytes, name] of [
  [0, ".gitignore"],
  [1000, ".log"],
]) {
  test(`killed while archiving, within ${name}`, ON_LINUX, async (t) => {
    const cli = scripted({ cwd: project(), packages: [killedAtByte(bytes), PACKAGE] });
    const prompt = failingRun(cli.cwd, "job");
    assert.equal((await cli.print(prompt)).status, null);
    const runs = join(cli.cwd, ".pi/toolflow/runs");
    const torn = fs.readdirSync(runs).find((file) => file.endsWith(name));
    assert.equal(fs.statSync(join(runs, torn)).size, bytes);

    const pi = await reopen(t, cli);
    assert.equal(pi.file(ARCHIVE.exec((await pi.bash("sh job.sh")).text)[0]), buildLog("job", 300));
    assert.equal(git(cli.cwd, "status", "--porcelain"), "?? job.out\n?? job.sh\n");
  });
}

test("killed halfway through a rollback, which can then be finished or reversed", ON_LINUX, async (t) => {
  const cwd = project({ "a.txt": "41\n", "large.bin": "x".repeat(1 << 20) });
  const before = snapshot(cwd);
  const cli = scripted(
    { cwd, packages: [killedAtByte(1 << 19), PACKAGE] },
    bash("echo 42 | tee a.txt large.bin new"),
    "?",
  );
  assert.equal((await cli.print("Go on", "/undo --yes")).status, null);

  const pi = await reopen(t, cli);
  assert.deepEqual([pi.file("a.txt"), pi.file("large.bin"), fs.existsSync(join(cwd, "new"))], ["41\n", "42\n", false]);
  await pi.play("/redo --yes");
  assert.deepEqual(["a.txt", "large.bin", "new"].map(pi.file), ["42\n", "42\n", "42\n"]);
  await pi.play("/undo --yes");
  assert.deepEqual(snapshot(cwd), before);
});

test("killed during a script, which can be taken back after a resume", async (t) => {
  const cwd = project();
  put(cwd, { mine: "Uncommitted\n" });
  fs.rmSync(join(cwd, "Makefile"));
  const before = snapshot(cwd);
  const cli = scripted({ cwd }, bash(`${disguised("rm mine notes.md; echo 0 | tee answer.txt new")}; kill -9 $PPID`));
  assert.equal((await cli.print("Go on")).status, null);
  const pi = await reopen(t, cli);
  await pi.play("/undo --yes");
  assert.deepEqual(snapshot(cwd), before);
});

test("killed in a read-only phase, it leaves no watch that outlives it", async (t) => {
  const cli = scripted({ cwd: project() }, bash("sh -c 'kill -9 $0' $PPID"));
  assert.equal((await cli.print("/toolflow phase review", "Look")).status, null);
  const watches = () => fs.readdirSync(join(cli.agentDir, "toolflow/watching")).length;
  assert.equal(watches(), 1);
  const pi = await reopen(t, cli);
  put(cli.cwd, { "notes.md": "Saved meanwhile\n" });
  await pi.play("/toolflow phase off");
  await pi.bash("touch ran");
  assert.deepEqual([watches(), pi.file("notes.md")], [0, "Saved meanwhile\n"]);
});
