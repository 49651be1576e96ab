// The second layer, in a real Pi.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, readlinkSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { agentDir } from "../dev/testkit/pi.ts";
import { disguised, keptIn, openProject, SECRET, waitFor } from "./support/guard-project.js";

const COUNT_ORDERS = "import sqlite3; print(len(list(sqlite3.connect('shop.db').execute('select * from orders'))))";
const bashCall = (command) => ({ tool: "bash", input: { command } });

test("a git tool's work on .git is git's own, and another tool's is reported", async (t) => {
  const branching = (name) => ({
    name,
    label: name,
    description: "Switches to a new branch",
    parameters: { type: "object", properties: {} },
    async execute(_id, _input, _signal, _onUpdate, { cwd }) {
      execFileSync("git", ["switch", "-qc", name], { cwd });
      return { content: [{ type: "text", text: "done" }], details: {} };
    },
  });
  const pi = await openProject(t, { customTools: ["git_checkout", "digit_count"].map(branching) });
  assert.equal((await pi.call("git_checkout", {})).text, "done");
  assert.match((await pi.call("digit_count", {})).text, /\.git\/HEAD was changed/);
});

test("a change to a database in use is reported, and nothing is put back under its program", async (t) => {
  const pi = await openProject(t, { settings: { toolflow: { guard: { protect: ["*.db"] } } } });
  const sql = (text) =>
    disguised(
      `'${process.execPath}' --no-warnings -e "new (require('node:sqlite').DatabaseSync)('shop.db').exec('${text}')"`,
    );
  const server = new DatabaseSync(join(pi.cwd, "shop.db"));
  t.after(() => server.close());
  server.exec("pragma journal_mode=wal; create table orders (n); insert into orders values (1), (2)");
  assert.match((await pi.bash(sql("delete from orders where n = 1"))).text, /shop\.db-wal was changed/);
  assert.doesNotMatch((await pi.bash(sql("pragma wal_checkpoint(truncate)"))).text, /has been put back/);
  assert.equal(execFileSync("python3", ["-c", COUNT_ORDERS], { cwd: pi.cwd, encoding: "utf8" }), "1\n");
});

test("deleted files are put back, with their folders, modes and links, and nobody is asked", async (t) => {
  const ui = { confirm: () => assert.fail("asked") };
  const setUp = "chmod 640 .env; ln -s .env .env.local";
  const pi = await openProject(t, {
    ui,
    setUp,
    files: { Makefile: "clean:\n\trm -r .env* api yarn.lock .gitignore .git/HEAD\n" },
  });
  const result = await pi.bash("make -s clean && echo cleaned");
  assert.deepEqual([".env", "api/.env", "yarn.lock", ".gitignore"].map(pi.read), [SECRET, SECRET, "v1\n", ".env\n"]);
  assert.match(pi.read(".git/HEAD"), /main/);
  assert.equal(statSync(join(pi.cwd, ".env")).mode & 0o777, 0o640);
  assert.equal(readlinkSync(join(pi.cwd, ".env.local")), ".env");
  assert.equal(result.content[0].text, "cleaned\n");
  assert.match(result.content[1].text, /api\/\.env was deleted, and has been put back/);
  assert.equal(pi.notices.length, 1);
  assert.match(pi.notices[0], /api\/\.env was deleted, and has been put back.*To let the agent/s);
  assert.doesNotMatch(pi.notices[0], /the user/);
});

test("without a UI a changed .env is restored, and the displaced version is private and outside the project", async (t) => {
  const pi = await openProject(t);
  const { text } = await pi.bash(disguised("echo KEY=swordfi > .env"));
  assert.equal(pi.read(".env"), SECRET);
  const copy = keptIn(text);
  assert.ok(copy.startsWith(agentDir));
  assert.ok(pi.stderr().includes(copy));
  assert.equal(readFileSync(copy, "utf8"), "KEY=swordfi\n");
  assert.deepEqual(
    [copy, dirname(copy)].map((path) => statSync(path).mode & 0o077),
    [0, 0],
  );
  assert.doesNotMatch(JSON.stringify([pi.requests, pi.session.sessionManager.getEntries()]), /hunter2|swordfi/);
  assert.equal(execFileSync("git", ["status", "--porcelain"], { cwd: pi.cwd, encoding: "utf8" }), "");
});

