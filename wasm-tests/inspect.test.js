// `/show-sysprompt`, `/show-context` and `/llm-stats`, held against the requests that the model got.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { getCurrentSystemPrompt, getCurrentTools } from "@earendil-works/pi-ai";
import { install } from "../dev/testkit/catalog.ts";
import { createCli } from "../dev/testkit/cli.ts";
import { bash, end, project, put, read } from "../dev/testkit/tasks.ts";
import { openTerminal } from "../dev/testkit/tmux.ts";
import { createEngine } from "../pkg-js/engine.ts";
import { numbered, numberIn, open, tokensOf } from "./support/inspect.js";

const COMMANDS = ["/show-sysprompt", "/show-context", "/llm-stats", "/toolflow stats"];
const OUTPUT = /Tokens by source|System prompt:|model calls? on this|Net saving/;
const FILES = { "a.ts": numbered("a", 100), "b.ts": numbered("b", 400), "c.ts": numbered("c", 30) };
const part = (path, offset, limit) => ({ tool: "read", input: { path, offset, limit } });
const estimate = (text) => createEngine().tokens(text);
const near = (actual, expected) => assert.ok(Math.abs(actual / expected - 1) < 0.15, `${actual} against ${expected}`);

test("on a plain Pi, requests are those of Pi alone", async (t) => {
  const cwd = project(FILES);
  const sent = [];
  for (const options of [{ packages: [] }, {}]) {
    const pi = await open(t, { cwd, ...options });
    await pi.ask("Look.", [read("a.ts"), bash("echo hello")]);
    sent.push(pi.requests.map((it) => [getCurrentSystemPrompt(it), getCurrentTools(it), tokensOf(it)]));
  }
  assert.deepEqual(sent[1], sent[0]);
});

test("an empty branch gets a plain sentence, and an argument or the off switch a reason", async (t) => {
  const pi = await open(t);
  assert.match(await pi.command("/show-sysprompt"), /^Nothing has been sent on this branch yet\..*4 declared tools/s);
  assert.match(await pi.command("/show-context"), /^This branch has no conversation yet/);
  assert.equal(await pi.command("/llm-stats"), "The model has not been called on this branch yet.");
  assert.equal(await pi.command("/llm-stats all"), "/llm-stats: it takes no argument.");
  const off = await open(t, { settings: { toolflow: { inspectors: { enabled: false } } } });
  assert.match(await off.command("/show-context"), /switched off by toolflow\.inspectors\.enabled/);
});

test("/show-sysprompt has the last request's prompt and schemas, before and after a compaction", async (t) => {
  const pi = await open(t, { cwd: project(FILES), extensions: [(api) => install(api)] });
  for (const step of [() => {}, pi.compact]) {
    await pi.ask("List the open pull requests on forge.", [read("b.ts")]);
    await step();
    await pi.ask("Thanks.");
    const [shown, request] = [await pi.command("/show-sysprompt"), pi.requests.at(-1)];
    const [, prompt, tools] = shown.split(/^(?:System prompt|\d+ declared tools): .*\n/m);
    const lines = (text) => text.split("\n").filter((line) => line && !/^ +~[\d,]+ {2}\S+$/.test(line));
    assert.deepEqual(lines(prompt), lines(getCurrentSystemPrompt(request)));
    assert.match(prompt, /~[\d,]+ {2}preamble\n.*~[\d,]+ {2}more_tools\n/s);
    const expected = getCurrentTools(request).map(({ name, description, parameters }) => {
      const json = JSON.stringify({ name, description, parameters });
      assert.ok(tools.includes(json), name);
      return [name, createEngine().jsonTokens(json)];
    });
    const rows = [...tools.matchAll(/^ +(~[\d,]+) {2}(\S+)$/gm)].map(([, tokens, name]) => [name, numberIn(tokens)]);
    assert.deepEqual(rows.sort(), expected.sort());
  }
  await pi.command("/toolflow phase review");
  assert.match(await pi.command("/show-sysprompt"), /The next request drops .*edit, write/);
});

test("/show-sysprompt has a prompt that another extension replaced", async (t) => {
  const pirate = (api) =>
    api.on("before_agent_start", ({ systemPrompt }) => ({ systemPrompt: `${systemPrompt}\nArr.` }));
  const pi = await open(t, { extensions: [pirate] });
  await pi.ask("Hello.");
  assert.match(await pi.command("/show-sysprompt"), /other text\nArr\.\n/);
});

