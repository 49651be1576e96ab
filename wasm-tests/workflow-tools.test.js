// Whatever happens to a task or its session, the user gets their own tools back.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fauxAssistantMessage } from "@earendil-works/pi-ai";
import { SessionManager } from "@earendil-works/pi-coding-agent";
import { scratchFolder } from "../dev/testkit/pi.ts";
import { end, openTaskPi, project, sendBack } from "../dev/testkit/tasks.ts";
import { ALL_TOOLS, chance, open, READING_TOOLS, USERS_TOOLS, withTools } from "./support/tasks.js";

test("a tool that the user left out is never mounted", async (t) => {
  for (const options of [
    { selection: { excludeTools: ["write", "grep"] } },
    { settings: { defaultTools: ["-write", "-grep"] } },
  ]) {
    const pi = await open(t, options);
    await pi.play("/toolflow Fix the answer", end("Plan"), end("Done"), end("Fine"), "Done.");
    assert.deepEqual(pi.sent[1].tools, ["bash", "edit", "end_phase", "find", "ls", "read"]);
    assert.deepEqual(pi.tools(), ["bash", "edit", "read"]);
  }
});

test("what others switch during a task stays so", async (t) => {
  let api;
  const other = (pi) => {
    api = pi;
    withTools("search_docs", { name: "deploy", defaultActive: false })(pi);
  };
  const pi = await open(t, { extensions: [other] });
  await pi.play("/toolflow Fix the answer");
  api.setActiveTools([...api.getActiveTools().filter((name) => name !== "search_docs" && name !== "bash"), "deploy"]);
  withTools("late_write")(api);
  await pi.play("Go on", end("Plan"));
  assert.deepEqual(pi.sent[1].tools, ["end_phase", "find", "grep", "ls", "read"]);
  await pi.play("/toolflow reset");
  assert.deepEqual(pi.tools(), ["deploy", "edit", "late_write", "read", "write"]);
});

test("the core toolchain mounts no other tool", async (t) => {
  const pi = await open(t, { extensions: [withTools("search_docs")] });
  await pi.play("/toolflow --toolchain=core Fix the answer", end("Plan"));
  assert.deepEqual(
    pi.sent.map(({ tools }) => tools),
    [READING_TOOLS, ALL_TOOLS],
  );
  await pi.play("/sop");
  assert.match(pi.notices.at(-1), /✓ Research → ● Implement → ○ Review.*Mounted +read.*Withheld +search_docs/s);
});

test("the phase follows /tree, /reload and a fork", async (t) => {
  const cwd = project();
  const sessionManager = SessionManager.create(cwd, scratchFolder("sessions"));
  const pi = await open(t, { cwd, sessionManager });
  const leaves = [];
  for (const [prompt, ...turns] of [["Hello"], ["/toolflow Fix the answer"], ["Go on", end("Plan")]]) {
    await pi.play(prompt, ...turns);
    leaves.push(sessionManager.getLeafId());
  }
  const expected = [
    [undefined, USERS_TOOLS],
    ["⌬ Research · read-only", READING_TOOLS],
    ["⌬ Implement", ALL_TOOLS],
  ];
  for (const index of [0, 1, 2, 1]) {
    await pi.session.navigateTree(leaves[index]);
    assert.deepEqual([pi.footer(), pi.tools()], expected[index]);
    await pi.session.reload();
    assert.deepEqual([pi.footer(), pi.tools()], expected[index]);
  }
  const forked = SessionManager.open(sessionManager.getSessionFile()).createBranchedSession(leaves[2]);
  const fork = await open(t, { cwd, sessionManager: SessionManager.open(forked) });
  assert.deepEqual([fork.footer(), fork.tools()], expected[2]);
  await fork.play("/toolflow reset");
  assert.deepEqual([fork.tools(), pi.tools()], [USERS_TOOLS, READING_TOOLS]);
});

test("no sequence of events strands a task or loses the user's tools", async () => {
  const cwd = project({ "notes.md": "" }, false);
  const failure = fauxAssistantMessage("", { stopReason: "error", errorMessage: "No credit" });
  for (let seed = 1; seed <= 12; seed++) {
    const { pick, below } = chance(seed);
    const options = { cwd, extensions: [withTools("search_docs", "deploy")] };
    let pi = await openTaskPi({ ...options, sessionManager: SessionManager.create(cwd, scratchFolder("sessions")) });
    const users = pi.tools();
    await pi.play("Hello");
    const leaves = [];
    const events = {
      start: () => pi.play(`/toolflow ${pick(["", "--quick", "--approve", "--toolchain core"])} Fix the answer`),
      turn: () => pi.play("Go on", pick([end("Done"), end("Done"), sendBack("No"), "Hm.", failure])),
      command: () =>
        pi.play(
          `/toolflow ${pick(["phase review", "phase implement", "reset", "resume", "approve", "rollback start -y"])}`,
        ),
      reload: () => pi.session.reload(),
      tree: () => pi.session.navigateTree(pick(leaves)),
      async reopen() {
        const file = pi.session.sessionManager.getSessionFile();
        await pi.close();
        pi = await openTaskPi({ ...options, sessionManager: SessionManager.open(file) });
      },
    };
    const history = [`seed ${seed}`];
    for (let steps = 8 + below(10); steps > 0; steps--) {
      leaves.push(pi.session.sessionManager.getLeafId());
      history.push(pick(["start", "turn", "turn", "command", ...Object.keys(events)]));
      await events[history.at(-1)]();
      if (!pi.footer()) assert.deepEqual(pi.tools(), users, history.join());
      else assert.equal(pi.tools().includes("write"), !pi.footer().includes("read-only"), history.join());
    }
    // The model alone can finish a task, given approval. A phase that was entered by hand is the user's to leave.
    for (let turns = 0; turns < 4 && pi.tools().includes("end_phase"); turns++) {
      await pi.play(pi.footer().includes("approval") ? "/toolflow approve" : "Go on", end("Done"));
    }
    assert.ok(!pi.tools().includes("end_phase"), history.join());
    await pi.play("/toolflow phase off");
    assert.deepEqual(pi.tools(), users, history.join());
    await pi.close();
  }
});
