// The protected files that the agent has made itself, in a real Pi.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { disguised, openProject, SECRET, waitFor } from "./support/guard-project.js";

const REFUSED = /guard refused this call/;
const files = { ".env.example": "PORT=\n", ".env.test": "A=1\n" };

async function runFreely(pi, ...commands) {
  for (const command of commands) {
    const { text, isError } = await pi.bash(command);
    assert.ok(!isError && !/guard/.test(text), `${command}: ${text}`);
  }
}

test("the agent may edit and clean up what it has made", async (t) => {
  const pi = await openProject(t, { files });
  await runFreely(pi, "cp .env .env.bak", "mv .env.bak .env.old", "rm .env.old");
  await runFreely(pi, "cp .env.example .env.local", "echo PORT=1 >> .env.local", "sed -i s/1/2/ .env.local");
  await runFreely(pi, disguised("rm .env.local"));
  await runFreely(pi, disguised("git init -q c; echo x > c/.gitignore; echo v > c/Cargo.lock"), "rm -rf c");
  await runFreely(pi, "git clone -q . copy", "git -C copy switch -qc other", "rm -rf copy");
  await runFreely(pi, "mkdir dist; cp yarn.lock .env dist/", "rm -rf dist");
  await runFreely(pi, disguised("mkdir out; cp yarn.lock .env.test out/"), "rm -rf out");
  await pi.call("write", { path: "web/.env", content: "A=1\n" });
  await pi.call("edit", { path: "web/.env", edits: [{ oldText: "1", newText: "2" }] });
  assert.equal(pi.read("web/.env"), "A=2\n");
  await runFreely(pi, "rm -r web");
});

test("a lock file of its own may be deleted, but not edited", async (t) => {
  const pi = await openProject(t);
  await runFreely(pi, disguised("echo v1 > Cargo.lock"));
  assert.match((await pi.bash("echo v2 > Cargo.lock")).text, REFUSED);
  await runFreely(pi, "rm Cargo.lock");
});

test("what somebody else has changed is protected like any other", async (t) => {
  const pi = await openProject(t, { files });
  await runFreely(pi, "cp .env.example .env.local", "git clone -q . copy");
  pi.write(".env.local", SECRET);
  execFileSync("git", ["-C", "copy", "switch", "-qc", "mine"], { cwd: pi.cwd });
  assert.match((await pi.bash("rm .env.local")).text, REFUSED);
  assert.match((await pi.bash("rm -rf copy")).text, /would delete copy\/\.git\./);
  await pi.bash(disguised("rm .env.local"));
  assert.equal(pi.read(".env.local"), SECRET);
  assert.match((await pi.bash("rm .env.local")).text, REFUSED);
});

test("what the user saves while a script runs is not the agent's", async (t) => {
  const pi = await openProject(t, { files });
  await runFreely(pi, "cp .env.example .env.local");
  const running = pi.bash(disguised(`touch begun; ${waitFor("saved")}`));
  while (pi.read("begun") === undefined) await sleep(10);
  for (const name of [".env.local", ".env.new", "saved"]) pi.write(name, "MINE=1\n");
  await running;
  for (const name of [".env.local", ".env.new"]) assert.match((await pi.bash(`rm ${name}`)).text, REFUSED);
});

test("moving a file, or having git bring it back, does not make it the agent's", async (t) => {
  const setUp = `git switch -qc other; mkdir web; echo B=1 > web/.env.ci; git add -A; git commit -qm Web; git switch -q main;
    mkdir held; echo C=1 > held/.env.held; git stash -qu; rm .env.test; mkdir node_modules; echo D=1 > node_modules/.env`;
  const pi = await openProject(t, { files, setUp });
  await sleep(30);
  for (const [command, file] of [
    ["mv api backend", "backend/.env"],
    ["mv node_modules found", "found/.env"],
    ["git show HEAD:.env.test > .env.test", ".env.test"],
    ["git switch -q other", "web/.env.ci"],
    [disguised("git stash pop -q"), "held/.env.held"],
  ]) {
    assert.ok(!(await pi.bash(command)).isError, command);
    assert.match((await pi.bash(`rm ${file}`)).text, REFUSED, command);
  }
});