test("/show-context maps what is in the context, and marks what has changed", async (t) => {
  const skill = (name) => `---\nname: ${name}\ndescription: How to ${name}\n---\nAlways ${name} with care.\n`;
  const cwd = project({
    ...FILES,
    "gone.ts": numbered("g", 5),
    "long.ts": numbered("l", 3000),
    "AGENTS.md": "\ufeffBe brief.\r\n",
    ".pi/skills/deploy/SKILL.md": skill("deploy"),
    ".pi/skills/review/SKILL.md": skill("review"),
  });
  const pi = await open(t, { cwd, resources: true });
  const reads = [read("a.ts"), part("b.ts", 1, 50), part("b.ts", 51, 50), part("b.ts", 301), read("c.ts")];
  await pi.ask("/skill:deploy now", [...reads, read("gone.ts"), read("long.ts"), read("missing.ts")]);
  await setTimeout(30);
  put(cwd, { "a.ts": `// new\n${FILES["a.ts"]}`, "c.ts": FILES["c.ts"] });
  rmSync(join(cwd, "gone.ts"));
  const last = /Showing lines 1-(\d+)/.exec(JSON.stringify(pi.requests.at(-1)))[1];
  const map = async () => (await pi.command("/show-context")).split("\n\n")[0].split("\n").slice(1);
  assert.deepEqual(await map(), [
    "████████████████ AGENTS.md  context file",
    "████████████████ .pi/skills/deploy/SKILL.md  loaded skill",
    "▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒ a.ts  all 100 lines  changed since",
    "████········████ b.ts  lines 1-100, 301-400 of 400",
    "████████████████ c.ts  all 30 lines",
    "▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒ gone.ts  all 5 lines  not on disk now",
    `███████········· long.ts  lines 1-${last} of 3001`,
    "2 skills advertised, by name and description: deploy, review",
  ]);
  await pi.ask("Again.", [read("a.ts"), part("a.ts", 1, 5)]);
  assert.equal((await map())[2], "████████████████ a.ts  all 101 lines");

  await pi.ask("More. ".repeat(200), [part("b.ts", 201, 2)]);
  await pi.compact();
  put(cwd, { "AGENTS.md": "Be long.\n" });
  assert.deepEqual((await map()).slice(0, -1), [
    "▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒ AGENTS.md  context file  changed since",
    "········█······· b.ts  lines 201-202 of 401",
  ]);
});

test("/show-context counts the request's tokens, before and after a compaction and a hand-off", async (t) => {
  const names = Array.from({ length: 20 }, (_, at) => `part${at}.ts`);
  const pi = await open(t, {
    cwd: project({ ...FILES, ...Object.fromEntries(names.map((it) => [it, FILES["b.ts"]])) }),
  });
  const check = async (request) => {
    const shown = await pi.command("/show-context");
    const reads = request.filter(({ toolName }) => toolName === "read").map(({ content }) => estimate(content[0].text));
    assert.equal(
      numberIn(/^File reads +(\S+)/m.exec(shown)?.[1] ?? "0"),
      reads.reduce((a, b) => a + b, 0),
    );
    near(numberIn(/Tokens by source: (~[\d,]+\d)/.exec(shown)[1]), tokensOf(request));
    const { input, cacheRead, cacheWrite } = pi.session.messages.at(-1).usage;
    assert.equal(numberIn(/counted (\S+)/.exec(shown)[1]), input + cacheRead + cacheWrite);
    return shown;
  };
  await pi.ask("Look.", [read("a.ts"), read("b.ts"), bash("sort c.ts")]);
  assert.match(await check(pi.requests.at(-1)), /Largest items\n.*File reads +read b\.ts\n/);
  await pi.ask("More. ".repeat(200));
  await pi.compact();
  await pi.ask("Go on.");
  assert.match(await check(pi.requests.at(-1)), /^No file is in the context.*^Summaries/ms);
  await pi.play("/toolflow Rename things", ...names.map(read), end("Plan"), read("c.ts"), "Which?");
  assert.match(await check(pi.sent.at(-1).messages), /^1 file in the context.*\n█+ c\.ts/);
});

