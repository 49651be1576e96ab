// Audits the requests that Pi's real provider code sends while ToolFlow changes history and tools.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openPi } from "../dev/testkit/pi.ts";
import { bash, end, project, read, write } from "../dev/testkit/tasks.ts";
import { numbered } from "./support/inspect.js";
import { serve } from "./support/wire.js";

/** Provider, model, and whether it checks what came before its reasoning. */
const ROUTES = [
  ["anthropic", "claude-opus-5-5", true],
  ["vercel-ai-gateway", "anthropic/claude-opus-5.5", true],
  ["openai", "gpt-6.2-sol", true],
  ["google", "gemini-4-argon", false],
  ["deepseek", undefined, false],
];
const FILES = Object.fromEntries(Array.from({ length: 70 }, (_, at) => [`f${at}.js`, numbered(`f${at}_`, 150)]));
const reads = (from, to) =>
  Array.from({ length: to - from }, (_, at) => [`Now f${from + at}.`, read(`f${from + at}.js`)]);

async function connect(t, [provider, id], options = {}) {
  const wire = await serve([]);
  const route = (api) => api.registerProvider(provider, { baseUrl: wire.url, apiKey: "dummy" });
  const settings = { cacheWarming: "off", ...options.settings };
  const pi = await openPi({ cwd: project(FILES, false), ...options, settings, extensions: [route] });
  t.after(() => pi.close().then(wire.close));
  const { session } = pi;
  await session.setModel(session.modelRuntime.getModels(provider).find((model) => model.id === (id ?? model.id)));
  session.setThinkingLevel("high");
  async function play(prompt, ...steps) {
    wire.steps.push(...steps);
    await session.prompt(prompt);
    await session.waitForIdle();
    assert.deepEqual([wire.steps, pi.errors], [[], []]);
  }
  const entries = (type) => session.sessionManager.getBranch().filter((it) => (it.customType ?? it.type) === type);
  return { ...pi, play, entries, sent: wire.requests };
}

function audit(sent, binds) {
  assert.deepEqual(
    sent.flatMap(({ faults }) => faults),
    [],
  );
  if (binds) assert.deepEqual(sent.filter(({ reasoning }) => reasoning.stale > 0).length, 0);
}

for (const route of ROUTES) {
  const [provider, , binds] = route;
  test(`${provider}: sheds, a task, a compaction and the removal of ToolFlow leave every request sound`, async (t) => {
    const pi = await connect(t, route, { settings: { compaction: { keepRecentTokens: 4000 } } });
    // The first of these parallel calls goes whole, while the second, which failed, stays.
    const parallel = [bash("cat f0.js"), bash("sh -c 'exit 3'"), write("new.js", FILES["f1.js"])];
    await pi.play("Read on.", parallel, ...reads(0, 50), "Read.");
    assert.ok(pi.entries("toolflow-context").some(({ data }) => data.trigger === "size"));
    await pi.play("/toolflow --craftsmanship off Rename", ...reads(50, 62), end("Plan."), ...reads(62, 64), "Which?");
    await pi.play("/toolflow reset");
    await pi.play("More.", ...reads(64, 70), "Read.");
    await pi.session.compact();
    await pi.play("More.", ...reads(0, 14), "Read.");
    await pi.play("/toolflow shed");
    await pi.play("More.", read("f20.js"), read("f21.js"), "Read.");
    audit(pi.sent, binds);
    if (binds) assert.equal(pi.sent.at(-1).reasoning.sent, 2);

    const bare = await connect(t, route, { cwd: pi.cwd, packages: [], sessionManager: pi.session.sessionManager });
    await bare.play("And without?", "Fine.");
    // OpenAI's item ids can be left out of a request only by an extension.
    if (provider !== "openai") audit(bare.sent, binds);
    assert.match(JSON.stringify(bare.sent[0].body), /Old calls were taken out/);
  });
}

test("a change of tools costs only the reasoning that the provider would refuse", async (t) => {
  const kept = [];
  for (const route of ROUTES.slice(0, 3)) {
    const pi = await connect(t, route);
    await pi.play("Look.", ...reads(0, 2), "Seen.");
    pi.session.setActiveToolsByName(["read", "bash"]);
    await pi.play("Again.", ...reads(2, 3), "Seen.");
    audit(pi.sent, true);
    kept.push(pi.sent.at(-1).reasoning.sent);
  }
  assert.deepEqual(kept, [4, 1, 4]);
});

test("on Anthropic, a second shed reads from the cache what the first one settled", async (t) => {
  const pi = await connect(t, ROUTES[0]);
  const essay = "A long account of what was found. ".repeat(600);
  await pi.play("Look.", [essay, read("f0.js")], ...reads(1, 14), "Seen.");
  await pi.play("/toolflow shed");
  await pi.play("More.", ...reads(14, 40), "Seen.");
  await pi.play("/toolflow shed");
  await pi.play("More.", "Seen.");
  const first = pi.sent.findIndex(({ body }) => JSON.stringify(body).includes("Old calls were taken out"));
  const least = Math.min(...pi.sent.slice(first + 1).map(({ usage }) => usage.read));
  assert.ok(least > essay.length / 4, `${least} tokens were read`);
});
