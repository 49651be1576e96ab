import assert from "node:assert/strict";
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { beforeEach, test } from "node:test";
import { CATALOG, fullName, install } from "../dev/testkit/catalog.ts";
import { createCli } from "../dev/testkit/cli.ts";
import { agentDir } from "../dev/testkit/pi.ts";
import readOnlyFirst from "../docs/examples/read-only-first.ts";
import { openRouted } from "./support/routing.js";

const [KAGI, TAVILY, TIDES] = ["kagi/web_search", "tavily/search", "meteo/get_tides"].map(fullName);
const FOLDER = join(agentDir, "toolflow/analytics");
const NEWS = {
  name: "news",
  match: { queryPatterns: ["news", "price"] },
  preferredTools: [KAGI, TAVILY],
  priority: 10,
};
const emit = (pi, name, data) => pi.api().events.emit(`tool-router:${name}`, data);
beforeEach(() => rmSync(FOLDER, { recursive: true, force: true }));

test("a block with every key of pi-tool-router works as it is, and a failure brings the next tool", async (t) => {
  const toolRouter = {
    enabled: true,
    defaultStrategy: "priority",
    strategies: {
      priority: { enabled: true, fallbackEnabled: true },
      cost: { enabled: true, maxCostPerTask: 5.0 },
      capability: { enabled: true, strictMatching: false },
    },
    toolWeights: { [TAVILY]: 10, read: 5, absent: 1 },
    routingRules: [
      NEWS,
      { name: "code", match: { queryPatterns: ["class"] }, preferredTools: ["absent", "grep"], priority: 9 },
    ],
    analytics: { enabled: true, retentionDays: 30 },
  };
  const pi = await openRouted(t, { settings: { toolRouter } });
  const [failed, next] = await pi.ask("any News on that class?", [
    { tool: KAGI, input: { text: "fail" } },
    { tool: TAVILY, input: {} },
  ]);
  assert.ok(failed.isError);
  assert.equal(failed.text, `web_search is down\nFallback: ${TAVILY} is mounted and does the same job.`);
  assert.equal(next.text, "ran search");
  assert.deepEqual(pi.notices, []);

  const [decision] = pi.events("routing-decision");
  assert.deepEqual([decision.selectedTool, decision.tools[1], decision.added.includes(TAVILY)], [KAGI, "grep", false]);
  assert.deepEqual(pi.events("tool-selected")[0], {
    event: "tool-selected",
    name: KAGI,
    source: "rule",
    reason: "rule news",
  });
  assert.deepEqual(
    pi.events("tool-complete").map(({ toolName, success }) => [toolName, success]),
    [
      [KAGI, false],
      [TAVILY, true],
    ],
  );
});

test("below the threshold a rule changes no tool, and still decides and names fallbacks", async (t) => {
  const few = CATALOG.filter(({ server }) => ["kagi", "tavily"].includes(server));
  const pi = await openRouted(t, {
    extensions: [(pi) => install(pi, few)],
    settings: { toolRouter: { routingRules: [NEWS] } },
  });
  const [failed] = await pi.ask("news", [{ tool: KAGI, input: { text: "fail" } }]);
  assert.ok(failed.text.includes(TAVILY) && !pi.declared().includes("mount_tools"));
  assert.deepEqual([pi.extras().length, pi.events("routing-decision")[0].selectedTool], [few.length, KAGI]);
});

test("a bad pattern and a rule with no installed tool are named once", async (t) => {
  const routingRules = [
    { ...NEWS, match: { queryPatterns: ["(", "news"] } },
    { ...NEWS, name: "old", preferredTools: ["gone"] },
  ];
  const pi = await openRouted(t, { settings: { toolRouter: { routingRules } } });
  for (let count = 0; count < 3; count++) await pi.ask("news");
  assert.equal(pi.notices.length, 1);
  assert.match(
    pi.notices[0],
    /rule news: the pattern "\(" is not a valid.*\n.*rule old names no installed tool \(gone\)/,
  );
  assert.ok(pi.extras().includes(KAGI));
});

test("maxCostPerTask holds among parallel calls, by a registered cost, and starts afresh with a prompt", async (t) => {
  const pi = await openRouted(t, { settings: { toolRouter: { strategies: { cost: { maxCostPerTask: 1 } } } } });
  emit(pi, "register-tool", { name: TIDES, capabilities: ["ebb"], cost: 0.4, priority: 5 });
  const calls = [1, 2, 3].map(() => ({ tool: TIDES, input: {} }));
  for (let prompt = 0; prompt < 2; prompt++) {
    const results = await pi.ask("when is the ebb", [calls]);
    assert.deepEqual(
      results.map(({ isError }) => isError),
      [false, false, true],
    );
    assert.match(results[2].text, /costs 0\.4, and this task has spent 0\.8 of its maxCostPerTask of 1/);
  }
  assert.deepEqual(
    pi.events("tool-complete").map(({ cost }) => cost),
    [0.4, 0.4, 0.4, 0.4],
  );
});