test("with a UI the user decides, and the other version is kept", async (t) => {
  const answers = [false, true];
  const confirm = async () => {
    assert.match(pi.read(".env"), /^NEW/);
    if (answers[0]) pi.write(".env", "SAVED=while asked\n");
    return answers.shift();
  };
  const pi = await openProject(t, { ui: { confirm } });
  const declined = await pi.bash(disguised("echo NEW=1 > .env"));
  assert.match(declined.text, /user chose to keep/);
  assert.deepEqual([pi.read(".env"), readFileSync(keptIn(declined.text), "utf8")], ["NEW=1\n", SECRET]);

  const accepted = await pi.bash(disguised("echo NEW=2 > .env"));
  assert.deepEqual([pi.read(".env"), readFileSync(keptIn(accepted.text), "utf8")], ["NEW=1\n", "SAVED=while asked\n"]);
  await pi.ask("/toolflow displaced");
  assert.ok(pi.notices.at(-1).includes(keptIn(declined.text)));
});

test("what the user saves or creates between calls is the new state to protect", async (t) => {
  const pi = await openProject(t);
  await pi.bash(disguised("true"));
  pi.write(".env", "MINE=1\n");
  pi.write("new/deep/.env", "MINE=2\n");
  assert.doesNotMatch((await pi.bash(disguised("true"))).text, /guard/);
  await pi.bash(disguised("rm -r .env new"));
  assert.deepEqual([".env", "new/deep/.env"].map(pi.read), ["MINE=1\n", "MINE=2\n"]);
});

test("a rewritten lock file and a changed .git are reported, not reverted", async (t) => {
  const pi = await openProject(t);
  const { text } = await pi.bash(disguised("echo v2 > yarn.lock"));
  assert.match(text, /yarn\.lock was changed, and was not put back/);
  assert.deepEqual([pi.read("yarn.lock"), readFileSync(keptIn(text), "utf8")], ["v2\n", "v1\n"]);
  assert.match((await pi.bash(disguised("git config a.b c"))).text, /\.git\/config was changed, and was not put back/);
  assert.doesNotMatch((await pi.bash(disguised("touch yarn.lock .env; git status"))).text, /guard/);
  assert.match((await pi.bash(disguised("rm -rf .git"))).text, /\.git was deleted, and cannot be put back/);
  assert.ok(!existsSync(join(pi.cwd, ".git")));
});

test("a lock file that a plain program rewrote through an unknown path is put back", async (t) => {
  const pi = await openProject(t);
  const { text } = await pi.bash("echo kcol.nray | rev | xargs truncate -s 1");
  assert.deepEqual([pi.read("yarn.lock"), readFileSync(keptIn(text), "utf8")], ["v1\n", "v"]);
});

test("git switching branch is its own work, even from a script, and so is renaming a folder", async (t) => {
  const setUp = `echo A=1 > .env.test; git add -A; git commit -qm Test; git switch -qc other; git rm -q yarn.lock;
    echo A=2 > .env.test; git commit -qam Other; git switch -q main`;
  const pi = await openProject(t, { setUp });
  assert.doesNotMatch((await pi.bash("git switch other")).text, /guard/);
  assert.deepEqual(["yarn.lock", ".env.test"].map(pi.read), [undefined, "A=2\n"]);
  await pi.bash("git switch main");
  await pi.bash(disguised("git switch other; mv api backend; rm .env"));
  assert.deepEqual(["yarn.lock", ".env.test", "api/.env"].map(pi.read), [undefined, "A=2\n", undefined]);
  assert.deepEqual([".env", "backend/.env"].map(pi.read), [SECRET, SECRET]);
});

test("a tracked .env may be stashed and popped, but unsaved work in it is not discarded", async (t) => {
  const pi = await openProject(t, { files: { ".env.test": "A=1\n" }, setUp: "echo A=22 > .env.test" });
  for (const [command, expected] of [
    ["git stash", "A=1\n"],
    ["git stash pop", "A=22\n"],
  ]) {
    assert.doesNotMatch((await pi.bash(command)).text, /guard/);
    assert.equal(pi.read(".env.test"), expected);
  }
  await pi.bash("git reset --hard");
  assert.equal(pi.read(".env.test"), "A=22\n");
});

test("git may remove a worktree's tracked files, but not its untracked or changed ones", async (t) => {
  const setUp = "for w in a b c; do git worktree add -q $w; done; echo B=1 > c/.env; echo B=2 > c/.env.test";
  const pi = await openProject(t, { files: { ".env.test": "A=1\n" }, setUp });
  await pi.bash("git worktree add wt -b w");
  for (const command of ["git worktree remove wt", "git worktree remove a", disguised("git worktree remove b")]) {
    assert.doesNotMatch((await pi.bash(command)).text, /guard/, command);
  }
  assert.ok(!["wt", "a", "b"].some((name) => existsSync(join(pi.cwd, name))));
  await pi.bash("git worktree remove --force c");
  assert.deepEqual(["c/.env", "c/.env.test", "c/yarn.lock"].map(pi.read), ["B=1\n", "B=2\n", undefined]);
});

