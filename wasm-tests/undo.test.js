// Undo, redo and diff in a real Pi, on real files and repositories.
import assert from "node:assert/strict";
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { scratchFolder } from "../dev/testkit/pi.ts";
import { bash, end, put, write } from "../dev/testkit/tasks.ts";
import { ownStores, setVariables } from "./support/faults.js";
import { opaque, open, READING_TOOLS } from "./support/tasks.js";

const PROJECT = `seq -f 'line %g' 40 > app.txt; echo b > b.txt; printf 'data/\\nbuild/\\n*.local\\n' > .gitignore
  git init -qb main; git add -A; git commit -qm start`;
const CLEAN = 'test -z "$(git status --porcelain)"';
const UPSTREAM =
  "git clone -q . ../up; (cd ../up; sed -i 's/line 30/theirs/' app.txt; echo t > t.txt; git add -A; git commit -qm up)";
const SUBMODULE =
  "git clone -q . ../lib; git -c protocol.file.allow=always submodule -q add ../lib lib; git commit -qm lib";
const UNDO = "/undo --yes";

async function openAt(t, setUp = "", options = {}) {
  const home = scratchFolder("home");
  const cwd = join(home, "code", "project");
  put(home, { ".gitconfig": "[user]\nname=Test\nemail=test@example.test\n" });
  setVariables(t, { HOME: home, GIT_CONFIG_GLOBAL: join(home, ".gitconfig") });
  fs.mkdirSync(cwd, { recursive: true });
  const sh = (script) => execSync(`set -e; ${script}`, { cwd, shell: "bash", stdio: "pipe", encoding: "utf8" });
  sh(`${PROJECT}; ${setUp}`);
  return { ...(await open(t, { cwd, ...options })), sh, home };
}

