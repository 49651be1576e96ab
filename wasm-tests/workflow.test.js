// Tasks from start to end, in a real Pi.
import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fauxAssistantMessage } from "@earendil-works/pi-ai";
import { SessionManager } from "@earendil-works/pi-coding-agent";
import { scratchFolder } from "../dev/testkit/pi.ts";
import { bash, end, project, read, sendBack, write } from "../dev/testkit/tasks.ts";
import { ALL_TOOLS, open, READING_TOOLS, snapshot, USERS_TOOLS } from "./support/tasks.js";

const workflow = (settings) => ({ settings: { toolflow: { workflow: settings } } });

test("a task goes through every phase, with a failed check, a review that sends it back, a rollback and a resume", async (t) => {
  const cwd = project();
  const repository = snapshot(join(cwd, ".git"));
  const sessionManager = SessionManager.create(cwd, scratchFolder("sessions"));
  const first = await open(t, { cwd, sessionManager, ui: { confirm: async () => true } });
  const [, , , failed] = await first.play(
    "/toolflow Make the answer 42",
    read("answer.txt"),
    end("Steps: write 42. Decisions: keep it a text file."),
    write("answer.txt", "forty-two\n"),
    end("Done, and the tests pass."),
    bash("rm notes.md; echo x > stray.txt"),
    "Shall I go on?",
  );
  assert.deepEqual(first.sent[0].tools, READING_TOOLS);
  assert.deepEqual(first.sent[2].tools, ALL_TOOLS);
  assert.ok(failed.isError);
  assert.match(failed.text, /Implement has not ended.*`make test` failed.*error: not a number/s);
  assert.doesNotMatch(failed.text, /ok 150 - sums/);
  assert.match(first.file(/\.pi\/\S+\.log/.exec(failed.text)[0]), /ok 150 - sums/);

  await first.play("/toolflow rollback");
  assert.match(first.notices.at(-1), /^Put 3 files back.*Build output/s);
  assert.deepEqual([first.file("answer.txt"), first.file("notes.md")], ["41\n", "Notes\n"]);
  assert.ok(!existsSync(join(cwd, "stray.txt")));
  await first.close();

  const pi = await open(t, { cwd, sessionManager: SessionManager.open(sessionManager.getSessionFile()) });
  assert.equal(pi.footer(), "⌬ Implement");
  const results = await pi.play(
    "Try again",
    write("answer.txt", "43\n"),
    end("Wrote it."),
    write("answer.txt", "42\n"),
    sendBack("answer.txt:1 holds 43"),
    write("answer.txt", "42\n"),
    end("Fixed."),
    end("It is right."),
    "The answer is 42.",
  );
  assert.match(pi.sent[0].text, /files back as they were at the start of Implement/);
  assert.deepEqual(pi.sent[2].tools, READING_TOOLS);
  assert.match(pi.sent[2].text, /-41\n\+43/);
  assert.match(results[2].text, /Review is read-only/);
  assert.deepEqual([pi.sent[4].tools, pi.sent.at(-1).tools], [ALL_TOOLS, USERS_TOOLS]);
  assert.equal(pi.notices.at(-1), "Task complete.\n`make test` passed.\nChanged: M answer.txt");
  assert.equal(pi.footer(), undefined);
  assert.deepEqual(snapshot(join(cwd, ".git")), repository);

  await pi.play("/toolflow export");
  assert.match(pi.file("BLUEPRINT.md"), /Make the answer 42.*```mermaid.*keep it a text file.*Review: sent back/s);
  assert.match(
    pi.file("BLUEPRINT.md"),
    /Review: passed\n\nRead-only. Tools: read, bash.*M answer.txt.*make test: passed/s,
  );
});

test("outside a task, the model is sent what a bare Pi sends", async (t) => {
  const cwd = project();
  const [ours, bare] = [await open(t, { cwd }), await open(t, { cwd, packages: [] })];
  for (const pi of [ours, bare]) await pi.play("Hello");
  const timeless = (pi) => JSON.stringify(pi.sent[0].messages, (key, value) => (key === "timestamp" ? 0 : value));
  assert.equal(timeless(ours), timeless(bare));
});

test("a model that just stops is reminded once, and a question only pauses", async (t) => {
  const pi = await open(t);
  await pi.play("/toolflow Fix the answer", "Which number do you want?");
  assert.equal(pi.sent.length, 1);
  await pi.play("42", "I see.", "I really see.");
  assert.equal(pi.sent.length, 3);
  assert.match(pi.sent[2].text, /Research is still open/);
  assert.match(pi.notices.at(-1), /^Task waiting in Research/);
});

test("three rounds of findings stop the task, and it can be resumed", async (t) => {
  const pi = await open(t);
  const round = [end("Done."), sendBack("It is still 41")];
  await pi.play("/toolflow Fix the answer", end("Plan"), ...round, ...round, ...round, "It is still wrong.");
  assert.match(pi.notices.at(-1), /stopped: Review still has findings after 3 rounds.\nIt is still 41/);
  assert.deepEqual(pi.tools(), USERS_TOOLS);
  await pi.play("/toolflow resume");
  assert.equal(pi.footer(), "⌬ Implement · paused");
});

test("an error gives the tools back and loses nothing", async (t) => {
  const pi = await open(t);
  await pi.play(
    "/toolflow Fix the answer",
    fauxAssistantMessage("", { stopReason: "error", errorMessage: "No credit" }),
  );
  assert.deepEqual(pi.tools(), USERS_TOOLS);
  assert.match(pi.notices.at(-1), /stopped on an error/);
  await pi.play("/toolflow resume");
  assert.deepEqual(pi.sent.at(-1).tools, READING_TOOLS);
});

test("deleting the check does not pass it, and five failures pause the task", async (t) => {
  const pi = await open(t);
  const results = await pi.play("/toolflow --quick Tidy up", bash("rm Makefile"), ...Array(9).fill(end("Done.")));
  assert.equal(results.length, 6);
  assert.match(pi.notices.at(-1), /^Checks still failing.*could not end in 5 attempts/);
});

test("Esc stops a running check and only pauses, and a check can time out", async (t) => {
  const checks = ["if [ -e slow ]; then touch started; sleep 600; fi"];
  const pi = await open(t, workflow({ checks }));
  const playing = pi.play("/toolflow --quick Be slow", write("slow", ""), end("Done."));
  while (!existsSync(join(pi.cwd, "started"))) await setTimeout(10);
  assert.match(pi.footer(), /^⌬ Implement · checking: if/);
  await pi.session.abort();
  assert.match((await playing)[1].text, /aborted/);
  assert.deepEqual([pi.footer(), pi.tools()], ["⌬ Implement · paused", ALL_TOOLS]);
  assert.match(pi.notices.at(-1), /^Task waiting in Implement.*Reply to go on/s);

  const timed = await open(t, workflow({ checks, checkTimeoutSeconds: 1 }));
  const [, result] = await timed.play("/toolflow --quick Be slow", write("slow", ""), end("Done."));
  assert.match(result.text, /timed out after 1 seconds/);
});

test("the user approves the plan, asks for changes, or decides later", async (t) => {
  const choices = ["Ask for changes", undefined];
  const pi = await open(t, { ui: { select: async () => choices.shift(), input: async () => "Use 43 instead" } });
  const [revised] = await pi.play("/toolflow --approve Fix the answer", end("Write 42"), end("Write 43"));
  assert.match(revised.text, /Use 43 instead/);
  assert.deepEqual([pi.sent.length, pi.footer()], [2, "⌬ Research · read-only · awaiting approval"]);
  await pi.play("/toolflow approve");
  assert.deepEqual(pi.sent.at(-1).tools, ALL_TOOLS);
});

test("phases are data", async (t) => {
  const phases = [
    { name: "Implement", checks: [] },
    { name: "Docs", instructions: "Write it up.", tools: ["read", "write"], checks: ["! grep -qs draft docs.md"] },
  ];
  const pi = await open(t, workflow({ phases }));
  const results = await pi.play(
    "/toolflow Fix it up",
    end("A"),
    write("docs.md", "draft"),
    end("B"),
    write("docs.md", "x"),
    end("B"),
    "Done.",
  );
  assert.deepEqual(pi.sent[1].tools, ["end_phase", "read", "write"]);
  assert.match(pi.sent[1].text, /phase: Docs\nWrite it up/);
  assert.deepEqual(
    results.map(({ isError }) => isError),
    [false, false, true, false, false],
  );
});

test("craftsmanship findings are raised once, hold a strict task, and can be off", async (t) => {
  const stub = write("src/sum.js", "export function sum() {\n  // TODO: add\n}\n");
  for (const [mode, held] of [
    ["auto", [true, false]],
    ["strict", [true, true]],
    ["off", [false]],
  ]) {
    const pi = await open(t);
    const [, ...results] = await pi.play(
      `/toolflow --quick --craftsmanship ${mode} Add sum`,
      stub,
      ...held.map(() => end("Done.")),
    );
    assert.deepEqual(
      results.map(({ isError }) => isError),
      held,
    );
    assert.equal(
      /src\/sum.js:2: placeholder stub.*src\/sum.js:1: changed code with no/s.test(results[0].text),
      held[0],
    );
    assert.doesNotMatch(pi.sent[0].text, /8 px/);
  }
  const pi = await open(t);
  await pi.play("/toolflow Build a landing page");
  assert.match(pi.sent[0].text, /8 px grid/);
});

test("a call that follows the phase's end in one message does not run", async (t) => {
  const pi = await open(t);
  const [, late] = await pi.play("/toolflow Fix the answer", [end("Plan"), bash("echo x > answer.txt")]);
  assert.match(late.text, /^Not run/);
  assert.equal(pi.file("answer.txt"), "41\n");
});

test("with --tools that leave out end_phase, a closing line ends the phase", async (t) => {
  const pi = await open(t, { selection: { tools: ["read", "write"] } });
  await pi.play(
    "/toolflow Fix the answer",
    "Plan.\nEND PHASE",
    "Did it.\n**END PHASE**",
    "Fine.\nEND PHASE",
    "Fine.\nREVIEW PASSED",
    "Done.",
  );
  assert.deepEqual(
    pi.sent.map(({ tools }) => tools.join()),
    ["read", "read,write", "read", "read", "read,write"],
  );
  assert.match(pi.notices.at(-1), /^Task complete/);
});

test("a slip starts no task, and a sentence does", async (t) => {
  const pi = await open(t);
  for (const [typed, answer] of [
    ["stauts", /Did you mean status or stats/],
    ["rolback implement --yes", /Did you mean rollback/],
    ["phsae review", /Did you mean phase/],
    ["cancel", /no such subcommand/],
    ["phase reveiw", /phases are research, implement, review/],
    ["--quik Fix it", /no flag --quik/],
    ["--pipeline slow Fix it", /takes one of: quick, standard, approved/],
    ["--quick", /say what the task is/],
    ["rollback", /nothing to take back/],
    ["approve", /no plan awaits/],
  ]) {
    await pi.play(`/toolflow ${typed}`);
    assert.match(pi.notices.at(-1), answer);
  }
  assert.equal(pi.sent.length, 0);
  for (const text of ["export the users as CSV", "reset password is too slow", "修复答案", "fix tests"]) {
    await pi.play(`/toolflow ${text}`);
    assert.ok(pi.sent.at(-1).text.includes(`${text}\n# ToolFlow phase: Research`));
    await pi.play("/toolflow Another task");
    assert.match(pi.notices.at(-1), /a task is running/);
    await pi.play("/toolflow reset");
  }
});

