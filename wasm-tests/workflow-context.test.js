// The hand-off, and Pi's own compaction.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fauxAssistantMessage } from "@earendil-works/pi-ai";
import { bash, end, project, put, read, SMALL_PROJECT, write } from "../dev/testkit/tasks.ts";
import { ALL_TOOLS, open, USERS_TOOLS } from "./support/tasks.js";

const names = Array.from({ length: 30 }, (_, index) => `src/part${index}.txt`);
const large = () =>
  project({ ...SMALL_PROJECT, ...Object.fromEntries(names.map((name) => [name, `body of ${name}\n`.repeat(150)])) });

test("the hand-off keeps the user's words, the plan and the earlier talk, and drops the rest", async (t) => {
  const pi = await open(t, { cwd: large() });
  await pi.play("What is in the notes?", read("notes.md"), "They say Notes.");
  await pi.play(
    "/toolflow Make the answer 42",
    ...names.map(read),
    bash("seq -f 'step %g' 900; false"),
    "Text or JSON?",
  );
  await pi.play("The first, please", end("Steps: write 42"));
  const [before, after] = pi.sent.slice(-2);
  assert.deepEqual(after.tools, ALL_TOOLS);
  assert.ok(after.text.length < before.text.length / 10);
  assert.match(
    after.text,
    /^What is in the notes\?\n\nNotes\n\nThey say Notes.\nMake the answer 42\n.*Text or JSON\?\nThe first, please\n/s,
  );
  assert.match(after.text, /src\/part0.txt.*Steps: write 42.*Full logs\n\.pi\/toolflow\/runs.*phase: Implement/s);
  assert.doesNotMatch(after.text, /body of|phase: Research/);
  const blocks = after.messages.flatMap(({ role, content }) => (role === "assistant" ? content : []));
  const answered = after.messages.flatMap(({ toolCallId }) => toolCallId ?? []);
  assert.deepEqual(
    blocks.filter(({ type }) => type === "toolCall").map(({ id }) => id),
    answered,
  );

  await pi.play("Go on", ...names.map(read), write("answer.txt", "42\n"), end("Wrote 42"));
  assert.match(pi.sent.at(-1).text, /-41\n\+42.*Steps: write 42.*Wrote 42.*`make test` passed.*M answer.txt/s);
  assert.equal(pi.sent.at(-1).text.match(/ToolFlow hand-off/g).length, 1);
});

test("Review is told which changes were made while no call ran", async (t) => {
  const pi = await open(t);
  await pi.play("/toolflow Make the answer 42", end("Plan"), write("answer.txt", "42\n"), "Shall I go on?");
  await setTimeout(10);
  put(pi.cwd, { "mine.md": "My own notes\n" });
  await setTimeout(50);
  await pi.play("Yes", bash("echo 1 > made.txt"), end("Done"));
  assert.match(pi.sent.at(-1).text, /probably by the user: mine\.md\. Keep/s);
});

test("the hand-off keeps skills, and current reads of the plan's files however they were made", async (t) => {
  const pi = await open(t, { cwd: large(), settings: { toolflow: { display: { batchToolsEnabled: true } } } });
  const skill = ".pi/skills/sums/SKILL.md";
  put(pi.cwd, { [skill]: "Always carry the one.\n" });
  const batch = { tool: "read_files", input: { paths: [names[0], names[1]] } };
  const reads = [read(skill), batch, bash(`cat ${names[2]}`), names.slice(3).map(read), read(names[3])];
  const plan = `Change part1.txt:12, ./${names[2]} and \`${names[3]}\`, not art4.txt.`;
  await pi.play("/toolflow Make the answer 42", ...reads, end(plan));
  const shown = () => names.filter((name) => pi.sent.at(-1).text.includes(`body of ${name}`));
  assert.deepEqual(shown(), names.slice(0, 4));

  await pi.play("Go on", names.slice(4).map(read), write(names[3], "New\n"), end("Done"));
  assert.match(pi.sent.at(-1).text, /carry the one.*phase: Review/s);
  assert.equal(pi.sent.at(-1).text.match(/^body of src.part3/m), null);
  assert.match(pi.sent.at(-1).text, /^body of src.part2/m);
});

