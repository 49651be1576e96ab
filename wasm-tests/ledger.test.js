// `/toolflow stats`, held against a bare Pi that is given the same script.
import assert from "node:assert/strict";
import { appendFileSync, cpSync, existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, test } from "node:test";
import { SessionManager } from "@earendil-works/pi-coding-agent";
import { install } from "../dev/testkit/catalog.ts";
import { ARCHIVE, buildLog } from "../dev/testkit/logs.ts";
import { agentDir, openPi, scratchFolder } from "../dev/testkit/pi.ts";
import { bash, end, project, put, read } from "../dev/testkit/tasks.ts";
import { numbered, numberIn, open, tokensOf } from "./support/inspect.js";
import { opaque } from "./support/tasks.js";

const LEDGER = join(agentDir, "toolflow", "ledger.jsonl");
const PRICES = { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 };
const FILES = { "a.ts": numbered("a", 300), "job.out": buildLog("build", 900), "job.sh": "cat job.out; exit 1\n" };
const JOB = bash("sh job.sh");
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const near = (actual, expected) => assert.ok(Math.abs(actual / expected - 1) < 0.15, `${actual} against ${expected}`);
const usagesOf = ({ session }) => session.sessionManager.getEntries().flatMap((it) => it.message?.usage ?? []);
const inputsOf = (pi) => usagesOf(pi).map(({ input, cacheRead, cacheWrite }) => input + cacheRead + cacheWrite);

/** Each row's session, project and all-time figures, by its label. */
async function statsOf(pi) {
  await pi.session.prompt("/toolflow stats");
  const rows = pi.notices.at(-1).matchAll(/^ *(\S.*?)((?: {2,}-?~?\$?[\d,.]+)+)$/gm);
  return Object.fromEntries(rows.map(([, label, cells]) => [label, cells.trim().split(/ +/).map(numberIn)]));
}

beforeEach(() => rmSync(LEDGER, { force: true, recursive: true }));

test("the net saving is what a bare Pi's requests have more, before and after a compaction", async (t) => {
  const cwd = project(FILES);
  const pis = [];
  for (const options of [{ packages: [] }, {}]) {
    pis.push(await open(t, { cwd, extensions: [(api) => install(api)], ...options }));
  }
  const [bare, pi] = pis;
  const check = async () => {
    const stats = await statsOf(pi);
    near(stats["Net saving"][0], sum(bare.requests.map(tokensOf)) - sum(pi.requests.map(tokensOf)));
    assert.equal(stats["With ToolFlow"][0], sum(inputsOf(pi)));
    assert.equal(stats.Requests[0], pi.requests.length);
    return stats;
  };
  for (const each of pis) await each.ask("Fix the build.", [read("a.ts"), JOB, read("a.ts"), bash("true")]);
  const before = await check();
  assert.deepEqual([before.Digests[0], before["Read cache hits"][0]], [1, 1]);
  for (const each of pis) await each.ask("More. ".repeat(200));
  const last = await check();
  for (const each of pis) {
    await each.compact();
    await each.ask("Go on.", [bash("true")]);
  }
  const after = await check();
  assert.equal(after["saved by digests"][0], last["saved by digests"][0]);
  assert.ok(after["by unmounted schemas"][0] > last["by unmounted schemas"][0]);
  assert.ok(after["added by ToolFlow"][0] < 0);
});

test("reading an archive back, or asking again after a pointer, costs the text and the whole request", async (t) => {
  const pi = await open(t, { cwd: project(FILES) });
  const [{ text }] = await pi.ask("Build.", [JOB]);
  await pi.ask("Look.", [read(ARCHIVE.exec(text)[0])]);
  const stats = await statsOf(pi);
  const logTokens = stats["saved by digests"][0] / 2;
  near(-stats["read back by the model"][0], inputsOf(pi)[2] + logTokens);

  const asked = await open(t, { cwd: project(FILES) });
  await asked.ask("Look.", [read("a.ts"), read("a.ts"), read("a.ts")]);
  assert.ok((await statsOf(asked))["Net saving"][0] < 0);
});

