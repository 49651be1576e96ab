// Checkpoints, rollback and undo, on real files.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { bash, end, git, project, put, SMALL_PROJECT, write } from "../dev/testkit/tasks.ts";
import { chance, open, READING_TOOLS, snapshot } from "./support/tasks.js";

const { Store } = await import("../pkg-js/features/workflow/checkpoints/store.ts");

const NAMES = ["a", "b", "c d", "é日本", ":x", "-n", "*", "two\nlines", "q.txt"].map((name) =>
  Buffer.from(name).toString("latin1"),
);
if (process.platform === "linux") NAMES.push("not\xffutf8");
const CONTENTS = ["", "one\n", "two\n", "crlf\r\nmixed\n", "\xef\xbb\xbfbom", "\0\xff\x01", "$Id$\n"];
const sh = (cwd, script) => execFileSync("sh", ["-ec", script], { cwd });

/** Writes, deletes, moves and re-modes files, links and folders, each over whatever is there. */
function churn(cwd, { pick, below }, times) {
  const at = (path) => Buffer.concat([Buffer.from(`${cwd}/`), Buffer.from(path, "latin1")]);
  const stats = (path) => fs.lstatSync(at(path), { throwIfNoEntry: false });
  function remove(path) {
    if (!stats(path)?.isDirectory()) return stats(path) && fs.unlinkSync(at(path));
    for (const name of fs.readdirSync(at(path), "latin1")) remove(`${path}/${name}`);
    fs.rmdirSync(at(path));
  }
  for (let left = times; left > 0; left--) {
    let path = pick(NAMES);
    for (let depth = below(3); depth > 0; depth--) {
      if (!stats(path)?.isDirectory()) {
        remove(path);
        fs.mkdirSync(at(path));
      }
      path += `/${pick(NAMES)}`;
    }
    const action = pick(["write", "write", "write", "link", "folder", "delete", "mode", "mode"]);
    if (action === "mode" && stats(path) && !stats(path).isSymbolicLink()) {
      fs.chmodSync(at(path), pick(stats(path).isFile() ? [0o600, 0o755, 0o644, 0o700, 0o664] : [0o700, 0o755, 0o775]));
      continue;
    }
    if (action !== "write" || !stats(path)?.isFile()) remove(path);
    if (action === "link") fs.symlinkSync(pick(["a", "../b", "nowhere", "."]), at(path));
    else if (action === "folder") fs.mkdirSync(at(path));
    else if (action !== "delete") fs.writeFileSync(at(path), pick(CONTENTS), "latin1");
  }
}

test("rollback and its undo are exact on generated trees", async (t) => {
  for (let seed = 1; seed <= 10; seed++) {
    const random = chance(seed);
    const cwd = project({ ".gitattributes": "* text=auto eol=crlf ident\n" }, seed % 2 === 0);
    const pi = await open(t, { cwd });
    const states = [];
    for (const phase of ["research", "implement"]) {
      churn(cwd, random, 30);
      states.push(snapshot(cwd));
      await pi.play(`/toolflow phase ${phase}`);
    }
    churn(cwd, random, 30);
    states.push(snapshot(cwd));
    for (const [name, index] of [
      ["implement", 1],
      ["undo", 2],
      ["research", 0],
      ["undo", 2],
      ["undo", 0],
    ]) {
      await pi.play(`/toolflow rollback ${name} --yes`);
      assert.deepEqual(snapshot(cwd), states[index], `seed ${seed}, ${name}: ${pi.notices.at(-1)}`);
    }
  }
});

test("it previews, and does nothing unless the user agrees", async (t) => {
  const asked = [];
  const pi = await open(t, { ui: { confirm: async (...question) => void asked.push(question.join("\n")) } });
  await pi.play("/toolflow Fix the answer", end("Plan"), bash("rm notes.md; echo 42 > answer.txt; touch new"));
  await pi.play("/toolflow rollback");
  assert.match(asked[0], /start of Implement\?\n +revert +answer.txt\n +delete +new\n +bring back notes.md\nIgnored/);
  assert.equal(pi.file("answer.txt"), "42\n");
  await pi.play("/toolflow rollback research --yes");
  assert.deepEqual([pi.file("answer.txt"), pi.tools()], ["41\n", READING_TOOLS]);
  await pi.play("/toolflow rollback undo --yes");
  assert.deepEqual([pi.file("answer.txt"), pi.footer()], ["42\n", "⌬ Implement"]);
});

test("ignored files and commits are left alone, even when the task changed the rules", async (t) => {
  const pi = await open(t);
  put(pi.cwd, { ".env": "SECRET=1", "dist/old.js": "old" });
  await pi.play("/toolflow phase implement");
  put(pi.cwd, { ".gitignore": "notes.md\n", "notes.md": "Rewritten", "dist/old.js": "built" });
  git(pi.cwd, "commit", "-qam", "Work");
  await pi.play("/toolflow rollback --yes");
  assert.deepEqual([".env", "dist/old.js", "notes.md"].map(pi.file), ["SECRET=1", "built", "Notes\n"]);
  assert.match(git(pi.cwd, "log", "-1"), /Work/);
  await pi.play("/toolflow rollback undo --yes");
  assert.deepEqual([".env", "notes.md"].map(pi.file), ["SECRET=1", "Rewritten"]);
});

test("a folder with ignored files is never cleared to make room", async (t) => {
  const pi = await open(t);
  await pi.play("/toolflow phase implement");
  sh(pi.cwd, "rm notes.md; mkdir notes.md; echo keep > notes.md/a.log; echo 1 > answer.txt");
  await pi.play("/toolflow rollback --yes");
  assert.match(pi.notices.at(-1), /Could not put back notes.md/);
  assert.deepEqual(["notes.md/a.log", "answer.txt"].map(pi.file), ["keep\n", "41\n"]);
});

