// Tasks on Pi's real command line: print, JSON, RPC and the terminal.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createCli, noticesOf } from "../dev/testkit/cli.ts";
import { scratchFolder } from "../dev/testkit/pi.ts";
import { bash, end, project, write } from "../dev/testkit/tasks.ts";
import { openTerminal } from "../dev/testkit/tmux.ts";
import { opaque } from "./support/tasks.js";

const WORK = [write("answer.txt", "42\n"), end("Wrote it."), end("It is right."), "The answer is 42."];

function scripted(...turns) {
  const script = join(scratchFolder("script"), "turns.json");
  writeFileSync(script, JSON.stringify(turns));
  const cli = createCli({ cwd: project(), env: { SCRIPTED_TURNS: script } });
  return { ...cli, answer: () => readFileSync(join(cli.cwd, "answer.txt"), "utf8") };
}

test("under -p a task runs to its end, and a rollback needs --yes", async () => {
  const cli = scripted(end("Plan"), ...WORK);
  const { stdout, stderr, status } = await cli.print("/toolflow Make the answer 42");
  assert.deepEqual(
    [stdout, stderr, status],
    ["The answer is 42.\n", "Task complete.\n`make test` passed.\nChanged: M answer.txt\n", 0],
  );
  assert.match((await cli.print("-c", "/toolflow rollback")).stdout, /revert +answer.txt.*Add --yes/s);
  assert.equal(cli.answer(), "42\n");
  await cli.print("-c", "/toolflow rollback --yes");
  assert.equal(cli.answer(), "41\n");
});

test("under JSON and RPC too", async () => {
  const json = scripted(end("Plan"), ...WORK);
  const events = (await json.json("/toolflow Make the answer 42")).stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  assert.equal(events.findLast(({ entry }) => entry?.customType === "toolflow-outcome").entry.data.status, "complete");
  const records = await scripted(end("Plan"), ...WORK).rpc(["/toolflow Make the answer 42", "/sop"]);
  assert.match(noticesOf(records).at(-1), /✓ Research → ✓ Implement → ✓ Review\nState +complete/);
  assert.ok(records.some(({ statusText }) => statusText === "⌬ Review · read-only"));
});

test("under -p the plan waits for approval in a later run", async () => {
  const cli = scripted(end("Steps: write 42"), ...WORK);
  const { stdout, stderr } = await cli.print("/toolflow --approve Make the answer 42");
  assert.deepEqual([stdout, cli.answer()], ["Steps: write 42\n", "41\n"]);
  assert.match(stderr, /\/toolflow approve/);
  assert.equal((await cli.print("-c", "/toolflow approve")).stdout, "The answer is 42.\n");
});

test("a task survives kill -9", async () => {
  const cli = scripted(end("Plan"), bash("echo 0 > answer.txt; kill -9 $PPID"), ...WORK);
  assert.equal((await cli.print("/toolflow Make the answer 42")).status, null);
  await cli.print("-c", "/toolflow rollback --yes");
  assert.equal(cli.answer(), "41\n");
  assert.match((await cli.print("-c", "/toolflow resume")).stderr, /^Task complete/);
});

test("with nobody to ask, an opaque change is undone", async () => {
  const cli = scripted(opaque("echo 0 > answer.txt"));
  const { stderr } = await cli.print("/toolflow phase review", "Look");
  assert.match(stderr, /changed answer.txt\nThat has been undone/);
  assert.equal(cli.answer(), "41\n");
});

test("the terminal shows a plan's paths as they were written", async (t) => {
  const paths = "pkg/__init__.py, src/*.rs, tests/*.rs, lib/**/*.ts, C:\\src\\.git, $A_b$";
  const cli = scripted(end(`## Files\n**Change** ${paths} and \`__all__\`\n\n| Type |\n|-|\n| int\\|str |`));
  const { submit, waitFor, close } = await openTerminal({ cli, rows: 40 });
  t.after(close);
  submit("/toolflow --approve Make the answer 42");
  const screen = await waitFor("Go ahead with this plan?", { steady: false });
  assert.ok(screen.replace(/\s+/g, " ").includes(`Files Change ${paths} and __all__`), screen);
  assert.match(screen, /│ int\|str │/);
});

