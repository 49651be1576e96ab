// `/toolflow doctor` and the debug log.
import assert from "node:assert/strict";
import { chmodSync, cpSync, existsSync, linkSync, mkdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { VERSION } from "@earendil-works/pi-coding-agent";
import { install } from "../dev/testkit/catalog.ts";
import { createCli } from "../dev/testkit/cli.ts";
import { agentDir, PACKAGE, scratchFolder } from "../dev/testkit/pi.ts";
import { bash, project, put, SMALL_PROJECT, write } from "../dev/testkit/tasks.ts";
import { openScreen } from "./support/screens.js";
import { shopFiles } from "./support/shop.js";
import { opaque, open, snapshot, withTools } from "./support/tasks.js";

const doctor = async (cli, ...args) => (await cli.print(...args, "/toolflow doctor")).stdout;
const assertHas = (report, ...parts) => {
  for (const part of parts) assert.ok(part.test?.(report) ?? report.includes(part), `${part}\n${report}`);
};

/** A package whose extension has these commands. */
function packageWith(name, ...commands) {
  const folder = join(scratchFolder("package"), name);
  put(folder, {
    "package.json": JSON.stringify({ name, pi: { extensions: ["./index.js"] } }),
    "index.js": `export default (pi) => { for (const name of ${JSON.stringify(commands)}) pi.registerCommand(name, { handler() {} }) }`,
  });
  return folder;
}

test("a plain installation has no mistakes", async () => {
  const cli = createCli();
  const { version } = JSON.parse(readFileSync(join(PACKAGE, "package.json"), "utf8"));
  const report = await doctor(cli);
  assertHas(report, `ToolFlow ${version}, engine ${version} (`, `Pi ${VERSION}`, /git \d/, /No likely mistakes\n$/);
  assertHas(report, join(cli.agentDir, "toolflow/debug.log"), "toolflow.dehydrate.thresholdLines = 40\n");
  assert.doesNotMatch(report, /\(default: /);
});

test("it changes nothing on disk, and measures the stores", async (t) => {
  const pi = await open(t, { cwd: project({ ...SMALL_PROJECT, ".env": "A=1" }) });
  const all = () => [pi.cwd, agentDir].map((folder) => snapshot(folder, () => false));
  const examine = async () => {
    const before = all();
    await pi.play("/toolflow doctor");
    assert.deepEqual(all(), before);
    return pi.notices.at(-1);
  };
  assertHas(await examine(), "Nothing yet: Full logs, Snapshots, Displaced versions");

  put(pi.cwd, { ".pi/toolflow/runs/a-1.log": "x".repeat(30_000), ".pi/toolflow/runs/a-2.log": "x".repeat(4000) });
  put(agentDir, { "toolflow/displaced/a/content/.env": "A=1", "toolflow/ledger.jsonl": "{}\n" });
  put(
    agentDir,
    Object.fromEntries(
      Array.from({ length: 2000 }, (_, at) => [`toolflow/checkpoints/${at % 50}/${at}`, "x".repeat(10)]),
    ),
  );
  linkSync(join(agentDir, "toolflow/checkpoints/0/0"), join(agentDir, "toolflow/checkpoints/0/again"));
  for (const folder of [".pi/toolflow", ".pi/toolflow/runs"]) chmodSync(join(pi.cwd, folder), 0o755);
  chmodSync(join(agentDir, "toolflow"), 0o700);
  const report = await examine();
  assertHas(
    report,
    "Full logs: 34 KB in 2 files, mode 755",
    "Displaced versions: 3 bytes in 1 file",
    "ledger: 3 bytes",
    "Snapshots: 20 KB in 2,000 files",
  );
  assertHas(
    report,
    `1 likely mistake\n! Full logs: other users have access.\n  Fix: chmod go-rwx '${pi.cwd}/.pi/toolflow/runs'`,
  );
});

test("each mistake in the settings comes with its fix", async () => {
  const rule = (name, tool) => ({ name, match: { queryPatterns: ["x"] }, preferredTools: [tool] });
  const cli = createCli({
    settings: {
      toolflow: {
        dehydrate: { thresholdLines: "many", budgetTokens: 900 },
        guard: { exempt: ["**"] },
        readCache: { enabled: false },
        display: { spinnerIntervalMs: 5 },
        workflow: { phases: [{ name: "work", tools: ["read", "raed", "mcp__*"] }] },
        toolRouter: {},
      },
      toolRouter: { routingRules: [rule("good", "mcp__shop__order"), rule("stale", "gone")] },
      guard: { enabled: false },
      display: "another extension's",
      toolFlow: {},
      "toolflow.debug": true,
    },
  });
  put(cli.agentDir, shopFiles("deferred"));
  put(cli.cwd, { ".pi/settings.json": '\ufeff{ "toolflow": { "routing": { "budgetTokens": -1 } } }' });
  const [users, projects] = [join(cli.agentDir, "settings.json"), join(cli.cwd, ".pi/settings.json")];
  assertHas(
    await doctor(cli, "--no-approve"),
    "10 likely mistakes",
    new RegExp(`thresholdLines: .*\n  Fix: Correct or remove it in ${users}`),
    "Fix: Move toolRouter out of toolflow",
    `The toolflow block of ${projects} is ignored, since the project is not trusted.\n  Fix: Trust it`,
    `does not read guard at the top of ${users}.\n  Fix: Move it into "toolflow"`,
    "Fix: Spell it toolflow.",
    /toolflow\.debug at the top.*\n {2}Fix: Write it as objects/,
    "rule stale names no installed tool (gone)",
    'The phase "work" lists raed',
    "the guard protects nothing",
    "! spinnerIntervalMs is under 50",
    "- toolflow.readCache is switched off.",
    "toolflow.dehydrate.budgetTokens = 900 (default: 2000)",
    "toolflow.display.spinnerIntervalMs = 5 (default: 80)",
  );
  assertHas(await doctor(cli, "--approve"), "10 likely", new RegExp(`budgetTokens: .*\n  Fix: .* in ${projects}`));
  put(cli.cwd, { ".pi/settings.json": '{ "toolflow": {}, }' });
  assertHas(await doctor(cli, "--approve"), `${projects} is not JSON`);
});

test("missing programs, a linked log folder and tools that --tools leaves out are named", async () => {
  const cli = createCli({ env: { PATH: scratchFolder("empty") } });
  mkdirSync(join(cli.cwd, ".pi"));
  symlinkSync(scratchFolder(), join(cli.cwd, ".pi/toolflow"));
  const report = await doctor(cli, "--tools", "read");
  assertHas(
    report,
    "! git does not run",
    "! ripgrep is missing",
    "! fd is missing",
    "Remove the link",
    "leaves out end_phase",
  );
  // Where Pi puts what it downloads.
  put(cli.agentDir, { "bin/rg": "#!/bin/sh\n" });
  chmodSync(join(cli.agentDir, "bin/rg"), 0o755);
  assert.doesNotMatch(await doctor(cli), /ripgrep/);
});

test("a check that lacks its program is named, and is not run", async (t) => {
  const cwd = project({ "package.json": JSON.stringify({ scripts: { test: "touch ran && absent-runner" } }) });
  const pi = await open(t, { cwd });
  await pi.play("/toolflow doctor");
  assertHas(
    pi.notices.at(-1),
    /! The check `npm test` cannot run, because absent-runner is missing.*\n.*workflow\.checks/,
  );
  put(cwd, { "node_modules/.bin/absent-runner": "" });
  await pi.play("/toolflow doctor");
  assert.deepEqual([/cannot run/.test(pi.notices.at(-1)), existsSync(join(cwd, "ran"))], [false, false]);
});

test("extensions that clash are named", async () => {
  const packages = [
    packageWith("pi-lovely-dev-tools", "tool", "show-sysprompt"),
    packageWith("pi-minimal-toolcall"),
    packageWith("a-fork", "tool-router-stats"),
    packageWith("toolflow", "toolflow"),
    packageWith("procedures", "sop"),
    packageWith("harmless", "other"),
  ];
  const cli = createCli({ settings: { packages } });
  const { stdout, stderr } = await cli.print("/toolflow:1 doctor");
  assertHas(stderr, "See /toolflow:1 doctor");
  assertHas(
    stdout,
    "5 likely mistakes",
    ...["pi-lovely-dev-tools", "pi-minimal-toolcall", "pi-tool-router", "The first ToolFlow"].map(
      (name, at) => new RegExp(`! ${name} is .*\n  Fix: pi remove ${packages[at]}\n`),
    ),
    `/sop is taken more than once, so that of ${packages[4]}/index.js is /sop:2`,
  );
});

test("a second copy, an overridden tool and a hidden template are named", async (t) => {
  const pi = await open(t, { extensions: [withTools("bash")] });
  await pi.play("/toolflow doctor");
  assertHas(pi.notices.at(-1), "overrides Pi's bash");

  const cli = createCli();
  put(cli.agentDir, { "prompts/tool.md": "Mine" });
  assertHas(await doctor(cli), "ToolFlow's /tool hides your prompt template");

  const copy = scratchFolder("copy");
  for (const name of ["package.json", "pkg-js"]) cpSync(join(PACKAGE, name), join(copy, name), { recursive: true });
  // Pi refuses to start with two copies, but lets a reload bring in the second.
  const screen = await openScreen(t, { columns: 200, rows: 100 });
  put(screen.cli.agentDir, { "settings.json": JSON.stringify({ packages: [copy] }) });
  screen.submit("/reload");
  await screen.waitFor("Reloaded");
  screen.submit("/toolflow:1 doctor");
  await screen.waitFor(new RegExp(`ToolFlow is loaded twice.*\n +Fix: pi remove ${copy}`));
});

test("in the terminal, the settings at their defaults are folded", async (t) => {
  const pi = await openScreen(t, { settings: { toolflow: { guard: { keepDays: 3 } } }, rows: 120 });
  pi.submit("/toolflow doctor");
  assert.doesNotMatch(
    await pi.waitFor(/keepDays = 3 \(default: 30\)\n.*at the default:\n … \d+ lines/),
    /thresholdLines/,
  );
  pi.press("C-o");
  await pi.waitFor("thresholdLines = 40");
});

test("the debug log is opt-in, private and bounded, and holds decisions but no content", async (t) => {
  const path = join(agentDir, "toolflow/debug.log");
  async function work(toolflow) {
    const cwd = project({ ...SMALL_PROJECT, ".env": "KEY=marmalade\n" });
    const pi = await open(t, { cwd, settings: { toolflow }, extensions: [(pi) => install(pi)] });
    const calls = [bash("seq -f 'marmalade %g' 500; make x"), write(".env", "marmalade"), opaque("rm .env")];
    await pi.play("take a screenshot of the marmalade page", ...calls);
    await pi.play("/toolflow phase review");
    await pi.play("marmalade", bash("touch marmalade"));
    await pi.play("/tool bash echo marmalade");
    await pi.play("/toolflow doctor");
    return pi;
  }
  await work({});
  assert.ok(!existsSync(path));

  assertHas((await work({ debug: true })).notices.at(-1), `On: ${path}`);
  const log = readFileSync(path, "utf8");
  assertHas(
    log,
    '"topic":"result","tool":"bash","failed":true,"sent":"digest"',
    '"topic":"result","tool":"bash","failed":false,"sent":"whole"',
    '"topic":"guard","tool":"write","verdict":"refuse","rule":"environment file"',
    '"verdict":"protected files changed"',
    '"topic":"phase","name":"review","readOnly":true',
    '"topic":"phase gate","tool":"bash","verdict":"refuse"',
    /"topic":"routing","tool":"\w+screenshot"/,
    /"topic":"tools",.*"unmounted":\[[^\]]*"write"/,
    '"topic":"manual run","tool":"bash","status":"done"',
  );
  assert.doesNotMatch(log, /marmalade|KEY|seq/);
  assert.equal(statSync(path).mode & 0o777, 0o600);

  put(agentDir, { "toolflow/debug.log": "x".repeat((1 << 20) - 10) });
  await work({ debug: true });
  assert.deepEqual([statSync(path).size < 10_000, statSync(`${path}.1`).size], [true, (1 << 20) - 10]);
});

test("a debug log that cannot be written is told once, and stops nothing", async () => {
  const cli = createCli({ settings: { toolflow: { debug: true } } });
  put(cli.agentDir, { toolflow: "a file" });
  const { stdout, stderr } = await cli.print("run echo hi");
  assert.deepEqual([stdout, stderr.match(/debug log could not be written/g).length], ["Done.\n", 1]);
});
