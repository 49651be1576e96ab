// A full disk, folders that cannot be written, and no git.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ARCHIVE, buildLog, FAILURE } from "../dev/testkit/logs.ts";
import { scratchFolder } from "../dev/testkit/pi.ts";
import { bash, end, git, project, put, SMALL_PROJECT, write } from "../dev/testkit/tasks.ts";
import { DISKS, ON_LINUX, ownStores, pathOf, printUnprivileged, scripted, setVariables } from "./support/faults.js";
import { disguised, SECRET } from "./support/guard-project.js";
import { open, snapshot } from "./support/tasks.js";

const LOG = buildLog("unit", 300);
const FILES = { ...SMALL_PROJECT, ".env": SECRET, "job.out": LOG, "job.sh": "cat job.out; exit 1" };

for (const [name, makeDisk] of Object.entries(DISKS)) {
  const onDisk = (title, run) =>
    test(`${name}: ${title}`, ON_LINUX, async (t) => {
      const disk = makeDisk(t);
      if (!disk) return t.skip("mounting is not permitted");
      const [cwd, agent, temporary] = ["project", "agent", "tmp"].map((name) => join(disk.folder, name));
      fs.cpSync(project(FILES), cwd, { recursive: true });
      fs.mkdirSync(temporary);
      ownStores(t, agent);
      setVariables(t, { TMPDIR: temporary });
      await run(await open(t, { cwd, ui: { confirm: async () => true } }), disk);
    });

  onDisk("a log arrives as Pi's own, and later logs are still hidden from git", async (pi, { fill, free }) => {
    execSync(fill);
    assert.equal((await pi.bash("sh job.sh")).text, `${LOG}\n\nCommand exited with code 1`);
    assert.match(pi.notices[0], /could not shorten this result \((ENOSPC|EFBIG)/);
    execSync(free);
    assert.equal(pi.file(ARCHIVE.exec((await pi.bash("sh job.sh")).text)[0]), LOG);
    assert.equal(git(pi.cwd, "status", "--porcelain"), "");
  });

  onDisk(
    "a .env that can be neither put back nor kept comes back with /undo once there is room",
    async (pi, { fill, free }) => {
      assert.match((await pi.bash(disguised(`rm .env; ${fill}`))).text, /\.env was deleted.*(ENOSPC|EFBIG)/s);
      // The record of the open call goes when the call ends, which may make just enough room.
      const stores = join(pi.cwd, "../agent/toolflow/checkpoints");
      const blobs = fs.globSync("*/blobs/*", { cwd: stores });
      const isStored = blobs.some((blob) => fs.readFileSync(join(stores, blob), "utf8") === SECRET);
      assert.equal(/in memory, and are stored once there is room/.test(pi.notices.join("\n")), !isStored);
      await pi.bash(disguised(free));
      await pi.play("/undo --yes -- .env");
      assert.equal(pi.file(".env"), SECRET);
    },
  );

  onDisk("a task goes on, and a failed check still says why", async (pi, { fill, free }) => {
    await pi.play("/toolflow phase implement");
    put(pi.cwd, { "answer.txt": "none\n" });
    await pi.play("/toolflow phase review");
    await pi.play("/toolflow phase off");
    execSync(fill);
    const results = await pi.play(
      "/toolflow Fix it",
      bash(disguised("echo looked")),
      end("Plan"),
      end("Done"),
      end("Done"),
    );
    assert.deepEqual([results[0].text, pi.footer()], ["looked\n", "⌬ Review · read-only · paused"]);
    assert.match(results[2].text, /answer.txt:1: error: not a number/);
    execSync(free);
    await pi.play("Go on", end("Right"));
    assert.match(pi.notices.at(-1), /^Checks still failing: the task has ended/);
  });

  onDisk("a rollback that cannot save what it would replace changes nothing", async (pi, { fill, free }) => {
    await pi.play("Go on", write("answer.txt", "42\n"), write("new.txt", "Work\n"));
    const before = snapshot(pi.cwd);
    execSync(fill);
    await pi.play("/toolflow rollback --yes");
    assert.match(pi.notices.at(-1), /Nothing was changed/);
    assert.deepEqual(snapshot(pi.cwd), before);
    execSync(free);
    await pi.play("/toolflow rollback --yes");
    assert.equal(pi.file("answer.txt"), "41\n");
  });
}

test("a rollback that fills the project's disk names what is left, and can be finished", ON_LINUX, async (t) => {
  const disk = DISKS["a full tmpfs"](t);
  if (!disk) return t.skip("mounting is not permitted");
  const cwd = join(disk.folder, "project");
  put(cwd, { "a.txt": "Mine\n", "large.bin": "x".repeat(1 << 20) });
  fs.chmodSync(join(cwd, "a.txt"), 0o600);
  const before = snapshot(cwd);
  const pi = await open(t, { cwd });
  await pi.play("Go on", write("a.txt", "Changed\n"), write("large.bin", "small"));
  const after = snapshot(cwd);
  execSync(disk.fill);
  await pi.play("/toolflow rollback --yes");
  assert.match(pi.notices.at(-1), /^Put 1 file back.*\nCould not put back large.bin.*redo/s);
  assert.equal(snapshot(cwd)["a.txt"], before["a.txt"]);
  execSync(disk.free);
  await pi.play("/toolflow rollback undo --yes");
  assert.deepEqual(snapshot(cwd), after);
  await pi.play("/toolflow rollback --yes");
  assert.deepEqual(snapshot(cwd), before);
});

function makeReadOnly(t, ...folders) {
  for (const folder of folders) {
    execSync("chmod -R a-w .", { cwd: folder });
    t.after(() => execSync("chmod -R u+w .", { cwd: folder }));
  }
}

test("in a read-only project, logs pass whole and a task runs", ON_LINUX, (t) => {
  const cli = scripted({ cwd: project(FILES) });
  cli.load(bash("sh job.sh"), end("Plan"), write("answer.txt", "42\n"), end("It cannot be written."), end("So it is."));
  makeReadOnly(t, cli.cwd);
  const before = snapshot(cli.cwd, () => false);
  const { status, stderr } = printUnprivileged(cli, "/toolflow Fix it", "/toolflow export", "/toolflow rollback -y");
  assert.match(stderr, /could not shorten this result \(EACCES.*Task complete.*export: EACCES/s);
  assert.ok(JSON.stringify(cli.requests()[1]).includes(JSON.stringify(LOG).slice(1, -1)));
  assert.deepEqual([status, snapshot(cli.cwd, () => false)], [0, before]);
});

test("with stores and a temporary folder that cannot be written, a task runs and the guard holds", ON_LINUX, (t) => {
  const temporary = scratchFolder("tmp");
  const turns = [bash(disguised("echo looked")), end("Plan"), bash(disguised("rm .env; echo no > answer.txt"))];
  const cli = scripted({ cwd: project(FILES), env: { TMPDIR: temporary } });
  cli.load(...turns, end("Done"), write("answer.txt", "42\n"), end("Done"), end("Right"));
  fs.mkdirSync(join(cli.agentDir, "toolflow"));
  makeReadOnly(t, join(cli.agentDir, "toolflow"), temporary);
  const { stderr } = printUnprivileged(cli, "/toolflow Fix it");
  assert.match(stderr, /could not be stored \(EACCES.*\.env was deleted, and has been put back.*Task complete/s);
  assert.match(JSON.stringify(cli.requests()), /"looked\\n".*answer.txt:1: error: not a number/);
  assert.equal(fs.readFileSync(join(cli.cwd, ".env"), "utf8"), SECRET);
});

test("with no git, digests, the guard, tasks and undo work", async (t) => {
  const [cwd, bin] = [project(FILES), scratchFolder("bin")];
  for (const name of ["sh", "bash", "cat", "rm", "base64", "make", "grep"])
    fs.symlinkSync(pathOf(name), join(bin, name));
  setVariables(t, { PATH: bin });
  ownStores(t);
  const pi = await open(t, { cwd });
  const [log, refused, , undone] = await pi.play(
    "/toolflow Fix it",
    ...[bash("sh job.sh"), bash("rm notes.md"), end("Plan")],
    ...[bash(disguised("rm .env")), write("answer.txt", "42\n"), end("Done"), end("Right")],
  );
  assert.ok(log.text.includes(FAILURE) && ARCHIVE.test(log.text));
  assert.match(refused.text, /read-only/);
  assert.match(undone.text, /has been put back/);
  assert.match(pi.notices.at(-1), /^Task complete/);
  await pi.play("/toolflow rollback --yes");
  assert.deepEqual([".env", "notes.md", "answer.txt"].map(pi.file), [SECRET, "Notes\n", "41\n"]);
});
