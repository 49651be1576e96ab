// `/toolflow` on Pi's real command line, in each of its modes.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { contentText } from "@earendil-works/pi-ai";
import { createCli, noticesOf } from "../dev/testkit/cli.ts";
import { ARCHIVE, buildLog, FAILURE, failingRun } from "../dev/testkit/logs.ts";
import { openTerminal } from "../dev/testkit/tmux.ts";

const runsOf = (cli) => join(cli.cwd, ".pi/toolflow/runs");
const numbered = (log) => {
  const lines = log.trimEnd().split("\n");
  return lines.map((line, at) => `${`${at + 1}`.padStart(`${lines.length}`.length)}\t${line}\n`).join("");
};

/** The model's last request holds its own prompts, call, digest and answer, and nothing that a command showed. */
function assertModelSawNoCommand(cli) {
  const messages = cli.requests().at(-1);
  const roles = messages.map(({ role }) => role).filter((role) => role !== "system");
  assert.deepEqual(roles, ["user", "assistant", "toolResult", "assistant", "user"]);
  assert.doesNotMatch(JSON.stringify(cli.requests()), /ok 200 -|\/toolflow (logs|stats|reset)|would have sent/);
}

test("print mode writes the whole log and the savings to standard output", async () => {
  const cli = createCli();
  const log = buildLog("build", 20_000);
  const prompts = [failingRun(cli.cwd, "build", log), "/toolflow logs", "/toolflow stats", "Thanks."];
  const { stdout, stderr, status } = await cli.print(...prompts);
  assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
  assert.ok(stdout.startsWith(numbered(log)));
  assert.match(stdout.slice(numbered(log).length), /^ToolFlow has saved .*\nDigests in this session: 1 .*\nDone\.\n$/s);
  assertModelSawNoCommand(cli);
});

test("plain text holds no control codes, and a long line stays whole", async () => {
  const cli = createCli();
  const long = "é長".repeat(30_000);
  const odd = {
    1: "\x1b[31mred\x1b[0m\x1b]0;title\x07\r",
    2: "a\0b\x9bc\td",
    3: "1%\r99%",
    4: long,
    5: "",
    30: FAILURE,
  };
  const { stdout } = await cli.print(failingRun(cli.cwd, "odd", buildLog("odd", 99, odd)), "/toolflow logs");
  const shown = { ...odd, 1: "red", 2: "a␀b\ufffdc\td", 3: "1%␍99%" };
  assert.equal(stdout, `${numbered(buildLog("odd", 99, shown))}Done.\n`);
});

test("a log of an earlier run can be piped to a reader that stops early", async () => {
  const cli = createCli();
  await cli.print(failingRun(cli.cwd, "build", buildLog("build", 100_000)));
  const pipeline = ["-c", '"$@" --continue --print "/toolflow logs" | head -n 1', "sh", ...cli.command];
  const { stdout, stderr } = spawnSync("sh", pipeline, { cwd: cli.cwd, env: cli.env, encoding: "utf8" });
  assert.deepEqual({ stdout, stderr }, { stdout: "     1\tok 1 - build step passes\n", stderr: "" });
});

test("JSON mode keeps standard output for events", async () => {
  const cli = createCli();
  const { stdout, stderr } = await cli.json(
    failingRun(cli.cwd, "build"),
    "/toolflow logs",
    "/toolflow stats",
    "Thanks.",
  );
  for (const line of stdout.trimEnd().split("\n")) assert.ok(JSON.parse(line).type);
  assert.ok(stderr.startsWith(`${numbered(buildLog("build", 300))}ToolFlow has saved`), stderr);
  assertModelSawNoCommand(cli);
});

test("an RPC client gets the end of the log and its path", async () => {
  const cli = createCli();
  const [tail, ...others] = noticesOf(await cli.rpc([failingRun(cli.cwd, "build"), "/toolflow logs", "Thanks."]));
  assert.deepEqual(others, []);
  const [heading, ...lines] = tail.split("\n");
  assert.deepEqual(lines, numbered(buildLog("build", 300)).split("\n").slice(100, 300));
  assert.equal(readFileSync(/ is in (.+)/.exec(heading)[1], "utf8"), buildLog("build", 300));
  assertModelSawNoCommand(cli);

  const wide = failingRun(cli.cwd, "wide", `${FAILURE}\n${"word ".repeat(200_000)}last`);
  const [end] = noticesOf(await cli.rpc([wide, "/toolflow logs"]));
  assert.match(end, /^The end of the log.*\n2\t….*word last$/);
  assert.ok(end.length < 34_000);
});

