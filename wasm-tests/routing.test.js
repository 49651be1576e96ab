import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { SessionManager } from "@earendil-works/pi-coding-agent";
import { CATALOG, fullName, install } from "../dev/testkit/catalog.ts";
import { createCli } from "../dev/testkit/cli.ts";
import { PACKAGE, scratchFolder } from "../dev/testkit/pi.ts";
import { declaredIn, extrasIn, openRouted } from "./support/routing.js";

const CORE = ["read", "bash", "edit", "write"];
const [SHOT, NAVIGATE, TIDES, DOCS] = [
  "browser/screenshot",
  "browser/navigate",
  "meteo/get_tides",
  "devdocs/search_docs",
].map(fullName);

test("below the threshold the request is bare Pi's", async (t) => {
  for (const count of [0, 3, 40]) {
    const options = { cwd: scratchFolder(), extensions: [(pi) => install(pi, CATALOG.slice(0, count))] };
    const [ours, bare] = [await openRouted(t, options), await openRouted(t, { ...options, packages: [] })];
    for (const pi of [ours, bare]) await pi.ask("merge #12");
    assert.deepEqual([ours.declared(), ours.system()], [bare.declared(), bare.system()]);
    assert.ok(!ours.session.sessionManager.getEntries().some(({ type }) => type === "custom"));
  }
});

test("neither start-up nor a plain prompt loads the module", async () => {
  const probe = join(scratchFolder(), "probe.ts");
  const isLoaded = `Object.keys(createRequire(import.meta.url).cache).some((path) => path.endsWith("toolflow.cjs"))`;
  const say = (event) => `pi.on("${event}", () => console.error("${event}", ${isLoaded}));`;
  writeFileSync(
    probe,
    `import { createRequire } from "node:module";\nexport default (pi) => { ${say("session_start")} ${say("agent_end")} };`,
  );
  const run = async (...more) => (await createCli({ packages: [PACKAGE, probe, ...more] }).print("hello")).stderr;
  assert.equal(await run(), "session_start false\nagent_end false\n");
  assert.equal(await run(join(PACKAGE, "dev/testkit/catalog.ts")), "session_start false\nagent_end true\n");
});

test("the first request has what the prompt needs, and nothing when it needs nothing", async (t) => {
  const pi = await openRouted(t);
  await pi.ask("rename the helper");
  assert.deepEqual(pi.declared(), [...CORE, "mount_tools"]);
  const system = pi.system();
  assert.match(system, /\nmeteo: get_forecast get_tides\n/);
  await pi.ask("take a screenshot of localhost:3000");
  assert.ok(pi.extras().includes(SHOT) && !pi.extras().includes(TIDES));
  assert.equal(pi.system(), system);
});

test("either off switch leaves every tool declared", async (t) => {
  for (const settings of [{ toolflow: { routing: { enabled: false } } }, { toolRouter: { enabled: false } }]) {
    const pi = await openRouted(t, { settings });
    await pi.call(TIDES, {});
    assert.equal(pi.declared().length, CORE.length + CATALOG.length);
    assert.deepEqual(pi.events("tool-complete"), []);
  }
});

test("a direct call to an unmounted tool mounts it", async (t) => {
  const pi = await openRouted(t);
  const [first, second, unknown] = await pi.ask(
    "hello",
    [TIDES, TIDES, "get_tide_table"].map((tool) => ({ tool, input: {} })),
  );
  assert.match(first.text, /did not run\. It is mounted now/);
  assert.equal(second.text, "ran get_tides");
  assert.match(unknown.text, /Closest: mcp__meteo__get_tides.* Call mount_tools/);
});

test("mount_tools takes a query, and a name without its list", async (t) => {
  const pi = await openRouted(t);
  await pi.call("mount_tools", { query: "refund a payment" });
  await pi.call("mount_tools", { server: "meteo" });
  assert.ok([TIDES, fullName("billing/create_refund")].every((name) => pi.extras().includes(name)));
  assert.ok((await pi.call("mount_tools", {})).isError);
});

test("others' choices stand: what they switch off stays off, and what they switch on stays on", async (t) => {
  const pi = await openRouted(t);
  const without = (name) =>
    pi.api().setActiveTools(
      pi
        .api()
        .getActiveTools()
        .filter((other) => other !== name),
    );
  without(SHOT);
  await pi.ask(`take a screenshot with ${SHOT}`);
  assert.ok(pi.extras().includes(NAVIGATE) && !pi.extras().includes(SHOT));
  without(NAVIGATE);
  pi.api().setActiveTools([...pi.api().getActiveTools(), TIDES]);
  assert.match((await pi.call("mount_tools", { names: [NAVIGATE] })).text, /is switched off/);
  await pi.ask("open localhost:3000 in the browser");
  assert.ok(pi.extras().includes(TIDES) && !pi.extras().includes(NAVIGATE));
});