test("/llm-stats has each call's usage, and says why the cache shrank", async (t) => {
  const pi = await open(t, { cwd: project(FILES) });
  const check = async () => {
    const shown = await pi.command("/llm-stats");
    const rows = [...shown.matchAll(/^ *\d+ +(\S+) {2}(.+?) +([\d,]+) \+ +([\d,]+) \+ +([\d,]+) = +([\d,]+)(.*)$/gm)];
    const usages = pi.session.sessionManager.getBranch().flatMap((it) => it.usage ?? it.message?.usage ?? []);
    assert.deepEqual(
      rows.map((row) => row.slice(3, 7).map(numberIn)),
      usages.map(({ input, cacheRead, cacheWrite }) => [input, cacheRead, cacheWrite, input + cacheRead + cacheWrite]),
    );
    return rows.map(([, after, starter, , , , , note]) => ({ after, starter, note }));
  };
  await pi.ask("Look.", [[read("b.ts"), bash("true")]]);
  await pi.ask("More. ".repeat(200));
  const rows = await check();
  assert.match(rows.map(({ after }) => after).join(), /^\d\d:\d\d:\d\d,\+\d+s,\+\d+s$/);
  assert.deepEqual(
    rows.map(({ starter, note }) => starter + note),
    ["user", "read, bash", "user"],
  );
  await pi.compact();
  await pi.ask("Go on.");
  const [summary, next] = (await check()).slice(-2);
  assert.deepEqual([summary.starter, summary.note], ["compaction", ""]);
  assert.match(next.note, /^ {2}↓\d+% compaction$/);
});

test("in the terminal they are entries that fold, fit, and never reach the model", async (t) => {
  const cwd = project({ ...FILES, "e\x1b[31m日本語.ts": "x\n".repeat(9) });
  const cli = createCli({ cwd, settings: { compaction: { keepRecentTokens: 1 } } });
  const terminal = await openTerminal({ cli, args: ["@a.ts", "@e\x1b[31m日本語.ts", "Hello."], rows: 150 });
  t.after(terminal.close);
  await terminal.waitFor("[ready 1]");
  for (const command of COMMANDS) terminal.submit(command);
  const screen = await terminal.waitFor((it) => it.includes("Net saving") && it.includes("1 model call"));
  assert.match(screen, /█ a\.ts {2}attached\n.*█ e日本語\.ts {2}attached/);
  assert.match(screen, /Their schemas\n … 8 lines, ctrl\+o to expand/);
  terminal.resize(40, 700);
  terminal.press("C-o");
  await terminal.waitFor('{"name":"bash"');
  terminal.submit("Thanks.");
  await terminal.waitFor("[ready 2]");
  terminal.submit("/compact");
  await terminal.waitFor(() => JSON.stringify(cli.requests()).includes("summarization assistant"));
  terminal.close();

  const without = cli.command
    .slice(2)
    .filter((word, at, all) => ![word, all[at + 1]].includes(join(import.meta.dirname, "..")));
  assert.equal((await cli.bare(...without, "--continue", "--print", "Still there?")).stdout, "Done.\n");
  assert.match(JSON.stringify(cli.requests().at(-1)), /Thanks\.|Done\./);
  assert.doesNotMatch(JSON.stringify(cli.requests()), OUTPUT);
});

test("at 50 columns a table's rows stay whole, and what wraps is indented", async (t) => {
  const name = "a-file-with-a-name-that-is-rather-long.ts";
  const cli = createCli({ cwd: project({ [name]: "x\n" }) });
  const terminal = await openTerminal({ cli, args: [`@${name}`, "Hello."], columns: 50, rows: 120 });
  t.after(terminal.close);
  await terminal.waitFor("[ready 1]");
  for (const command of COMMANDS.slice(1)) terminal.submit(command);
  const screen = await terminal.waitFor((it) => ["Net saving", "1 model call", "Largest"].every((a) => it.includes(a)));
  assert.match(screen, /^ # +after +start.* fresh \+ cacheR \+ cacheW = input$/m);
  assert.match(screen, /^ 1 [\d:]+ +user +[\d,]+ \+ +[\d,]+ \+ +[\d,]+ = +[\d,]+$/m);
  assert.match(screen, /^ Input tokens.* Session +Project +All time\n Pi alone( +~[\d,]+){3}$/m);
  assert.match(screen, /^ █{16} a-file.*\n {18}\S.*attached$/m);
});

test("without a terminal UI they print as text", async () => {
  const cli = createCli();
  const { stdout } = await cli.print("run echo hello", ...COMMANDS, "Thanks.");
  assert.equal(stdout.match(new RegExp(OUTPUT, "g")).length, COMMANDS.length);
  assert.doesNotMatch(JSON.stringify(cli.requests()), OUTPUT);
});