// A step is a command of the agent's, a list of them in one prompt, `user: <command>`, or what the user types.
// Each case runs twice: as commands that can be followed, and within a script that cannot.
const CASES = {
  "renames, modes, links and folders": [
    "mkdir -p src/empty; echo s > src/s; chmod 640 src/s; ln -s b.txt link",
    ["mv src lib; mv app.txt main.txt; chmod 755 b.txt; ln -sfn main.txt link; mkdir -p a/b; echo n > a/b/n", UNDO],
    'test -d src/empty -a ! -e lib -a ! -e a -a ! -e main.txt -a ! -x b.txt; test "$(stat -c %a src/s) $(readlink link)" = "640 b.txt"',
  ],
  "a file that was renamed and rewritten": ["", [["mv b.txt c.txt", "echo other > c.txt"], UNDO], CLEAN],
  "hard links": ["ln b.txt twin", ["echo X > b.txt", UNDO], "test b.txt -ef twin; grep -qx b twin"],
  "untracked and ignored files, but no build output": [
    "mkdir data build; echo 1 > data/d; echo o > build/o; echo n > notes; echo 1 > my.local",
    ["echo 2 > my.local; rm -r data notes; echo p > build/o", UNDO],
    'test "$(cat data/d my.local notes build/o | xargs)" = "1 1 n p"',
  ],
  "a test run's ignored output is no change": [
    "",
    ["echo X > b.txt", "mkdir build; echo o > build/o", UNDO],
    `${CLEAN}; test -f build/o`,
  ],
  "an ignored file that git tracks": [
    "mkdir build; echo k > build/k; git add -f build; git commit -qm k",
    ["rm -r build", UNDO],
    CLEAN,
  ],
  "files that the call itself had git ignore": [
    "",
    ["echo hid >> .gitignore; echo x > hid", UNDO],
    `${CLEAN}; test ! -e hid`,
  ],
  "files that the call stopped ignoring": [
    "mkdir data; echo 1 > data/d",
    [": > .gitignore", UNDO],
    `${CLEAN}; test -f data/d`,
  ],
  "an ignored file that moved with its folder": [
    "mkdir src; echo 1 > src/own.json; echo s > src/s; echo /src/own.json >> .gitignore",
    ["mv src lib", UNDO],
    "test -f src/own.json -a -f src/s -a ! -e lib",
  ],
  "a file that was moved in is not lost": [
    "echo mine > ../far; touch -d yesterday ../far",
    ["mv ../far .", UNDO],
    "cat far ../far 2>&- | grep -x mine",
  ],
  "what was staged": [
    "echo staged > b.txt; echo n > n; git add -A; git rm -q app.txt; echo later >> b.txt; git status -s > ../status",
    ["git reset -q --hard", UNDO],
    "git status -s | diff - ../status; git show :b.txt | grep -x staged; grep -x later b.txt",
  ],
  "what the agent staged": ["", [["git mv b.txt c.txt", "echo n > n; git add n"], UNDO], CLEAN],
  "a stash": ["echo mine >> b.txt; echo n > n", ["git stash -qu", UNDO], "grep -x mine b.txt; test -f n"],
  "a reset past a commit": [
    "echo two > b.txt; git commit -qam two",
    ["git reset -q --hard HEAD~1", UNDO],
    "grep -x two b.txt",
  ],
  "a pull": [UPSTREAM, ["echo X > b.txt", "git pull -q ../up main", UNDO], `${CLEAN}; test -f t.txt`],
  "a pull with no reflog, and converted line ends": [
    `${UPSTREAM}; git config core.logAllRefUpdates false; rm -r .git/logs; git config core.autocrlf true`,
    ["git pull -q ../up main; echo X > b.txt", UNDO],
    "grep -x b b.txt; grep theirs app.txt; test -f t.txt",
  ],
  "a pull and an edit of one file": [
    UPSTREAM,
    ["git pull -q ../up main; sed -i 's/line 3$/X/' app.txt", UNDO],
    `${CLEAN}; grep theirs app.txt`,
  ],
  "a pull over the user's edit": [
    `${UPSTREAM}; sed -i 's/line 3$/mine/' app.txt`,
    ["git pull -q --autostash ../up main; echo X > b.txt", UNDO],
    "grep mine app.txt; grep theirs app.txt; grep -x b b.txt",
  ],
  "a switch, in a reftable repository": [
    "git refs migrate --ref-format=reftable || true; git switch -qc other; mkdir o; echo o > o/o; git rm -q b.txt; git add -A; git commit -qm o; git switch -q main",
    [["git switch -q other", "echo X > app.txt"], UNDO],
    `${CLEAN}; test -f o/o -a ! -e b.txt`,
  ],
  "a forced switch": [
    "git branch other; echo 2 > b.txt; git commit -qam 2; echo mine > b.txt",
    ["git checkout -qf other", UNDO],
    "grep -x mine b.txt",
  ],
  "a merge that stops at a conflict": [
    `${UPSTREAM}; sed -i 's/line 30/ours/' app.txt; git commit -qam ours`,
    ["git pull -q --no-rebase ../up main; echo X > b.txt", UNDO],
    "grep theirs app.txt; test -f t.txt; grep -x b b.txt; git status -s | grep '^UU'",
  ],
  "a submodule": [
    `${SUBMODULE}; echo mine >> lib/b.txt`,
    ["git -C lib checkout -q .; rm lib/app.txt", UNDO],
    "grep -x mine lib/b.txt; test -f lib/app.txt",
  ],
  "a new clone": ["", ["git clone -q . copy", UNDO], "test ! -e copy"],
  "a new clone with the user's commit": [
    "",
    ["git clone -q . copy", "user: git -C copy commit -qm mine --allow-empty", UNDO],
    "git -C copy fsck; git -C copy log | grep mine",
  ],
  "git settings that convert or hide": [
    `git config filter.up.clean 'tr a-z A-Z'; echo 'b.txt filter=up' > .gitattributes; echo b > b.txt; git add --renormalize .; git commit -qm f
    git update-index --assume-unchanged app.txt; sed -i 's/line 1$/mine 1/' app.txt; git config core.trustCtime false; sleep 0.05`,
    ["rm app.txt b.txt", UNDO],
    "grep -x b b.txt; grep mine app.txt",
  ],
  "the user's edits between and after": [
    "",
    [
      "sed -i 's/line 3$/X/' app.txt",
      "user: sed -i 's/line 4$/mine/' app.txt; chmod +x app.txt",
      "echo Y >> app.txt",
      "user: echo too >> app.txt",
      UNDO,
      UNDO,
    ],
    "test -x app.txt; test \"$(git diff -U0 | grep '^[-+][^-+]' | xargs)\" = '-line 4 +mine +too'",
  ],
  "lines that return where the user has added others": [
    "echo MINE1 >> b.txt",
    ["git checkout -q -- .", "user: echo MINE2 >> b.txt", UNDO],
    'test "$(xargs < b.txt)" = "b MINE1 MINE2"',
  ],
  "a conflict leaves one file, and the next undo goes on": [
    "",
    ["echo 1 > one", "echo X > b.txt; echo n > n; rm app.txt", "user: echo mine > b.txt; echo mine >> n", UNDO, UNDO],
    "grep -x mine b.txt; grep -x mine n; test -f app.txt -a ! -e one",
  ],
  "paths, and then the rest": [
    "",
    [
      "mkdir 'a dir'; echo 1 > 'a dir/1'; echo X > b.txt",
      "echo 2 > two",
      '/undo -y -- "a dir"',
      "user: test ! -e 'a dir' -a -f two; grep X b.txt",
      UNDO,
      UNDO,
    ],
    CLEAN,
  ],
  "redo keeps what the user wrote since": [
    "",
    ["echo X >> app.txt", UNDO, "user: sed -i 1s/.*/mine/ app.txt", "/redo -y"],
    "grep X app.txt; grep mine app.txt",
  ],
};

