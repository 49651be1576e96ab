// "Task complete" means that the checks ran and passed, and Review passed. Any other ending says what is so.
import assert from "node:assert/strict";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createCli } from "../dev/testkit/cli.ts";
import { scratchFolder } from "../dev/testkit/pi.ts";
import { bash, end, project, put, SMALL_PROJECT, sendBack, write } from "../dev/testkit/tasks.ts";
import { opaque, open } from "./support/tasks.js";

const workflow = (settings) => ({ settings: { toolflow: { workflow: settings } } });
const NO_RUNNER = { Makefile: "test:\n\tno-such-runner\n", "answer.txt": "41\n" };
const QUICK = "/toolflow --quick --craftsmanship off Make the answer 42";
const ANSWER = write("answer.txt", "42\n");

function cliWith(files, turns) {
  const script = join(scratchFolder("script"), "turns.json");
  writeFileSync(script, JSON.stringify(turns));
  return createCli({ cwd: project(files), env: { SCRIPTED_TURNS: script } });
}

for (const [status, exitCode, headline, files, prompt, turns] of [
  ["complete", 0, "Task complete.", SMALL_PROJECT, QUICK, [ANSWER, end("Done")]],
  [
    "failing",
    2,
    "Checks still failing",
    SMALL_PROJECT,
    QUICK,
    [write("answer.txt", "x"), ...Array(5).fill(end("Done"))],
  ],
  ["unverified", 3, "Nothing verified", NO_RUNNER, QUICK, [ANSWER, end("Done")]],
  [
    "stopped",
    4,
    "Task stopped",
    SMALL_PROJECT,
    "/toolflow Fix it",
    [
      end("Plan"),
      ANSWER,
      ...Array(3)
        .fill([end("Done"), sendBack("No")])
        .flat(),
    ],
  ],
  ["waiting", 5, "Task waiting", SMALL_PROJECT, QUICK, [ANSWER, "Which number?"]],
]) {
  test(`a task that is ${status} exits with ${exitCode}, and JSON has the outcome`, async () => {
    const run = await cliWith(files, turns).json(prompt);
    const events = run.stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const { data } = events.findLast(({ entry }) => entry?.customType === "toolflow-outcome").entry;
    assert.deepEqual(
      [run.status, data.exitCode, data.status, data.changed],
      [exitCode, exitCode, status, ["M answer.txt"]],
    );
    assert.ok(data.text.startsWith(headline) && run.stderr.includes(data.text), run.stderr);
  });
}

test("a task that cannot start exits with 1, and a program that embeds Pi keeps its own status", async (t) => {
  assert.equal((await cliWith(SMALL_PROJECT, []).print("/toolflow --quik Fix it")).status, 1);
  t.mock.method(console, "error", () => {});
  await (await open(t, { ui: false })).play(QUICK, "Which number?");
  assert.equal(process.exitCode, undefined);
});

test("a check that failed before is put to the model once, and the task can be resumed to mend it", async (t) => {
  const pi = await open(t, { cwd: project({ ...SMALL_PROJECT, "answer.txt": "none\n" }) });
  const [, asked] = await pi.play(QUICK, write("notes.md", "More\n"), end("Done."), end("Not my part."), "Done.");
  assert.match(asked.text, /has not ended.*as it already did before the task.*mend it.*not a number/s);
  assert.match(pi.notices.at(-1), /^Checks still failing.*\n`make test` failed, as it already did/);
  await pi.play("/toolflow resume", ANSWER, end("Mended."), "Done.");
  assert.match(pi.notices.at(-1), /^Task complete/);
});

test("a change that the model makes after the last phase is not verified", async (t) => {
  const pi = await open(t);
  await pi.play(QUICK, ANSWER, end("Done"), write("answer.txt", "43\n"), "Done.");
  assert.match(pi.notices.at(-1), /^Not all verified: the model changed files after/);
  const elsewhere = write(join(scratchFolder(), "message.txt"), "Fix");
  await pi.play("/toolflow resume", end("Done"), elsewhere, bash("git add -A"), "Done.");
  assert.match(pi.notices.at(-1), /^Task complete/);
});