test("logs counts back from the latest, and bad arguments are named", async () => {
  const cli = createCli();
  const runs = ["first", "second"].map((name) => failingRun(cli.cwd, name, buildLog(name, 100)));
  const cases = [
    ["logs", /^The whole log.*\n {2}1\tok 1 - second/],
    ["logs 1", /ok 1 - second/],
    ["LOGS  2 ", /ok 1 - first/],
    ...["0", "3", "-1", "1.5", "two", "1 2"].map((n) => [`logs ${n}`, /give a number from 1 .* to 2\.$/]),
    ["stats now", /stats takes no argument/],
    ["reset all", /reset takes no argument/],
    ["lgos", /no such subcommand\. Did you mean logs\?[^\n]*$/],
    ["", /^\/toolflow logs \[n\].*\n\/toolflow reset.*\n\/toolflow stats/s],
  ];
  const prompts = ["/toolflow logs", ...runs, ...cases.map(([typed]) => `/toolflow ${typed}`)];
  const [atFirst, ...notices] = noticesOf(await cli.rpc(prompts));
  assert.match(atFirst, /No log has been digested/);
  assert.equal(notices.length, cases.length);
  for (const [at, [, expected]] of cases.entries()) assert.match(notices[at], expected);
  assert.equal(cli.requests().length, 2 * runs.length);
});

test("an archive that was edited is numbered as it is now", async () => {
  const cli = createCli();
  await cli.print(failingRun(cli.cwd, "build"));
  appendFileSync(join(cli.cwd, ARCHIVE.exec(JSON.stringify(cli.requests()))[0]), "a note\n");
  const [tail] = noticesOf(await cli.rpc(["/toolflow logs"], ["--continue"]));
  assert.match(tail, /\n300\tok 300 - build step passes\n301\ta note$/);
});

test("stats compares with what a bare Pi sends", async () => {
  const sentBytes = async (cli) => {
    const { stdout } = await cli.print(failingRun(cli.cwd, "build"), "/toolflow stats");
    return [Buffer.byteLength(contentText(cli.requests()[1].at(-1).content)), stdout];
  };
  const [[bare], [digest, stats]] = [await sentBytes(createCli({ packages: [] })), await sentBytes(createCli())];
  const bytesOf = (label) => Number(new RegExp(`${label} +([\\d,]+) bytes`).exec(stats)[1].replaceAll(",", ""));
  assert.deepEqual(["Pi would have sent", "ToolFlow sent", "Saved"].map(bytesOf), [bare, digest, bare - digest]);
});

test("reset deletes this session's archives and nothing else", async () => {
  const cli = createCli();
  await cli.print(failingRun(cli.cwd, "earlier"));
  writeFileSync(join(runsOf(cli), "notes.txt"), "mine");
  const before = readdirSync(runsOf(cli));
  assert.equal(before.filter((name) => name.endsWith(".log")).length, 1);

  const runs = [failingRun(cli.cwd, "first"), failingRun(cli.cwd, "second")];
  const commands = ["reset", "reset", "logs", "stats"].map((name) => `/toolflow ${name}`);
  const [reset, again, logs, stats] = noticesOf(await cli.rpc([...runs, ...commands]));
  assert.match(reset, /^Deleted 2 logs/);
  assert.match(again, /no logs to delete/);
  assert.match(logs, /the log of "sh second\.sh" has been deleted/);
  assert.match(stats, /Digests in this session: 2/);
  assert.deepEqual(readdirSync(runsOf(cli)), before);
});

test("in the terminal, subcommands and logs complete, and answers show in the chat", async (t) => {
  const { cli, ask, type, press, submit, waitFor, close } = await openTerminal();
  t.after(close);
  assert.match(await ask(failingRun(cli.cwd, "first")), /300 lines digested/);
  press("C-o");
  await waitFor(ARCHIVE);
  await ask(failingRun(cli.cwd, "second"));

  type("/toolflow ");
  await waitFor(/logs +View the latest.*\n +allow +Lift/);
  type("st");
  await waitFor("→ start");
  press("Down", "Down");
  await waitFor((screen) => /→ stats/.test(screen) && !screen.includes("View the latest"));
  press("Tab");
  await waitFor(/^\/toolflow stats/m);
  press("Enter");
  await waitFor(/^ Digests +2 /m);

  type("/toolflow logs ");
  await waitFor(/→ 1 +sh second\.sh *\n +2 +sh first\.sh/);
  press("Down", "Tab");
  await waitFor(/^\/toolflow logs 2/m);
  press("Enter");
  await waitFor(/^sh first\.sh +L1-22 of 300/);
  press("q");
  await waitFor("[ready 2]");

  submit("/toolflow logs 3");
  await waitFor("give a number from 1");
  submit("/toolflow reset");
  await waitFor("Deleted 2 logs");
});

test("a task that begins with a subcommand's name is told how to start", async () => {
  const { stderr } = await createCli().print("/toolflow allow spaces in numbers");
  assert.match(stderr, /put start before them/);
});