test("a shed that comes free with the hand-off leaves what that kept", async (t) => {
  const body = (name) => Array.from({ length: 250 }, (_, line) => `body of ${name} ${line}\n`).join("");
  const pi = await open(t, { cwd: project(Object.fromEntries(names.map((name) => [name, body(name)]))) });
  const turns = [names.slice(0, 11).map(read), ...names.slice(0, 9).map((_, step) => bash(`echo ${step}`))];
  await pi.play(`/toolflow Go on${" and so on".repeat(14_000)}`, ...turns, end(`Change ${names.slice(0, 6)}`));
  assert.ok(pi.sent.at(-1).text.includes("ToolFlow hand-off"));
  assert.equal(pi.sent.at(-1).text.match(/^body of/gm)?.length, 6 * 250);
});

test("of a named file that is too long to keep whole, the hand-off keeps the parts that were read", async (t) => {
  const long = Array.from({ length: 6000 }, (_, index) => `line ${index + 1} of the long file\n`).join("");
  const settings = { toolflow: { shed: { enabled: false } } };
  const pi = await open(t, { cwd: project({ ...SMALL_PROJECT, "long.txt": long }), settings });
  const part = (offset, limit) => ({ tool: "read", input: { path: "long.txt", offset, limit } });
  const pages = [1, 1801, 3601].map((offset) => part(offset, 1800));
  await pi.play("/toolflow Make the answer 42", ...pages, part(5900, 3), end("Change long.txt"));
  const lines = pi.sent.at(-1).text.match(/line \d+ of/g);
  assert.ok(lines.includes("line 5901 of") && lines.length < 4000, `${lines.length}`);
});

test("after a long talk, write tools stay declared and are refused, and the tool list changes once", async (t) => {
  const pi = await open(t, { cwd: large(), settings: { toolflow: { shed: { enabled: false } } } });
  await pi.play("Read on", names.map(read));
  await pi.play("/toolflow phase review");
  const [refused] = await pi.play("Look", write("answer.txt", "0\n"));
  assert.deepEqual([refused.isError, pi.sent.at(-1).tools], [true, USERS_TOOLS]);
  await pi.play("/toolflow phase off");

  const from = pi.sent.length;
  const early = write("notes.md", "Too early\n");
  const turns = [early, end("Plan"), write("answer.txt", "42\n"), end("Done"), early, end("Right"), "Done."];
  const results = await pi.play("/toolflow Make the answer 42", ...turns);
  assert.match(`${results[0].text}${results[4].text}`, /Research is read-only.*Review is read-only/s);
  assert.deepEqual([pi.file("notes.md"), pi.file("answer.txt")], ["Notes\n", "42\n"]);
  await pi.session.reload();
  await pi.play("Thanks");
  for (const { tools } of pi.sent.slice(from)) assert.deepEqual(tools, ALL_TOOLS);

  pi.model.setResponses(Array(2).fill(fauxAssistantMessage("Things happened.")));
  await pi.session.compact();
  await pi.play("And now?");
  assert.deepEqual(pi.sent.at(-1).tools, USERS_TOOLS);
});

test("after a compaction within a run, each request begins with the one before", async (t) => {
  const summarise = (pi) =>
    pi.on("session_before_compact", ({ preparation }) => ({
      compaction: { ...preparation, summary: "Things happened." },
    }));
  const settings = {
    compaction: { keepRecentTokens: 10, reserveTokens: 985_000 },
    toolflow: { shed: { enabled: false } },
  };
  const pi = await open(t, { cwd: large(), settings, extensions: [summarise] });
  await pi.play(
    "/toolflow --quick Make the answer 42",
    names.map(read),
    read("notes.md"),
    read("answer.txt"),
    bash("true"),
  );
  const after = pi.sent.filter(({ text }) => text.includes("Things happened.")).slice(-3);
  assert.equal(after.length, 3);
  for (const [at, { messages, text }] of after.entries()) {
    assert.match(text, /Things happened.*phase: Implement/s);
    if (at > 0) assert.deepEqual(messages.slice(0, after[at - 1].messages.length), after[at - 1].messages);
  }
});

