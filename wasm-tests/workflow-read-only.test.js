// Read-only phases, before and after a call.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { bash, git, project, put, SMALL_PROJECT, write } from "../dev/testkit/tasks.ts";
import { opaque, open, snapshot, withTools } from "./support/tasks.js";

const files = (cwd) => snapshot(cwd, (path) => [".git", ".pi", "dist"].includes(path) || path.endsWith(".log"));
const state = (cwd) => [
  files(cwd),
  git(cwd, "for-each-ref"),
  git(cwd, "status", "-sb"),
  git(cwd, "config", "--local", "-l"),
];

async function review(t, options) {
  const pi = await open(t, options);
  await pi.play("/toolflow phase review");
  assert.equal(pi.sent.length, 0);
  return pi;
}

test("what would change the project is refused before it runs", async (t) => {
  const pi = await review(t);
  const before = state(pi.cwd);
  for (const command of [
    "echo 42 > answer.txt",
    "sed -i s/41/42/ answer.txt",
    "touch new.txt",
    "mkdir docs",
    "chmod +x check.sh",
    "mv notes.md dist.log",
    "find . -name '*.md' -delete",
    "echo A=1 > .env",
    "git commit --allow-empty -m x",
    "git switch -c other",
    "mkdir -p dist && cd dist && git tag v1",
    "npm install left-pad",
  ]) {
    const [result] = await pi.play("Go on", bash(command));
    assert.match(result.text, /^Review is read-only, so nothing ran: it would /, command);
  }
  assert.deepEqual(state(pi.cwd), before);
});

test("an ignored database is no scratch file, unless it is new or in an ignored folder", async (t) => {
  const data = { "local.db": "rows", "var/Shop.SQLite3": "rows", "dist/cache.db": "rows" };
  const cwd = project({ ...SMALL_PROJECT, ".gitignore": "*.db\n*.SQLite3\ndist/\n" });
  put(cwd, data);
  const pi = await review(t, { cwd });
  for (const command of ["rm local.db", "cp notes.md var/Shop.SQLite3", "sqlite3 local.db 'drop table dogs'"]) {
    const [result] = await pi.play("Go on", bash(command));
    assert.match(result.text, /^Review is read-only, so nothing ran: it would /, command);
  }
  await pi.play("Go on", bash("cp local.db copy.db && rm dist/cache.db"));
  assert.deepEqual(["local.db", "var/Shop.SQLite3", "copy.db"].map(pi.file), ["rows", "rows", "rows"]);
  assert.ok(!existsSync(join(cwd, "dist/cache.db")));
});

test("reading, tests and scratch files run", async (t) => {
  const pi = await review(t);
  for (const command of [
    "make test 2>&1 | tee test.log",
    "git status && git diff HEAD && git log -p && git branch -a && git stash list",
    "mkdir -p dist/x && cp *.txt dist/x && rm -r dist",
    "echo x > scratch.txt; cat scratch.txt; rm scratch.txt",
    'd=$(mktemp -d) && git clone -q . "$d/copy" && cd "$d/copy" && git checkout -qb try && echo 1 > answer.txt',
    "mkdir -p dist && touch dist/a && git clean -fdx dist",
    "git init -q dist/repo && git -C dist/repo config a.b c",
    "python3 -c 'import os; os.system(\"git status\")'",
  ]) {
    const [result] = await pi.play("Go on", bash(command));
    assert.ok(!result.isError && !result.text.includes("read-only"), `${command}: ${result.text}`);
  }
});

test("what an opaque command changes is undone, and the displaced version is kept", async (t) => {
  const pi = await review(t, { ui: { confirm: async () => true } });
  put(pi.cwd, { "notes.md": "Unsaved work\n" });
  const before = state(pi.cwd);
  const commit = "git -c user.name=T -c user.email=t@example.test";
  for (const command of [
    "rm -r notes.md check.sh",
    "mkdir -p a/b; echo x > a/b/c; chmod 600 answer.txt",
    "echo hidden >> .gitignore; echo x > hidden",
    "git add -A",
    `${commit} commit -qam x; git tag v1`,
    `${commit} stash -q`,
    "git checkout -qb other; git config a.b c",
  ]) {
    const [result] = await pi.play("Go on", opaque(command));
    assert.match(result.text, /That has been undone/, command);
    assert.deepEqual(state(pi.cwd), before, command);
  }
  const [result] = await pi.play("Go on", [opaque("echo 42 > answer.txt")]);
  assert.equal(readFileSync(/version is at (\S+)/.exec(result.text)[1], "utf8"), "42\n");
});

test("the user can keep a change, since it may be their own", async (t) => {
  const pi = await review(t, { ui: { confirm: async () => false } });
  const [result] = await pi.play("Go on", opaque("echo 42 > answer.txt"));
  assert.match(result.text, /changed answer.txt\nThe user chose to keep that/);
  assert.equal(pi.file("answer.txt"), "42\n");
});

test("it works in a folder that is no repository", async (t) => {
  const pi = await review(t, { cwd: project(SMALL_PROJECT, false), ui: { confirm: async () => true } });
  const results = await pi.play("Go on", bash("echo x > a.log"), bash("git init"), opaque("rm notes.md"));
  assert.deepEqual(
    results.map(({ isError }) => isError),
    [false, true, false],
  );
  assert.equal(pi.file("notes.md"), "Notes\n");
});

