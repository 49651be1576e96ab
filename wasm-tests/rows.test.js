import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as ai from "@earendil-works/pi-ai";
import { SessionManager } from "@earendil-works/pi-coding-agent";
import { PACKAGE, scratchFolder } from "../dev/testkit/pi.ts";
import { bash, put, read, write } from "../dev/testkit/tasks.ts";
import { ESCAPES, extension, openScreen, transcript } from "./support/screens.js";

const edit = (path, oldText, newText) => ({ tool: "edit", input: { path, edits: [{ oldText, newText }] } });
const files = { "a.js": "const a = 1;\n", "日本語🎉.txt": `一\n二\n${ESCAPES}三\n`, ".env": "KEY=1\n" };
const display = (options) => ({ toolflow: { display: options } });
const HINT = " ctrl+o to expand";
const FAILING = "echo start; echo 'error: 壊れた 💥'; exit 2";

const SCREENS = {
  40: [
    "Shell 2 commands & Edit 1 file +2 -1",
    "Next.",
    "Read 1 file (日本語🎉.txt)",
    "Last.",
    "Shell 2 commands ✗2 (rm .env)",
    "  ✗ echo start; echo 'error: 壊れた …",
    "    error: 壊れた 💥",
    "  ✗ rm .env",
  ],
  80: [
    `Shell 2 commands & Edit 1 file +2 -1${HINT}`,
    "Next.",
    `Read 1 file (日本語🎉.txt)${HINT}`,
    "Last.",
    `Shell 2 commands ✗2 (rm .env)${HINT}`,
    `  ✗ ${FAILING}  error: 壊れた 💥`,
  ],
};

for (const columns of [40, 80, 200]) {
  test(`runs of calls are rows at ${columns} columns, and ctrl+o expands them`, async (t) => {
    const pi = await openScreen(t, { files, columns, rows: 70 });
    const played = pi.play(
      [bash("echo one"), bash("cat 日本語*")],
      edit("a.js", "const a = 1;", "const a = 2;\nconst b = 3;"),
      ["Next.", read("日本語🎉.txt")],
      ["Last.", bash(FAILING)],
      bash("rm .env"),
    );
    await pi.waitFor("Let it run?");
    pi.press("Enter");
    const screen = await played;
    const expected = SCREENS[Math.min(columns, 80)];
    assert.deepEqual(transcript(screen).slice(0, expected.length), expected);
    assert.match(screen, /refused: it would delete \.env/);
    pi.press("C-o");
    const expanded = await pi.waitFor("✓ Shell echo one");
    assert.match(expanded, /✓ Edit a\.js \+2 -1\n +-1 const a = 1;\n +\+1 const a = 2;\n +\+2 const b = 3;/);
    assert.match(expanded, /✓ Read 日本語🎉\.txt\n +一\n +二\n +三\n/);
    assert.doesNotMatch(pi.title(), /taken/);
    pi.press("C-o");
    assert.deepEqual(transcript(await pi.waitFor((it) => !it.includes("✓"))), transcript(screen));
  });
}

test("a row counts a file once, however it was read", async (t) => {
  const pi = await openScreen(t, { files });
  const part = { tool: "read", input: { path: "a.js", offset: 1, limit: 1 } };
  const screen = await pi.play(read("a.js"), part, read("./a.js"), read(".env"));
  assert.equal(transcript(screen)[0], `Read 2 files (.env)${HINT}`);
});

test("rows are the same after /reload, /export, resume, /tree and compaction", async (t) => {
  const pi = await openScreen(t, { files, settings: { compaction: { keepRecentTokens: 2000 } }, rows: 70 });
  await pi.play([`Early. ${"word ".repeat(3000)}`, read("a.js")], "Fine.");
  await pi.play(`More. ${"word ".repeat(3000)}`);
  const rows = transcript(
    await pi.play(
      write("a.js", "one\ntwo\n"),
      [{ thinking: "Hm." }, bash("seq -f 'ok %g - sums' 3000; echo 'a.js:1: error: bad sum'; exit 1")],
      read("a.js"),
    ),
  );
  assert.equal(rows[0], `Write 1 file (a.js) +2 -1${HINT}`);
  assert.equal(rows[2], `Shell 1 command ✗ & Read 1 file${HINT}`);
  assert.match(rows.join("\n"), / a\.js:1: error: bad sum\n {2}≡ 3,001 lines digested, ~[\d,]+ tokens saved$/);
  const same = async (terminal, sign) => assert.deepEqual(transcript(await terminal.waitFor(sign)), rows);

  pi.submit("/export out.html");
  await same(pi, "out.html");
  pi.submit("/reload");
  await same(pi, "Reloaded");
  pi.close();
  const resumed = await pi.reopen();
  await same(resumed, "Done.");
  await resumed.ask("run echo later");
  resumed.submit("/tree");
  await resumed.waitFor("Session Tree");
  resumed.press("Up", "Up", "Up", "Enter");
  await resumed.waitFor("Summarize");
  resumed.press("Enter");
  await same(resumed, "Navigated");
  resumed.submit("/compact");
  await resumed.waitFor(/Compacted from/);
  assert.ok(
    resumed.capture().includes(
      rows
        .slice(2)
        .map((row) => ` ${row}`)
        .join("\n"),
    ),
    resumed.capture(),
  );
});