for (const [name, [setUp, steps, check]] of Object.entries(CASES)) {
  test(name, async (t) => {
    for (const call of [bash, opaque]) {
      const pi = await openAt(t, setUp);
      for (const step of steps) {
        if (`${step}`.startsWith("user: ")) pi.sh(step.slice("user: ".length));
        else if (`${step}`.startsWith("/")) await pi.play(step);
        else await pi.play("Go on", ...[step].flat().map(call));
      }
      assert.doesNotThrow(() => pi.sh(check), `${call.name}: ${pi.notices.join("\n")}\n${pi.sh("git status -s")}`);
    }
  });
}

test("owners, and files outside the project", {
  skip: process.getuid?.() !== 0 && "only root can give a file away",
}, async (t) => {
  const pi = await openAt(t, "chown 12:34 b.txt app.txt; echo kept > ../shared");
  await pi.play(
    "Go on",
    bash("rm b.txt; chown 0:0 app.txt; rm ../shared"),
    write(join(pi.home, ".config/new/rc"), "x"),
  );
  await pi.play(UNDO);
  assert.equal(pi.sh("stat -c %u:%g b.txt app.txt; cat ../shared; ls -A ~"), "12:34\n12:34\nkept\n.gitconfig\ncode\n");
});

test("the agent's committed edit goes, and a commit made while a script ran stays with its files", async (t) => {
  const pi = await openAt(t, "echo draft >> app.txt");
  await pi.play(
    "Go on",
    bash("echo X > b.txt; git commit -qm agent b.txt"),
    opaque("echo mine >> app.txt; git commit -qam user; touch new"),
  );
  await pi.play(UNDO);
  assert.equal(pi.sh("git log --format=%s; git status -s; cat b.txt"), "user\nagent\nstart\n M b.txt\nb\n");
  assert.doesNotMatch(pi.notices.join("\n"), /discarded/);
});

test("a prompt is summed up, shown and previewed, and nothing changes unless the user agrees", async (t) => {
  const asked = [];
  const pi = await openAt(t, "", { ui: { confirm: async (...question) => void asked.push(question.join("\n")) } });
  await pi.play("Tidy up", bash("sed -i 's/line 3$/X/' app.txt; rm b.txt; seq 2 > new"));
  assert.match(pi.notices.at(-1), /^Changed 3 files \(\+3 -2\): app\.txt, b\.txt, new\. /);
  await pi.play("/toolflow diff");
  pi.sh(`git apply -R --check <<'END'\n${pi.notices.at(-1)}\nEND`);
  await pi.play("/toolflow rollback");
  assert.match(
    asked[0],
    /before "Tidy up"\?\n +revert +app.txt +\+1 -1\n +bring back b.txt +\+1 -0\n +delete +new +\+0 -2\n$/,
  );
  assert.equal(pi.file("new"), "1\n2\n");
  await pi.play("/undo b.txt");
  assert.match(pi.notices.at(-1), /To name files, put -- before them/);
  await pi.play(UNDO);
  await pi.play("Go on");
  assert.match(pi.sent.at(-1).text, /The user put these files back.*\napp\.txt\nb\.txt\nnew/);
});