test("a call that another extension refuses costs nothing", async (t) => {
  const gate = (pi) => pi.on("tool_call", ({ input }) => (input.day ? { block: true, reason: "no" } : undefined));
  const toolRouter = { strategies: { cost: { maxCostPerTask: 1 } }, toolCosts: { get_tides: 1 } };
  const pi = await openRouted(t, { extensions: [(pi) => install(pi), gate], settings: { toolRouter } });
  const results = await pi.ask("call get_tides", [
    { tool: TIDES, input: { day: "x" } },
    { tool: TIDES, input: {} },
  ]);
  assert.deepEqual(
    results.map(({ text }) => text),
    ["no", "ran get_tides"],
  );
});

test("the example strategy chooses, and broken ones are reported once and skipped", async (t) => {
  const broken = (pi) => {
    const add = (name, selectTool) => pi.events.emit("tool-router:register-strategy", { name, selectTool });
    add("throws", () => assert.fail("boom"));
    add("late", async () => assert.fail("boom"));
    add("lost", () => ({ toolName: "gone" }));
    add("half");
    pi.events.emit("tool-router:register-tool", { name: TIDES, cost: "free" });
  };
  const pi = await openRouted(t, { extensions: [(pi) => install(pi), broken, readOnlyFirst] });
  await pi.ask("can we close PAY-12?");
  await pi.ask("take a screenshot");
  const decisions = pi.events("routing-decision").map(({ strategy, confidence }) => [strategy, confidence]);
  assert.deepEqual(decisions, [
    ["read-only-first", 0.9],
    ["priority", undefined],
  ]);
  assert.match(pi.events("routing-decision")[0].selectedTool, /get_issue|search_issues/);
  assert.equal(pi.notices.length, 1);
  for (const words of [
    "throws failed: boom",
    "must not be async",
    "gone is not an available",
    "needs a name",
    `(${TIDES})`,
  ]) {
    assert.ok(pi.notices[0].includes(words), words);
  }
});

test("defaultStrategy says which custom strategy is consulted", async (t) => {
  for (const [defaultStrategy, expected] of [
    ["tides", [TIDES]],
    ["priority", []],
  ]) {
    const pi = await openRouted(t, { settings: { toolRouter: { defaultStrategy } } });
    emit(pi, "register-strategy", { name: "tides", selectTool: () => ({ toolName: TIDES, confidence: 1 }) });
    await pi.ask("hello");
    assert.deepEqual(pi.extras(), expected);
  }
});

test("analytics outlive the session, are private, hold no content, and expire", async (t) => {
  mkdirSync(FOLDER, { recursive: true });
  for (const name of ["2001-01-01.jsonl", "mine.txt"]) writeFileSync(join(FOLDER, name), "{}\n");
  const first = await openRouted(t, { settings: { toolRouter: { toolCosts: { get_tides: 0.25 } } } });
  const calls = [
    { tool: "mount_tools", input: { query: "tides SECRET" } },
    { tool: TIDES, input: { day: "SECRET" } },
  ];
  await first.ask("hello SECRET", [...calls, { tool: TIDES, input: { text: "fail" } }]);
  await first.ask("thanks");
  await first.command("/tool-router-stats");
  const [day, other, ...rest] = readdirSync(FOLDER).sort();
  assert.deepEqual([other, rest, statSync(join(FOLDER, day)).mode & 0o777], ["mine.txt", [], 0o600]);
  assert.doesNotMatch(readFileSync(join(FOLDER, day), "utf8"), /SECRET|ran get|is down/);

  appendFileSync(join(FOLDER, day), '{"v":1,"at":');
  const second = await openRouted(t);
  await second.bash("true");
  const text = await second.command("/tool-router-stats");
  assert.match(
    text,
    /last 30 days: 4 · unreadable records: 1\nThe model had to mount by itself after 1 of 3 decisions \(33%\)/,
  );
  assert.match(text, /meteo\/get_tides +2 █+ +50% █+.* 0\.50 █+\n/);
});

test("with analytics off nothing is written", async (t) => {
  const pi = await openRouted(t, { settings: { toolRouter: { analytics: { enabled: false } } } });
  await pi.bash("true");
  assert.match(await pi.command("/tool-router-stats"), /recording is off/);
  assert.ok(!existsSync(FOLDER));
});

test("several Pis write at once and lose nothing", async () => {
  const cli = createCli();
  await Promise.all([1, 2, 3].map(() => cli.print(...Array(10).fill("run true"))));
  assert.match((await cli.print("/tool-router-stats")).stdout, /^Tool calls in the last 30 days: 30\n/);
});