test("a check that cannot run is named before the first change, and verifies nothing", async (t) => {
  const afterTests = "echo 'Tests: 3 passed, 3 total' && no-such-auditor";
  const checks = ["no-such-runner test", "false", afterTests, "python3 -m no_such_runner"];
  const pi = await open(t, workflow({ checks }));
  await pi.play(QUICK, ANSWER, "Shall I go on?");
  assert.match(
    pi.notices[0],
    /^`no-such-runner test` cannot run.*not found\n`python3.*No module.*\n.*workflow\.checks\.$/,
  );
});

test("a check that cannot run gives way to the next one detected, and then to the plan's", async (t) => {
  const manifest = JSON.stringify({ scripts: { test: "grep -qx 42 answer.txt" } });
  const next = await open(t, { cwd: project({ ...NO_RUNNER, "package.json": manifest }) });
  await next.play(QUICK, ANSWER, end("Done"), "Done.");
  assert.match(next.notices.at(-1), /^Task complete.\n`make test` could not run.\n`npm test` passed/);

  const seen = [];
  const other = (pi) => pi.on("tool_call", ({ input }) => void seen.push(input.command));
  const planned = await open(t, { cwd: project(NO_RUNNER), extensions: [other] });
  const plan = end("Steps: write it.\nVerify: `cat answer.txt`, then `grep -qx 42 answer.txt`");
  const [, held] = await planned.play(
    "/toolflow Fix it",
    plan,
    end("Done"),
    ANSWER,
    end("Done"),
    end("Right"),
    "Done.",
  );
  assert.match(held.text, /has not ended.*from the plan, failed/s);
  assert.match(planned.notices.at(-1), /^Task complete.*`grep -qx 42 answer.txt`, from the plan, passed/s);
  assert.deepEqual(new Set(seen.filter(Boolean)), new Set(["grep -qx 42 answer.txt"]));
});

test("checks run with the shell as Pi resolves it", async () => {
  const cli = cliWith(SMALL_PROJECT, [ANSWER, end("Done")]);
  cli.env.HOME = scratchFolder("home");
  symlinkSync("/bin/bash", join(cli.env.HOME, "shell"));
  const toolflow = { workflow: { checks: ['test "$GREETING $CI" = "hello true"'] } };
  const settings = { shellPath: "~/shell", shellCommandPrefix: "export GREETING=hello", toolflow };
  put(cli.agentDir, { "settings.json": JSON.stringify(settings) });
  assert.match((await cli.print(QUICK)).stderr, /^Task complete/);
});

test("checks run under the guard", async (t) => {
  for (const check of ["cp notes.md .env", opaque("cp notes.md .env").input.command]) {
    const pi = await open(t, { ...workflow({ checks: [check] }), ui: false });
    t.mock.method(console, "error", () => {});
    put(pi.cwd, { ".env": "KEY=mine\n" });
    await pi.play(QUICK, ANSWER, end("Done"), "Done.");
    assert.equal(pi.file(".env"), "KEY=mine\n");
  }
});

test("Review's diff passes other extensions' hooks, or else is left for the model to read", async (t) => {
  const hide = (pi) =>
    pi.on("tool_result", ({ content }) => ({
      content: content.map((block) => ({ ...block, text: block.text.replaceAll("Notes", "*****") })),
    }));
  const pi = await open(t, { extensions: [hide] });
  await pi.play("/toolflow Add a line", end("Plan"), bash("echo More >> notes.md"), end("Done"));
  assert.match(pi.sent.at(-1).text, /\*{5}\n\+More.*phase: Review/s);
  await pi.play("/toolflow phase review");
  await pi.play("Look again");
  assert.match(pi.file(/it is in (\S+)/.exec(pi.sent.at(-1).text)[1]), /Notes\n\+More/);
  assert.doesNotMatch(JSON.stringify(pi.sent), /Notes/);
});

test("words after a template that no blank takes reach the model", async () => {
  const cli = cliWith(SMALL_PROJECT, ["Which version?"]);
  mkdirSync(join(cli.agentDir, "prompts"));
  writeFileSync(join(cli.agentDir, "prompts/dep.md"), "Add the package $1.");
  await cli.print("/toolflow /dep left-pad but pin it");
  assert.match(JSON.stringify(cli.requests()[0]), /Add the package left-pad\..*but pin it/);
});

test("the ending points out uncommitted work that is gone", async (t) => {
  const pi = await open(t);
  put(pi.cwd, { "notes.md": "Notes\nMy draft\n" });
  await pi.play(QUICK, bash("git checkout -- notes.md"), ANSWER, end("Done"), "Done.");
  const ending = pi.notices.findLast((notice) => notice.startsWith("Task complete"));
  assert.match(ending, /Changed: M answer.txt, M notes.md\nYour uncommitted work is gone from notes.md/);
  await pi.play("/toolflow rollback start --yes");
  assert.equal(pi.file("notes.md"), "Notes\nMy draft\n");
});

test("no key file reaches Review, and no secret BLUEPRINT.md", async (t) => {
  const secret = "c0rrect_h0rse*Battery9";
  const pi = await open(t, workflow({ checks: [`test -n '${secret}'`] }));
  put(pi.cwd, { ".env": `DB_PASSWORD='${secret}'\n` });
  const makeKey = bash("echo $((6000 + 42))th > dev.pem");
  await pi.play(`/toolflow Log in with ${secret}`, end("Plan"), makeKey, end("Done"), end("Right"), "Done.");
  assert.match(pi.sent.at(-1).text, /diff since the task began.*dev\.pem/s);
  assert.doesNotMatch(pi.sent.at(-1).text, /6042th/);
  await pi.play("/toolflow export");
  assert.doesNotMatch(pi.file("BLUEPRINT.md"), /Battery9/);
});
