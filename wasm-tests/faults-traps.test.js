// The engine traps. For a trap in a digest and in the guard's verdict, see archive.test.js and guard-before.test.js.
import assert from "node:assert/strict";
import { test } from "node:test";
import { CATALOG } from "../dev/testkit/catalog.ts";
import { bash, end, write } from "../dev/testkit/tasks.ts";
import { disguised, openProject, SECRET } from "./support/guard-project.js";
import { openRouted } from "./support/routing.js";
import { open, READING_TOOLS, USERS_TOOLS } from "./support/tasks.js";
import { trapNext, trapRouter } from "./support/trap.js";

test("a trap after a call loses no file", async (t) => {
  const arm = (pi) => pi.on("tool_call", () => void trapNext("Engine", "changes"));
  const pi = await openProject(t, { extensions: [arm] });
  assert.match((await pi.bash(disguised("rm .env"))).text, /has been put back/);
  assert.equal(pi.read(".env"), SECRET);
});

for (const method of ["step", "nextCheck", "flaws", "brief", "claim", "quoteDiff"]) {
  test(`a trap in a task's ${method} costs at most one attempt`, async (t) => {
    const pi = await open(t);
    await pi.play("/toolflow Fix it", end("Plan"), write("answer.txt", "42\n"), "Is that right?");
    trapNext("Engine", "task", (query) => method in query);
    const results = await pi.play("Go on", end("Done"), "Is that right?");
    assert.match([results[0].text, ...pi.notices].join("\n"), /out of bounds/);
    if (results[0].isError) await pi.play("Go on", end("Done"));
    assert.deepEqual([pi.footer(), pi.tools()], ["⌬ Review · read-only · paused", READING_TOOLS]);
    await pi.play("Go on", end("Right"));
    assert.match(pi.sent.at(-2).text, /\+42.*phase: Review|phase: Review.*Read the diff/s);
    assert.deepEqual([pi.tools(), pi.file("answer.txt")], [USERS_TOOLS, "42\n"]);
  });
}

test("a call that traps a read-only phase's verdict is refused", async (t) => {
  const pi = await open(t);
  await pi.play("/toolflow phase review");
  trapNext("Engine", "policy");
  const results = await pi.play("Look", bash("rm notes.md"), bash("rm notes.md"), bash("cat notes.md"));
  assert.match(
    results.map(({ text }) => text).join("\n"),
    /out of bounds\), so nothing ran.*\n.*read-only.*\nNotes\n$/s,
  );
});

for (const [method, calls] of Object.entries({
  route: [],
  load: [{ tool: "mount_tools", input: { names: ["get_tides"] } }],
  call: [bash("true")],
})) {
  test(`after a trap in routing's ${method} the model has every tool, and the next prompt is routed`, async (t) => {
    const pi = await openRouted(t);
    await pi.ask("hello");
    await pi.ask("/toolflow tools pin list_specimens");
    trapRouter(method);
    const results = await pi.ask("go on", [...calls, { tool: "mcp__meteo__get_tides", input: {} }]);
    assert.deepEqual([results.at(-1).text, pi.extras().length], ["ran get_tides", CATALOG.length]);
    assert.match(pi.notices.at(-1), /routing failed .*out of bounds/);
    await pi.ask("thanks");
    assert.match(await pi.command("/toolflow tools"), /list_specimens +~\d+ {2}pinned/);
    assert.ok(pi.declared().includes("mcp__meteo__get_tides"));
  });
}

test("a trap in routing gives no writing tool back to a read-only phase", async (t) => {
  const pi = await openRouted(t);
  await pi.command("/toolflow phase review");
  trapRouter("route");
  await pi.ask("look");
  const has = (name) => pi.declared().includes(name);
  assert.deepEqual(["mcp__meteo__get_tides", "mcp__forge__merge_merge_request", "write"].map(has), [
    true,
    false,
    false,
  ]);
});