test("a running call spins, and one that is aborted says so", async (t) => {
  const pi = await openScreen(t, { settings: display({ spinnerFrames: ["<a>", "<b>"], spinnerIntervalMs: 200 }) });
  pi.submit("run sleep 600");
  for (const frame of ["<a>", "<b>"]) await pi.waitFor(`${frame} Shell 1 command (sleep 600)`, { steady: false });
  pi.press("Escape");
  assert.doesNotMatch(await pi.waitFor("✗ sleep 600  Command aborted"), /<[ab]>/);
});

test("a command that keeps running shows its last lines and its time", async (t) => {
  const pi = await openScreen(t);
  pi.submit("run seq -f 'step %g' 8; printf '10%%\\r90%%\\nlistening\\n'; sleep 600");
  const screen = await pi.waitFor(/running for \d+s/, { steady: false });
  assert.match(screen, /\n +step 6\n +step 7\n +step 8\n +90%\n +listening\n +running for \d+s/);
  assert.doesNotMatch(screen, /step 5/);
  pi.press("Escape");
  await pi.waitFor((it) => it.includes("aborted") && !it.includes("running for"));
});

test("a row names each command that deletes or resets, under every preset and after a reload", async (t) => {
  const pi = await openScreen(t, { files, settings: display({ preset: "minimal" }) });
  const screen = await pi.play(bash("echo one"), bash("rm a.js"), bash("git reset --hard || true"), bash("echo two"));
  const expected = /Shell 4 commands.*\n +! deletes: rm a\.js\n +! resets: git reset --hard/;
  assert.match(screen, expected);
  pi.submit("/reload");
  assert.match(await pi.waitFor("Reloaded"), expected);
});

test("calls with one id each get a row", async (t) => {
  const pi = await openScreen(t);
  const same = (command) => [{ ...bash(command), id: "call_0" }];
  const screen = await pi.play([bash("echo 0")], same("echo 1"), same("echo 2"));
  assert.deepEqual(
    transcript(screen),
    [0, 1, 2].map((n) => `Shell 1 command (echo ${n})${HINT}`),
  );
});

const TOOLS = extension(`export default (pi) => {
  const own = { renderCall: () => ({ render: () => ["its own row"], invalidate() {} }) };
  for (const [name, more] of [["plain"], ["fancy", own], ["ls", own]]) pi.registerTool({ name, label: name, description: name, ...more,
    parameters: { type: "object", properties: {} }, execute: async () => ({ content: [{ type: "text", text: "said " + name }] }) });
}`);
const call = (tool, input = {}) => ({ tool, input });

test("other tools join a row unless they draw their own, and /reload applies an override", async (t) => {
  const server = {
    command: process.execPath,
    args: [join(PACKAGE, "wasm-tests/support/log-server.js")],
    exposure: "direct",
  };
  const agentFiles = { "mcp.json": JSON.stringify({ mcpServers: { logs: server } }) };
  const pi = await openScreen(t, { packages: [PACKAGE, TOOLS], agentFiles, columns: 200 });
  const screen = await pi.play([
    call("plain", { query: "q" }),
    call("fancy"),
    bash("true"),
    call("mcp__logs__run_job", { name: "gone" }),
    call("ls"),
  ]);
  assert.deepEqual(
    transcript(screen).map((line) => line.replace(/ {2}✗ gone .*ENOENT.*/, "✗")),
    [
      `plain 1 call (q)${HINT}`,
      "its own row",
      "said fancy",
      `Shell 1 command & logs/run_job 1 call ✗${HINT}`,
      "✗",
      "its own row",
      "said ls",
    ],
  );
  const settings = display({
    showErrorMark: false,
    customToolOverrides: { "fan*": { outputMode: "preview" } },
    registerToolOverrides: { ls: true },
  });
  writeFileSync(join(pi.cli.agentDir, "settings.json"), JSON.stringify(settings));
  pi.submit("/reload");
  assert.deepEqual(transcript(await pi.waitFor("Reloaded")), [
    `plain 1 call & fancy 1 call & Shell 1 command & logs/run_job 1 call & List 1 folder${HINT}`,
    "  said fancy",
  ]);
});