test("with no way to get a tool back, none is unmounted", async () => {
  const cli = createCli({ packages: [PACKAGE, join(PACKAGE, "dev/testkit/catalog.ts")] });
  await cli.print("--exclude-tools", "mount_tools", "hello");
  assert.equal(extrasIn(cli.requests().at(-1)).length, CATALOG.length);
});

test("compaction drops the unused tools and keeps the used", async (t) => {
  const summarise = (pi) =>
    pi.on("session_before_compact", ({ preparation: { firstKeptEntryId, tokensBefore } }) => ({
      compaction: { summary: "Earlier work.", firstKeptEntryId, tokensBefore },
    }));
  const pi = await openRouted(t, {
    extensions: [(pi) => install(pi), summarise],
    settings: { compaction: { keepRecentTokens: 1 } },
  });
  await pi.ask("take a screenshot", [{ tool: NAVIGATE, input: {} }]);
  await pi.ask("rename the helper");
  assert.ok(pi.extras().includes(SHOT));
  await pi.session.compact();
  await pi.ask("thanks");
  assert.deepEqual(pi.extras(), [NAVIGATE]);
});

test("in a long conversation a cue is not worth the cache, and a shed drops the unused tools with it", async (t) => {
  const cwd = scratchFolder();
  const reads = Array.from({ length: 14 }, (_, at) => ({ tool: "read", input: { path: `part${at}.txt` } }));
  for (const { input } of reads) writeFileSync(join(cwd, input.path), `a line of ${input.path}\n`.repeat(500));
  const pi = await openRouted(t, { cwd });
  await pi.ask("take a screenshot", [{ tool: NAVIGATE, input: {} }, ...reads]);
  const mounted = pi.extras();
  await pi.ask("why is ci red");
  assert.ok(mounted.includes(SHOT));
  assert.deepEqual(pi.extras(), mounted);
  assert.match(await pi.command("/toolflow route why is ci red"), /list_pipelines .*not worth its cost now/);
  await pi.command("/toolflow shed");
  await pi.ask("thanks");
  assert.deepEqual(pi.extras(), [NAVIGATE]);
});

test("a message queued during a run is routed", async (t) => {
  const steer = (pi) => pi.on("tool_call", () => pi.sendUserMessage("now take a screenshot", { deliverAs: "steer" }));
  const pi = await openRouted(t, { extensions: [(pi) => install(pi), steer] });
  await pi.bash("true");
  assert.ok(pi.extras().includes(SHOT));
});

test("mounts and pins follow resume, reload and /tree, and switching routing off gives all back", async (t) => {
  const cwd = scratchFolder();
  const first = await openRouted(t, { cwd, sessionManager: SessionManager.create(cwd, scratchFolder()) });
  await first.ask("hello");
  const early = first.session.sessionManager.getLeafId();
  await first.command("/toolflow tools pin get_tides");
  await first.ask("take a screenshot");
  const resume = (settings) =>
    openRouted(t, { cwd, settings, sessionManager: SessionManager.open(first.session.sessionFile) });

  const second = await resume();
  await second.ask("thanks");
  assert.deepEqual(second.declared(), first.declared());
  await second.session.reload();
  assert.match(await second.command("/toolflow tools"), /meteo\/get_tides +~\d+ {2}pinned/);
  await second.session.navigateTree(early);
  await second.ask("thanks");
  assert.deepEqual(second.extras(), []);

  const third = await resume({ toolflow: { routing: { enabled: false } } });
  await third.ask("thanks");
  assert.deepEqual([third.extras().length, third.declared().includes("mount_tools")], [CATALOG.length, false]);
});

test("tools that come in mid-conversation are held back, and those already sent stay", async (t) => {
  const pi = await openRouted(t, { extensions: [(pi) => install(pi, CATALOG.slice(0, 2))] });
  await pi.ask("hello");
  const sent = pi.extras();
  install(pi.api(), CATALOG.slice(2));
  await pi.ask("thanks");
  assert.deepEqual(pi.extras(), sent);
});

test("/toolflow route explains and changes nothing; tools pins and unpins", async (t) => {
  const pi = await openRouted(t);
  assert.match(await pi.command("/toolflow route look at PAY-12"), /jira\/get_issue +~\d+ {2}tickets: "PAY-12"/);
  assert.match(await pi.command("/toolflow route rename the helper"), /needs no extra tool/);
  assert.match(await pi.command("/toolflow tools pin Meteo"), /Pinned .*get_forecast, .*get_tides/);
  await pi.command("/toolflow tools unpin get_forecast");
  assert.match(await pi.command("/toolflow tools pin tide_table"), /no tool or server is called tide_table\. Closest/);
  await pi.ask("hello");
  assert.deepEqual(pi.extras(), [TIDES]);
  assert.match(
    await pi.command("/toolflow tools"),
    new RegExp(`^1 of ${CATALOG.length} extra tools mounted: ~\\d+ of ~[\\d,]+ tokens`),
  );
});