test("a short phase stays in the context, as does any with the hand-off off", async (t) => {
  const short = await open(t);
  await short.play("/toolflow Fix the answer", read("notes.md"), end("Plan"));
  assert.match(short.sent.at(-1).text, /Notes.*phase: Implement/s);
  const off = await open(t, { cwd: large(), settings: { toolflow: { workflow: { handOff: false } } } });
  await off.play("/toolflow Fix the answer", ...names.map(read), end("Plan"));
  assert.match(off.sent.at(-1).text, /body of/);
});

test("Pi's compaction keeps the task's state, whatever the summary says", async (t) => {
  const pi = await open(t, { cwd: large(), settings: { compaction: { keepRecentTokens: 200 } } });
  await pi.play(
    "/toolflow Make the answer 42",
    end("Steps: write 42"),
    write("answer.txt", "42\n"),
    ...names.map(read),
  );
  for (const _ of [1, 2]) {
    pi.model.setResponses(Array(2).fill(fauxAssistantMessage("Things happened.")));
    await pi.session.compact();
    await pi.play("Go on", ...names.slice(0, 3).map(read));
    assert.match(
      pi.sent.at(-4).text,
      /Things happened.*Make the answer 42.*Steps: write 42.*M answer.txt.*phase: Implement/s,
    );
    assert.equal(pi.sent.at(-1).text.match(/phase: Implement/g).length, 1);
  }
});

test("a large diff is cut to a budget, and archived whole", async (t) => {
  const pi = await open(t);
  await pi.play(
    "/toolflow Add the data",
    end("Plan"),
    bash("seq 60000 > data.txt; echo 42 > answer.txt"),
    end("Done."),
  );
  const { text } = pi.sent.at(-1);
  assert.ok(text.length < 40_000);
  assert.match(text, /-41\n\+42/);
  assert.match(pi.file(/All of it is in (\S+)/.exec(text)[1]), /^\+60000$/m);
});

test("Review's diff names secrets and lock files that git does not ignore, and quotes neither", async (t) => {
  const files = { ".env": "A=hunter2\n", "été/.env.local": "B=hunter3\n", "yarn.lock": "hash1\n", ".gitignore": "" };
  const pi = await open(t, { cwd: project({ ...SMALL_PROJECT, ...files }, false) });
  await pi.play("/toolflow Make the answer 42", end("Plan"), write("answer.txt", "42\n"), "Will you set C?");
  await pi.play("/toolflow allow .");
  const edits = bash("echo C=x | tee -a .env yarn.lock; rm été/.env.local");
  await pi.play("You may", edits, end("Done"));
  assert.match(pi.sent.at(-1).text, /b\/\.env\n\[Changed\. Protected.*\+42/s);
  assert.doesNotMatch(JSON.stringify(pi.session.sessionManager.getEntries()), /hunter\d|hash\d/);
});

test("after /tree, what the abandoned branch broke did not fail before the task", async (t) => {
  const pi = await open(t, { cwd: project({ ...SMALL_PROJECT, "answer.txt": "42\n" }) });
  await pi.play("/toolflow Tidy up", "Which file?");
  const inResearch = pi.session.sessionManager.getLeafId();
  await pi.play("The answer", end("Plan"), write("answer.txt", "seven\n"), "Go on?");
  await pi.session.navigateTree(inResearch);
  const results = await pi.play("Plan again", end("Plan"), write("notes.md", "More\n"), end("Done"));
  assert.match(results[2].text, /has not ended.*`make test` failed\./s);
});