test("user and model are told at once when the user's work is discarded, and only then", async (t) => {
  const pi = await openAt(t, "echo mine >> app.txt; echo mine > notes; echo mine > moved");
  const harmless = [
    "echo X >> app.txt",
    "rm b.txt",
    "echo x > own",
    "rm own",
    "mv moved there",
    "git stash -q",
    "git stash pop -q",
  ];
  const results = await pi.play("Go on", ...[...harmless, "git checkout -q -- .", "rm notes"].map(bash));
  const told = results.map(({ text }) => /discarded the user's uncommitted work in (\S+)\. /.exec(text)?.[1]);
  assert.deepEqual(told.slice(0, harmless.length).filter(Boolean), []);
  assert.deepEqual(told.slice(harmless.length), ["app.txt", "notes"]);
  await pi.play(`${/\/undo -- .+/.exec(pi.notices[0])[0]} --yes`);
  assert.match(pi.file("app.txt"), /mine\n$/);
});

test("what an undo brings back is the user's again, and the warning stays in the session", async (t) => {
  for (const reloads of [[], ["/undo -y"], ["/redo -y"]]) {
    const pi = await openAt(t, "mkdir scratch; echo n > scratch/n; echo d > my.local");
    await pi.play("Go on", bash("git clean -qfd; echo X >> app.txt"));
    pi.sh("sed -i 1s/.*/mine/ app.txt");
    for (const command of ["/undo -y", "/redo -y", "/undo --yes"]) {
      if (reloads.includes(command)) await pi.session.reload();
      await pi.play(command);
    }
    const [{ text }] = await pi.play("Go on", bash("rm -rf scratch my.local app.txt"));
    assert.deepEqual(/work in (.+?)\. Unless/.exec(text)[1].split(", ").sort(), ["app.txt", "my.local", "scratch/n"]);
    const reports = pi.session.sessionManager.getBranch().filter((entry) => entry.customType === "toolflow-report");
    assert.match(JSON.stringify(reports), /discarded.*scratch\/n.*discarded.*my\.local/);
    assert.doesNotMatch(pi.sent.at(-1).text, /To have it back/);
  }
});

test("a conflict keeps one copy however often it is tried, and undo and redo say that nothing happened", async (t) => {
  const pi = await openAt(t);
  const answer = async (command) => pi.play(command).then(() => pi.notices.at(-1));
  assert.match(await answer("/redo"), /nothing to redo: no undo/);
  await pi.play("Go on", bash("echo X > b.txt"));
  pi.sh("echo mine > b.txt");
  const first = await answer(UNDO);
  assert.match(first, /^No file was changed.*earlier version is at .*passes over/s);
  assert.match(await answer("/redo"), /^There is nothing to redo: the last undo changed no file/);
  assert.equal(await answer(UNDO), first);
});

test("an ignored file that a call names is on the disk while the call runs", async (t) => {
  const agent = scratchFolder("agent");
  ownStores(t, agent);
  const pi = await openAt(t, "echo rows > my.local; mkdir data; echo more > data/my.db; sleep 0.1");
  const ids = pi.sh("git hash-object my.local data/my.db").trim().split("\n");
  await pi.play("Go on", opaque("true"));
  const [{ text }] = await pi.play("Go on", bash(`rm -r my.local data; ls -R ${agent}`));
  for (const id of ids) assert.ok(text.includes(id), text);
});

test("a file that a program has open, or that is too large to keep, is named and left", async (t) => {
  const pi = await openAt(t, "truncate -s 65M large");
  await pi.play("Go on", bash("echo X > b.txt; echo X >> large; echo X > app.txt"));
  const server = spawn("sh", ["-c", "exec 3>> b.txt; echo; read line"], { cwd: pi.cwd });
  t.after(() => server.kill());
  await once(server.stdout, "data");
  await pi.play(UNDO);
  assert.match(
    pi.notices.at(-1),
    /^Put 1 file back.*b\.txt \(a running program has it open\).*large \(there is no copy/s,
  );
});

test("in a home folder, or one that is too large, only what calls name is kept", async (t) => {
  for (const isHome of [true, false]) {
    const stores = ownStores(t);
    const pi = await openAt(
      t,
      "echo private > key; echo mine >> app.txt",
      isHome ? {} : { settings: { toolflow: { workflow: { maxFiles: 1 } } } },
    );
    if (isHome) process.env.HOME = pi.cwd;
    await pi.play("Go on", opaque("echo x > unseen"), bash("echo X > b.txt"));
    assert.equal(pi.sh(`grep -rl private ${stores} || true`), "");
    await pi.play(UNDO);
    assert.match(pi.notices.at(-1), /^Put 1 file back.*not watched whole/s);
    assert.deepEqual(["b.txt", "unseen"].map(pi.file), ["b\n", "x\n"]);
    if (isHome) continue;
    await pi.play("Go on", bash("git checkout -q ."));
    await pi.play(UNDO);
    assert.match(pi.file("app.txt"), /mine/);
  }
});

test("a large checkout costs no copies, and git finds its changes", async (t) => {
  const stores = ownStores(t);
  const pi = await openAt(
    t,
    "mkdir many; cd many; seq 2500 | split -l1 -da4; git add -A; git commit -qm many; sleep 2.1",
  );
  await pi.play("Go on", opaque("true"));
  assert.deepEqual(fs.globSync(join(stores, "checkpoints/*/blobs/*")), []);
  await pi.play("Go on", opaque("echo 9 > many/x0000; git add -A; rm many/x0001"));
  await pi.play(UNDO);
  assert.deepEqual(["many/x0000", "many/x0001"].map(pi.file), ["1\n", "2\n"]);
});

test("the oldest versions of all projects go when the cap is passed, and those in use stay", async (t) => {
  const stores = ownStores(t);
  const old = (name, days) => {
    put(stores, { [`checkpoints/${name}`]: Buffer.alloc(600_000) });
    fs.utimesSync(join(stores, "checkpoints", name), new Date(), new Date(Date.now() - days * 86_400_000));
    return join(stores, "checkpoints", name);
  };
  const others = [1, 2, 15].map((days) => old(`${"a".repeat(20)}/blobs/${days}`, days));
  const pi = await openAt(t, "echo mine > notes", { settings: { toolflow: { store: { maxSnapshotMegabytes: 1 } } } });
  await pi.play("Go on", opaque("true"));
  const [own] = fs.globSync(join(stores, "checkpoints/*/blobs/????????*"));
  fs.utimesSync(own, 0, 0);
  await pi.play("Go on", write("large", "x".repeat(30_000)));
  while (fs.existsSync(others[1])) await setTimeout(50);
  await pi.session.extensionRunner.emit({ type: "session_shutdown", reason: "quit" });
  assert.deepEqual([...others, own].map(fs.existsSync), [true, false, false, true]);
});

test("the files follow the user through the session's tree", async (t) => {
  const pi = await openAt(t, "", { ui: { confirm: async () => true } });
  const leaves = [];
  for (const word of ["one", "two"]) {
    await pi.play("Go on", bash(`echo ${word} >> b.txt`));
    leaves.push(pi.session.sessionManager.getLeafId());
  }
  await pi.session.navigateTree(leaves[0]);
  assert.equal(pi.file("b.txt"), "b\none\n");
  await pi.play("Go on", bash("echo other > other"));
  await pi.session.navigateTree(leaves[1]);
  assert.equal(pi.sh("cat b.txt; ls"), "b\none\ntwo\napp.txt\nb.txt\n");
  await pi.session.extensionRunner.emit({ type: "session_before_fork", entryId: leaves[0], position: "at" });
  assert.equal(pi.file("b.txt"), "b\none\n");
});

test("an edit while a check runs may be the user's and stays, but a deletion is taken back", async (t) => {
  const checks = [opaque("echo Mine > notes.md; rm -f Makefile").input.command];
  const pi = await open(t, { settings: { toolflow: { workflow: { checks } } } });
  await pi.play("/toolflow --quick Fix it", write("answer.txt", "42\n"));
  await pi.play(UNDO);
  assert.deepEqual(["notes.md", "answer.txt"].map(pi.file), ["Mine\n", "41\n"]);
  assert.match(pi.file("Makefile"), /^test/);
});

test("a task goes back with its files, by phase, and the user's edits stay", async (t) => {
  const pi = await open(t);
  await pi.play("/toolflow Fix the answer", end("Plan"), bash("echo 42 > answer.txt"));
  await pi.play("Go on", write("new", "x"));
  put(pi.cwd, { "notes.md": "Mine\n" });
  await pi.play("/toolflow rollback research --yes");
  assert.deepEqual([pi.file("answer.txt"), pi.file("notes.md"), pi.tools()], ["41\n", "Mine\n", READING_TOOLS]);
  await pi.play("/redo --yes");
  assert.deepEqual([pi.file("answer.txt"), pi.footer()], ["42\n", "⌬ Implement"]);
  await pi.play("Go on", end("Done"), end("Right"));
  await pi.play("After the task", write("later", "x"));
  await pi.play(UNDO);
  assert.match(pi.notices.at(-1), /^Put 1 file back as it was before "After the task"/);
  await pi.play(UNDO);
  assert.match(pi.notices.at(-1), /^Put 2 files back as they were at the start of Research/);
});