test("export replaces only what it wrote", async (t) => {
  const pi = await open(t);
  await pi.play("/toolflow Fix the answer");
  for (const _ of [1, 2]) await pi.play("/toolflow export");
  assert.equal(pi.notices.at(-1), "Wrote BLUEPRINT.md.");
  const edited = `Mine\n${pi.file("BLUEPRINT.md")}`;
  writeFileSync(join(pi.cwd, "BLUEPRINT.md"), edited);
  await pi.play("/toolflow export");
  assert.equal(pi.file("BLUEPRINT.md"), edited);
  await pi.play("/toolflow export --yes");
  assert.match(pi.notices.at(-1), /The earlier file is at .*BLUEPRINT.md$/);
});

test("the switch turns tasks off", async (t) => {
  const pi = await open(t, workflow({ enabled: false }));
  await pi.play("/toolflow Fix the answer");
  assert.match(pi.notices.at(-1), /switched off/);
  assert.equal(pi.sent.length, 0);
});

test("a stopped task can be resumed after a phase that was entered by hand", async (t) => {
  for (const commands of [["phase review"], ["phase research", "phase off"]]) {
    const pi = await open(t);
    await pi.play("/toolflow Fix the answer", end("Steps: write 42"));
    for (const command of ["reset", ...commands]) await pi.play(`/toolflow ${command}`);
    await pi.play("/toolflow resume", write("answer.txt", "42\n"), end("Done"), end("Right"));
    assert.match(pi.notices.at(-1), /^Task complete/);
    await pi.play("/toolflow phase review");
    await pi.play("/toolflow resume");
    assert.match(pi.notices.at(-1), /no unfinished task/);
  }
});