test("a task's hand-off is counted, less its briefs and the turns that only end a phase", async (t) => {
  const names = Array.from({ length: 20 }, (_, at) => `part${at}.ts`);
  const cwd = project(Object.fromEntries(names.map((name) => [name, readFileSync(import.meta.filename)])));
  const [reads, work] = [names.map(read), Array(10).fill(bash("true"))];
  const bare = await open(t, { cwd, packages: [] });
  await bare.ask("Rename things", [reads, ...work]);
  const pi = await open(t, { cwd });
  await pi.play("/toolflow Rename things", reads, end("Plan"), ...work, "Which?");
  const stats = await statsOf(pi);
  assert.equal(stats["Hand-offs"][0], 1);
  near(stats["Net saving"][0], sum(bare.requests.map(tokensOf)) - sum(pi.sent.map((it) => tokensOf(it.messages))));
});

test("a shed counts in stats and in both inspectors, and so does reading it back", async (t) => {
  const names = Array.from({ length: 12 }, (_, at) => `part${at}.ts`);
  const cwd = project(
    Object.fromEntries(
      names.map((name, at) => [name, `The same plain words stand in part ${at} again.\n`.repeat(200)]),
    ),
  );
  const [bare, pi] = [await open(t, { cwd, packages: [] }), await open(t, { cwd })];
  for (const each of [bare, pi]) await each.ask("Look.", [...names.map(read), ...Array(20).fill(bash("true"))]);
  await pi.command("/toolflow shed");
  for (const each of [bare, pi]) await each.ask("Go on.", Array(10).fill(bash("true")));
  const saved = () => sum(bare.requests.map(tokensOf)) - sum(pi.requests.map(tokensOf));
  near((await statsOf(pi))["saved by shedding"][0], saved());
  assert.match(
    pi.notices.at(-1),
    /^ToolFlow has saved about [\d,]+ input tokens in this session, \d+% of what[^\n]+\.\n\n/,
  );
  assert.match(await pi.command("/show-context"), /^Stubs of sheds .*^\d sheds? took .* has read nothing back/ms);

  await bare.ask("Again.");
  await pi.ask("Again.", [read("./part0.ts")]);
  const stats = await statsOf(pi);
  near(stats["Net saving"][0], saved());
  assert.deepEqual(
    [stats["Calls that read back"][0], stats["read back by the model"][0] < -inputsOf(pi).at(-2)],
    [1, true],
  );
  const readBack = /The model has read ~[\d,]+ back, in 1 tool call\./;
  assert.match(await pi.command("/show-context"), readBack);
  const calls = await pi.command("/llm-stats");
  assert.match(calls, /↓\d+% shedding {2}~[\d,]+ shed\n.* only read back\n/s);
  assert.match(calls, readBack);
});

test("money shows only where the model has prices, with cached tokens at theirs", async (t) => {
  const cwd = project(FILES);
  const costs = [];
  let stats;
  for (const options of [{ packages: [] }, {}]) {
    const pi = await open(t, { cwd, model: { cost: PRICES }, ...options });
    await pi.ask("Build.", [JOB, ...Array(20).fill(bash("true"))]);
    costs.push(
      sum(usagesOf(pi).map((it) => it.cacheRead * PRICES.cacheRead + it.cacheWrite * PRICES.cacheWrite)) / 1e6,
    );
    if (!options.packages) stats = await statsOf(pi);
    // The scripted model counts four characters as a token, so money is compared for each token saved.
    costs.push(sum(inputsOf(pi)));
  }
  near(stats["in money"][0] / stats["Net saving"][0], (costs[0] - costs[2]) / (costs[1] - costs[3]));
  const free = await open(t, { cwd });
  await free.ask("Build.", [JOB]);
  assert.doesNotMatch(await free.command("/toolflow stats"), /\$|money/);
});

test("refusals and restored files are counted", async (t) => {
  const pi = await open(t, { cwd: project({ ".env": "A=1\n", ".gitignore": ".env\n", "a.txt": "a\n" }) });
  await pi.ask("Tidy.", [bash("rm .env"), opaque("rm .env")]);
  await pi.command("/toolflow phase review");
  await pi.ask("Tidy.", [bash("rm a.txt"), opaque("rm a.txt")]);
  const stats = await statsOf(pi);
  assert.deepEqual([stats["Calls refused"][0], stats["Files restored"][0]], [2, 2]);
});