test("missing, huge and circular definitions do no harm", async (t) => {
  const circular = { type: "object" };
  circular.properties = { self: circular };
  const odd = (pi) => {
    install(pi, [{ server: "odd", name: "mute", inputSchema: { type: "object" } }]);
    install(pi, [{ server: "odd", name: "huge", description: "screenshot \ud800".repeat(1e6), inputSchema: {} }]);
    install(pi, [{ server: "odd", name: "loop", description: "screenshot", inputSchema: circular }], {
      exposure: "deferred",
    });
  };
  const pi = await openRouted(t, { extensions: [(pi) => install(pi), odd] });
  await pi.ask("take a screenshot \udc00");
  assert.ok(pi.extras().includes(SHOT) && !pi.extras().some((name) => /huge|loop/.test(name)));
  assert.deepEqual(pi.notices, []);
});

test("5,000 tools work", async (t) => {
  const many = Array.from({ length: 5000 }, (_, at) => ({
    ...CATALOG[60],
    server: `unit${at % 300}`,
    name: `gauge${at}`,
  }));
  const pi = await openRouted(t, { extensions: [(pi) => install(pi, [...many, ...CATALOG])] });
  const tool = fullName("unit199/gauge4999");
  const [, result] = await pi.ask("take a screenshot", [
    { tool: "mount_tools", input: { names: ["gauge4999"] } },
    { tool, input: {} },
  ]);
  assert.ok(result.text === "ran gauge4999" && pi.extras().includes(SHOT) && pi.extras().length < 20);
});

async function runTask(t, command) {
  const cwd = scratchFolder();
  execFileSync("git", ["init", "-q"], { cwd });
  const pi = await openRouted(t, { cwd, ui: false });
  const end = (summary) => ({ tool: "end_phase", input: { summary, sendBack: false } });
  const write = { tool: "write", input: { path: "notes.txt", content: "done\n" } };
  await pi.ask(command, [end("1. Rename it.\n2. Use herbarium for the names."), write, end("Renamed."), end("Fine.")]);
  return { pi, phases: [0, 1, 3].map((at) => extrasIn(pi.requests[at])) };
}

test("each phase of a task mounts its own share", async (t) => {
  const { pi, phases } = await runTask(t, "/toolflow rename the helper function");
  const has = (name) => phases.map((tools) => tools.includes(name));
  assert.deepEqual(has(DOCS), [true, false, false]);
  assert.deepEqual(has(fullName("herbarium/list_specimens")), [false, true, true]);
  assert.deepEqual(has(NAVIGATE), [false, false, true]);
  await pi.ask("thanks");
  assert.deepEqual(declaredIn(pi.requests.at(-1)).sort(), [...CORE, "mount_tools"].sort());
});

test("a task's toolchain can be core only, or everything", async (t) => {
  assert.deepEqual((await runTask(t, "/toolflow start --toolchain core take a screenshot")).phases, [[], [], []]);
  assert.equal((await runTask(t, "/toolflow start --toolchain everything rename it")).phases[1].length, CATALOG.length);
});

test("a read-only phase is offered no tool that writes", async (t) => {
  const pi = await openRouted(t);
  await pi.command("/toolflow phase research");
  const [result] = await pi.ask("merge #12", [{ tool: "mount_tools", input: { names: ["merge_merge_request"] } }]);
  assert.match(result.text, /is switched off, by the user or for this phase/);
  assert.ok(
    pi.extras().includes(fullName("forge/get_merge_request")) &&
      !pi.extras().includes(fullName("forge/merge_merge_request")),
  );
});

test("the index is in a prompt that another extension has replaced, once", async (t) => {
  for (const isEarlier of [true, false]) {
    const pirate = join(scratchFolder(), "pirate.js");
    const handler = '({ systemPrompt }) => ({ systemPrompt: systemPrompt + "\\nArr." })';
    writeFileSync(pirate, `export default (pi) => pi.on("before_agent_start", ${handler});`);
    const pi = await openRouted(t, { packages: isEarlier ? [pirate, PACKAGE] : [PACKAGE, pirate] });
    for (const prompt of ["Hello.", "Thanks."]) {
      await pi.ask(prompt);
      assert.deepEqual(
        pi
          .system()
          .match(/Arr\.|<more_tools>/g)
          .sort(),
        ["<more_tools>", "Arr."],
      );
    }
  }
});