test("the terminal shows the phase, the plan, the pipeline and the rollback's preview", async (t) => {
  const cli = scripted(end("## Steps\n1. Write \x1b[2J42"), write("answer.txt", "42\n"), "Shall I go on?");
  const { submit, waitFor, press, close } = await openTerminal({ cli, rows: 40 });
  t.after(close);
  submit("/toolflow --approve Make the answer 42");
  await waitFor(/⌬ Research \(read-only\).*1\. Write 42.*Go ahead with this plan\?/s, { steady: false });
  press("Enter");
  await waitFor(/Shall I go on\?.*⌬ Implement/s);
  submit("/sop");
  await waitFor("✓ Research → ● Implement → ○ Review");
  submit("/toolflow rollback");
  await waitFor(/revert +answer.txt/);
  press("Down");
  await waitFor("→ Yes");
  press("Enter");
  await waitFor("Put 1 file back");
  assert.equal(cli.answer(), "41\n");
  submit("/toolflow displaced");
  await waitFor(/Put 1 file back.*No version of/s);
});

test("a failed check's row goes from the verdict to the cause, and expands", async (t) => {
  const noisy = "seq -f 'warning: unused item %g' 12; echo 'a.c:3:1: error: bad sum'; exit 1\n";
  const cli = scripted(write("check.sh", noisy), end("Done."), "Shall I go on?");
  const { submit, waitFor, press, close } = await openTerminal({ cli, rows: 60 });
  t.after(close);
  submit("/toolflow --quick Break it");
  const screen = await waitFor("Shall I go on?");
  assert.match(screen, /✗ `make test` failed\. *\n +a\.c:3:1: error: bad sum *\n … \d+ lines, ctrl\+o to expand/);
  press("C-o");
  await waitFor("unused item 12");
});

test("the Enter of a message does not answer Yes to a question that opens meanwhile", async (t) => {
  const cli = scripted(opaque("echo 43 > answer.txt"), "Shall I go on?");
  const { submit, waitFor, press, close } = await openTerminal({ cli, rows: 40 });
  t.after(close);
  submit("/toolflow Look around");
  await waitFor("Put it back?", { steady: false });
  press("Enter");
  await waitFor("The user chose to keep that");
  assert.equal(cli.answer(), "43\n");
});

test("the Enter of a message in the making does not approve a plan", async (t) => {
  const go = join(scratchFolder("signal"), "go");
  const cli = scripted(bash(`until [ -e '${go}' ]; do sleep 0.05; done`), end("Write 42"));
  const { submit, type, waitFor, press, close } = await openTerminal({ cli, rows: 40 });
  t.after(close);
  submit("/toolflow --approve Make the answer 42");
  await waitFor("until [", { steady: false });
  type("wait, not the API");
  await waitFor("wait, not the API", { steady: false });
  writeFileSync(go, "");
  await waitFor("Go ahead with this plan?", { steady: false });
  press("Enter");
  await waitFor(/the plan needs your approval.*wait, not the API.*awaiting approval/s);
});

test("a task's report outlasts the next notice, and the model's cue is not shown", async (t) => {
  const cli = scripted(write("answer.txt", "42\n"), end("Wrote it."), "The answer is 42.");
  const { submit, waitFor, close } = await openTerminal({ cli, rows: 40 });
  t.after(close);
  submit("/toolflow --quick Make the answer 42");
  await waitFor("Task complete.");
  submit("/toolflow displaced");
  assert.doesNotMatch(await waitFor(/Task complete\..*No version of/s), /Tell the user/);
});