test("a call of a tool that the phase has switched off counts as refused, and Review says how to send back", async (t) => {
  const pi = await open(t, { cwd: project({ "a.txt": "a\n" }) });
  const write = { tool: "write", input: { path: "a.txt", content: "b\n" } };
  await pi.ask("/toolflow Change the text", [write, end("Plan."), end("Done."), write, end("Fine.")]);
  assert.equal((await statsOf(pi))["Calls refused"][0], 2);
  assert.match(JSON.stringify(pi.requests.at(-1)), /Review is read-only, so write is off\.[^"]*set sendBack/);
});

test("sessions add up by project, once each, through a resume, a fork and /tree", async (t) => {
  const [here, there, sessions] = [project(FILES), project(FILES), scratchFolder()];
  const run = async (cwd, sessionManager) => {
    const pi = await openPi({ cwd, sessionManager });
    await pi.ask("Build.", [JOB]);
    await pi.close();
    return pi.session.sessionManager.getSessionFile();
  };
  const file = await run(here, SessionManager.create(here, sessions));
  await run(here, SessionManager.open(file));
  await run(here, SessionManager.forkFrom(file, here, sessions));
  await run(there);
  assert.equal(statSync(LEDGER).mode & 0o077, 0);
  assert.doesNotMatch(readFileSync(LEDGER, "utf8"), /job|project-/);
  appendFileSync(LEDGER, '{"v":2}\n{"v":1,"sess');

  const pi = await open(t, { cwd: here, sessionManager: SessionManager.open(file) });
  await pi.session.navigateTree(
    pi.session.sessionManager.getEntries().find((it) => it.message?.role === "assistant").parentId,
  );
  await pi.ask("Build.", [JOB]);
  const stats = await statsOf(pi);
  assert.deepEqual(
    [stats.Digests, stats.Requests],
    [
      [3, 4, 5],
      [6, 8, 10],
    ],
  );
  assert.match(pi.notices.at(-1), /Left out: 2 unreadable lines/);
});

test("with nothing to count there is one sentence, and switched off nothing is stored", async (t) => {
  assert.match(await (await open(t)).command("/toolflow stats"), /^The model has not been called yet[^\n]+$/);
  const off = await openPi({ cwd: project(FILES), settings: { toolflow: { ledger: { enabled: false } } } });
  await off.ask("Build.", [JOB]);
  assert.deepEqual((await statsOf(off)).Digests, [1]);
  await off.close();
  assert.ok(!existsSync(LEDGER));
});

test("a ledger that has grown is condensed, and its totals stay", async (t) => {
  const sample = (version) => readFileSync(join(import.meta.dirname, `stored/ledger-${version}.jsonl`), "utf8");
  put(agentDir, { "toolflow/ledger.jsonl": `${sample(1)}${sample(2).repeat(700)}{"v":3}\n` });
  const pi = await openPi({ cwd: project(FILES) });
  await pi.ask("Build.", [JOB]);
  const before = await statsOf(pi);
  await pi.close();
  assert.match(readFileSync(LEDGER, "utf8"), /^(\{"v":2.*\n){2,3}\{"v":3\}\n$/);
  const after = await statsOf(await open(t, { cwd: pi.cwd }));
  for (const label of ["With ToolFlow", "Net saving", "Digests"])
    assert.deepEqual(after[label].slice(1), before[label].slice(1));
  assert.deepEqual(
    [after.Requests[2], after["saved by shedding"][2], after.Sheds[2]],
    [12 + 700 * 40 + 2, 700 * 800_000, 1400],
  );
});

test("a ledger in format 1 opens", async (t) => {
  cpSync(join(import.meta.dirname, "stored/ledger-1.jsonl"), LEDGER);
  const pi = await open(t);
  const stats = await statsOf(pi);
  assert.match(pi.notices[0], /in money +no prices +no prices +~\$0\.25\n/);
  const labels = [
    "With ToolFlow",
    "saved by digests",
    "read back by the model",
    "Net saving",
    "Hand-offs",
    "Files restored",
  ];
  assert.deepEqual(
    labels.map((label) => stats[label]?.at(-1)),
    [50_000, 90_000, -700, 100_000, 1, 4],
  );
});