test("git may clear a submodule's folder, but not the .env in it", async (t) => {
  const setUp = "git -c protocol.file.allow=always submodule -q add ./ lib; git commit -qm Lib; echo B=1 > lib/.env";
  const pi = await openProject(t, { setUp });
  await pi.bash("git submodule deinit -f lib");
  assert.deepEqual(["lib/.env", "lib/yarn.lock", "lib/.git"].map(pi.read), ["B=1\n", undefined, undefined]);
});

test("a .env that git deletes is put back if no ref reaches its content", async (t) => {
  const pi = await openProject(t, { setUp: "echo A=1 > .env.local" });
  await pi.bash("git add -A; git commit -qm oops");
  assert.match((await pi.bash("git reset --hard HEAD~1")).text, /\.env\.local was deleted, and has been put back/);
  await pi.bash("git switch -qc other; git add -A; git commit -qm Kept");
  assert.doesNotMatch((await pi.bash("git switch main")).text, /guard/);
  assert.equal(pi.read(".env.local"), undefined);
});

test("a chmod that changes nothing is no change", async (t) => {
  const pi = await openProject(t);
  assert.doesNotMatch((await pi.bash("chmod -R u+w .")).text, /guard/);
});

test("parallel calls are compared once, after the last", async (t) => {
  const pi = await openProject(t);
  const results = await pi.ask("Go on.", [
    [
      bashCall(
        disguised(
          `mv yarn.lock aside; echo X=1 > .env; touch begun; ${waitFor("ended")}; sleep 0.2; mv -n aside yarn.lock`,
        ),
      ),
      bashCall(disguised(`${waitFor("begun")}; touch ended`)),
      bashCall("rm api/.env"),
    ],
  ]);
  assert.deepEqual([".env", "yarn.lock", "aside"].map(pi.read), [SECRET, "v1\n", undefined]);
  assert.deepEqual(
    results.map(({ text }) => text.match(/\S+ was \w+/g)),
    [[".env was changed"], null, null],
  );
});

test("a sibling that another extension refuses does not hold the check back", async (t) => {
  const refuser = (pi) => pi.on("tool_call", ({ input }) => (input.command === "make" ? { block: true } : undefined));
  const pi = await openProject(t, { extensions: [refuser] });
  const [first] = await pi.ask("Go on.", [[bashCall(disguised("rm .env")), bashCall("make")]]);
  assert.match(first.text, /has been put back/);
});

test("damage is undone after a time-out", async (t) => {
  const pi = await openProject(t);
  const { text } = await pi.bash(disguised("rm .env; sleep 60"), { timeout: 1.5 });
  assert.match(text, /timed out.*has been put back/s);
  assert.equal(pi.read(".env"), SECRET);
});

test("damage is undone after an abort", async (t) => {
  const pi = await openProject(t);
  const running = pi.bash(disguised("echo X=1 > .env; touch begun; sleep 60"));
  while (pi.read("begun") === undefined) await sleep(10);
  await pi.session.abort();
  assert.match((await running).text, /aborted.*has been put back/s);
  assert.equal(pi.read(".env"), SECRET);
});

test("the news comes after a digest, whole", async (t) => {
  const pi = await openProject(t);
  const { content } = await pi.bash(
    disguised("rm .env; seq -f 'Compiling module %g' 3000; echo 'error: broken'; exit 1"),
  );
  assert.match(content[0].text, /toolflow\/runs/);
  assert.match(content.at(-1).text, /^ToolFlow's guard.*has been put back/s);
});

test("a file that cannot be put back is kept, and nothing is written through a new link", async (t) => {
  const pi = await openProject(t);
  const { text } = await pi.bash(disguised("rm -r api; mkdir other; ln -s other api"));
  assert.match(text, /could not be put back \(.*has become a link\)/);
  assert.deepEqual([pi.read("other/.env"), readFileSync(keptIn(text), "utf8")], [undefined, SECRET]);
});

test("displaced versions are stored in format 1, and expire", async (t) => {
  const pi = await openProject(t, { settings: { toolflow: { guard: { keepDays: 2 } } } });
  const first = keptIn((await pi.bash(disguised("echo 1 > .env"))).text);
  const file = join(first, "../../about.json");
  const about = JSON.parse(readFileSync(file, "utf8"));
  assert.deepEqual([about.format, about.project, about.path, about.kind], [1, pi.cwd, join(pi.cwd, ".env"), "file"]);
  writeFileSync(file, JSON.stringify({ ...about, time: new Date(Date.now() - 3 * 86_400_000).toISOString() }));
  const second = keptIn((await pi.bash(disguised("echo 2 > .env"))).text);
  await pi.session.extensionRunner.emit({ type: "session_shutdown", reason: "quit" });
  assert.deepEqual([first, second].map(existsSync), [false, true]);
});