test("nested repositories, and ignored files that git tracks, are covered", async (t) => {
  const pi = await open(t);
  sh(pi.cwd, "git init -q inner; echo 1 > inner/a; echo 1 > kept.log; git add -f kept.log");
  const before = snapshot(pi.cwd);
  await pi.play("/toolflow phase implement");
  sh(pi.cwd, "echo 2 > inner/a; echo 2 > inner/b; echo 2 > kept.log");
  await pi.play("/toolflow rollback --yes");
  assert.deepEqual(snapshot(pi.cwd), before);
});

test("a file that is too large to keep is named and left", async (t) => {
  const pi = await open(t);
  await pi.play("/toolflow phase implement");
  fs.truncateSync(join(pi.cwd, "notes.md"), 65 << 20);
  await pi.play("/toolflow rollback --yes");
  assert.match(pi.notices.at(-1), /over 64 MB or unreadable: notes.md/);
  assert.equal(fs.statSync(join(pi.cwd, "notes.md")).size, 65 << 20);
});

test("a folder that is too large is said to be so at the start, and the task runs", async (t) => {
  const pi = await open(t, { settings: { toolflow: { workflow: { maxFiles: 3 } } } });
  await pi.play("/toolflow Fix the answer", end("Plan"), write("answer.txt", "42\n"), end("Done"));
  assert.match(pi.notices[0], /too large to checkpoint: it has more than 3 files/);
  assert.match(pi.sent.at(-1).text, /has no diff of the task/);
  await pi.play("/toolflow rollback --yes");
  assert.match(pi.notices.at(-1), /could not be taken/);
});

test("two stores of one project work at once, and old checkpoints are pruned", async () => {
  const cwd = project(SMALL_PROJECT);
  const stores = [new Store(cwd, 1000), new Store(cwd, 1000)];
  const ids = [];
  for (const content of ["1", "2", "3"]) {
    put(cwd, { "answer.txt": content });
    const [one, other] = await Promise.all(stores.map((store) => store.take()));
    assert.equal(one.tree, other.tree);
    ids.push(stores[0].keep(one));
  }
  fs.utimesSync(join(stores[0].git.folder, "points", ids[0]), 0, 0);
  await stores[1].prune(14);
  assert.equal(stores[0].open(ids[0]), undefined);
  assert.match(await stores[0].diff(stores[0].open(ids[1]), await stores[0].take()), /-2\n.*\+3/s);
});

test("rollback spares files that were ignored before, and an earlier rollback can still be undone", async (t) => {
  const cwd = project({ "src/a.js": "a\n", ".gitignore": "/src/local.json\n" });
  sh(cwd, "echo mine > src/local.json; mkdir data; echo '*' > data/.gitignore; echo rows > data/x.csv; sleep 0.1");
  const pi = await open(t, { cwd });
  await pi.play("/toolflow phase implement");
  sh(cwd, "sleep 0.1; mv src lib; echo '*.tmp' > data/.gitignore; echo new > notes.md");
  await pi.play("/toolflow rollback --yes");
  const exist = (...paths) => paths.map((path) => fs.existsSync(join(cwd, path)));
  assert.deepEqual(exist("src/a.js", "lib/local.json", "data/x.csv", "lib/a.js", "notes.md"), [
    true,
    true,
    true,
    false,
    false,
  ]);

  const [id] = /[0-9a-f]{20}/.exec(pi.notices.at(-1));
  sh(cwd, "echo b > src/a.js");
  await pi.play("/toolflow rollback --yes");
  await pi.play(`/toolflow rollback ${id} --yes`);
  assert.deepEqual(exist("notes.md", "lib/a.js"), [true, true]);
});

test("a file that was ignored is spared however it was moved or edited, and a renamed one is not", async (t) => {
  const text = "A line that stays.\n".repeat(20);
  const cwd = project({ "src/a.js": text, "b.js": "b\n", ".gitignore": "/src/*.json\n/cache/\n" });
  sh(cwd, "mkdir cache logs; touch cache/kept cache/taken src/one.json src/two.json src/three.json mine logs/a");
  sh(cwd, "echo /mine > .git/info/exclude; echo /logs/a >> .git/info/exclude; sleep 0.1");
  const pi = await open(t, { cwd });
  await pi.play("/toolflow phase implement");
  // Unlike `>>`, `sed -i` makes a new file, so a birth time tells nothing.
  sh(cwd, "mv src lib; mv cache store; mv store/taken lib/three.json .; mv three.json 3.txt; : > .git/info/exclude");
  sh(cwd, "for f in lib/* store/kept taken 3.txt mine logs/new b.js; do echo more >> $f; done");
  sh(cwd, "sed -i.bak s/more/other/ lib/two.json store/kept mine; rm lib/*.bak store/*.bak mine.bak");
  await pi.play("/toolflow rollback --yes");
  const files = fs.globSync("**", { cwd }).filter((path) => fs.statSync(join(cwd, path)).isFile());
  const spared = ["3.txt", "lib/one.json", "lib/two.json", "logs/a", "mine", "store/kept", "taken"];
  assert.deepEqual(files.sort(), [...spared, "b.js", "src/a.js"].sort());
});

test("a rollback names what is still staged", async (t) => {
  const pi = await open(t);
  const work = bash("echo 42 > answer.txt && git mv notes.md more.md && git add answer.txt && echo 1 > loose.txt");
  await pi.play("/toolflow --quick Move the notes", work);
  await pi.play("/toolflow rollback --yes");
  assert.match(pi.notices.at(-1), /still has other versions staged: answer\.txt, more\.md, notes\.md\. git reset/);
});