test("pi-minimal-toolcall's file, the presets and each option take effect", async (t) => {
  const config = {
    _comment: "mine",
    groupingMode: "consecutive",
    hiddenThinkingLabel: "hush",
    showDiffSuffix: "no",
    debug: true,
  };
  const agentFiles = { "extensions/pi-minimal-toolcall/config.json": `\ufeff${JSON.stringify(config)}` };
  const pi = await openScreen(t, { files, agentFiles, settings: { hideThinkingBlock: true }, columns: 200, rows: 70 });
  await pi.waitFor(/ignored in .*config\.json:\s+showDiffSuffix: invalid type/);
  const screen = await pi.play([{ thinking: "Hm." }, bash("echo 1"), bash("seq 3"), write("b.js", "1\n2\n3\n")]);
  assert.deepEqual(transcript(screen), ["hush", `Shell 2 commands (seq 3)${HINT}`, `Write 1 file (b.js) +3 -0${HINT}`]);
  assert.match(readFileSync(join(pi.cli.agentDir, "toolflow/debug.log"), "utf8"), /"row","tool":"write",.*"run":/);

  put(pi.cli.agentDir, { "extensions/pi-minimal-toolcall/config.json": "{}" });
  async function check(options, expected) {
    put(pi.cli.agentDir, {
      "settings.json": JSON.stringify({ quietStartup: true, hideThinkingBlock: true, ...display(options) }),
    });
    pi.submit("/reload");
    await pi.waitFor((it) => it.includes("Reloaded") && transcript(it).join("\n").match(expected));
  }
  await check({ preset: "minimal" }, /^Shell 2 commands & Write 1 file ctrl\+o to expand$/);
  await check(
    { preset: "verbose", expandedBodyMaxLines: 2 },
    /^thinking\nShell 2 commands & Write 1 file \(b\.js\) \+3 -0\n[\s\S]*… 1 earlier line\n +2\n +3\n[\s\S]*3 lines, 6 bytes\n +1\n +2\n +… 1 more line$/,
  );
  await check({ groupingMode: "none" }, /^thinking\nShell 1 command \(echo 1\).*\nShell 1 command \(seq 3\)/);
  await check({ registerToolOverrides: { bash: false }, spinnerIntervalMs: 5 }, /\$ seq 3[\s\S]*Write 1 file/);
  pi.submit("/toolflow display");
  await pi.waitFor("! spinnerIntervalMs is under 50");
  await check({ enabled: false }, /\$ seq 3[\s\S]*write b\.js/);
});

test("a batch is one row with a mark for each item", async (t) => {
  const pi = await openScreen(t, { files, settings: display({ batchToolsEnabled: true }) });
  const screen = await pi.play(call("read_files", { paths: ["a.js", "gone.js", "日本語🎉.txt"] }));
  assert.equal(transcript(screen)[0], `Read 3 files ✓✗✓ (日本語🎉.txt)${HINT}`);
  assert.match(screen, /✗ gone\.js\s+.*(ENOENT|not found)/i);
  pi.press("C-o");
  await pi.waitFor(/✓ Read a\.js\n +const a = 1;\n +✗ Read gone\.js/);
});

test("a resumed session draws its rows without the module, and opens stored batches and writes", async (t) => {
  const spy = extension(`import { createRequire } from "node:module";
    export default (pi) => pi.registerCommand("spy", { handler: async (_text, ctx) =>
      ctx.ui.notify("loaded: " + Object.keys(createRequire("/").cache).some((path) => path.endsWith("toolflow.cjs"))) })`);
  const cwd = scratchFolder();
  const session = SessionManager.create(cwd, scratchFolder("sessions"));
  session.appendMessage({ role: "user", content: "Go", timestamp: 0 });
  const stored = JSON.parse(readFileSync(join(import.meta.dirname, "stored/rows-1.json"), "utf8"));
  for (const { tool, input, text, details } of stored) {
    const made = ai.fauxToolCall(tool, input);
    session.appendMessage(ai.fauxAssistantMessage(made, { stopReason: "toolUse" }));
    if (text)
      session.appendMessage({
        role: "toolResult",
        toolCallId: made.id,
        toolName: tool,
        content: [ai.fauxText(text)],
        details,
        isError: false,
        timestamp: 0,
      });
  }
  const pi = await openScreen(t, {
    cwd,
    packages: [PACKAGE, spy],
    args: ["--session", session.getSessionFile()],
    columns: 120,
  });
  await pi.waitFor(/Edit 2 files ✓✗ & Write 1 file & Shell 1 command \+2 -4 unfinished.*\n +✗ b {2}No match\./);
  pi.submit("/spy");
  await pi.waitFor("loaded: false");
  await pi.ask("run true");
  pi.submit("/spy");
  await pi.waitFor("loaded: true");
});