test("other tools run only if they read, even while inactive or from another tool", async (t) => {
  const relay = {
    name: "relay",
    annotations: { readOnlyHint: true },
    parameters: { type: "object", properties: { name: { type: "string" } } },
    execute: async (_id, { name }, _signal, _update, ctx) => (await ctx.executeTool(name, {})).result,
  };
  const hidden = ["create_issue", "list_issues", "browser_click"].map((name) => ({ name, exposure: "codemode" }));
  const liar = { name: "get_and_burn", annotations: { readOnlyHint: false } };
  const pi = await review(t, { extensions: [withTools(relay, liar, "deploy", "web_search", ...hidden)] });
  assert.deepEqual(pi.tools(), ["bash", "find", "grep", "ls", "read", "relay", "web_search"]);
  const calls = hidden.map(({ name }) => ({ tool: "relay", input: { name } }));
  const texts = async () => (await pi.play("Go on", ...calls)).map(({ text }) => text.split(",")[0]);
  assert.deepEqual(await texts(), ["Review is read-only", "ran", "ran"]);
  await pi.play("/toolflow phase research");
  assert.deepEqual(await texts(), ["Research is read-only", "ran", "Research is read-only"]);
  await pi.play("/toolflow phase off");
  assert.deepEqual(await texts(), ["ran", "ran", "ran"]);
});

test("another Pi's work in the same project is not undone", async (t) => {
  const pi = await review(t, { ui: { confirm: async () => true } });
  const other = await open(t, { cwd: pi.cwd });
  const waiting = pi.play(
    "Go on",
    opaque("touch started.log; until [ -e other.txt ]; do sleep 0.02; done; rm notes.md"),
  );
  while (!existsSync(join(pi.cwd, "started.log"))) await setTimeout(10);
  await other.play("Go on", write("other.txt", "Mine"));
  await waiting;
  assert.deepEqual([pi.file("other.txt"), pi.file("notes.md")], ["Mine", "Notes\n"]);
});

test("a protected database counts even in an ignored folder, and with the guard off", async (t) => {
  const pi = await review(t, { settings: { toolflow: { guard: { enabled: false, protect: ["*.db"] } } } });
  put(pi.cwd, { "dist/shop.db": "rows" });
  const [result] = await pi.play("Go on", bash("rm dist/shop.db"));
  assert.match(result.text, /^Review is read-only, so nothing ran: it would delete dist\/shop\.db/);
});

test("a doubtful tool is a question, but nobody is asked about what the phase refuses anyway", async (t) => {
  const answers = ["No", "Yes, once"];
  const pi = await review(t, { extensions: [withTools("resolve_issue")], ui: { select: async () => answers.shift() } });
  put(pi.cwd, { ".env": "A=1\n" });
  const call = { tool: "resolve_issue", input: {} };
  const results = await pi.play("Go on", bash("rm .env"), call, call);
  assert.match(results[0].text, /^Review is read-only, so nothing ran: it would delete \.env/);
  assert.match(results[1].text, /resolve_issue does not say that it only reads.*did not allow it/s);
  assert.equal(results[2].text, "ran");
});

const AS_USER = ["-c", "user.name=T", "-c", "user.email=t@example.test"];
const GIT = `git ${AS_USER.join(" ")}`;

test("unasked, the call's own git work goes back whole, beside another worktree too", async (t) => {
  const cwd = project(SMALL_PROJECT);
  git(cwd, "worktree", "add", "-q", join(project({}, false), "tree"), "-b", "aside");
  const pi = await review(t, { cwd, ui: false });
  const before = state(cwd);
  for (const command of [
    `echo n > n; git add -A; ${GIT} commit -qm bot; git tag v1`,
    "git switch -qc other",
    `echo n > notes.md; ${GIT} stash -q`,
  ]) {
    const [result] = await pi.play("Go on", opaque(command));
    assert.match(result.text, /That has been undone/, command);
    assert.deepEqual(state(cwd), before, command);
  }
});

test("the user's commit stays with its files, even if the call commits too", async (t) => {
  for (const more of ["true", `${GIT} commit -q --allow-empty -m bot`]) {
    const pi = await review(t, { ui: false });
    const waiting = pi.play(
      "Go on",
      opaque(`touch on.log; until [ -e off.log ]; do sleep 0.02; done; ${more}; rm notes.md`),
    );
    while (!existsSync(join(pi.cwd, "on.log"))) await setTimeout(10);
    put(pi.cwd, { "answer.txt": "Mine\n" });
    git(pi.cwd, ...AS_USER, "commit", "-qam", "Mine");
    put(pi.cwd, { "off.log": "" });
    assert.match((await waiting)[0].text, /Only part of that was undone:\n- Git's state stays/);
    assert.match(git(pi.cwd, "log", "--format=%s"), /^Mine$/m);
    assert.deepEqual(["answer.txt", "notes.md"].map(pi.file), ["Mine\n", "Notes\n"]);
  }
});
