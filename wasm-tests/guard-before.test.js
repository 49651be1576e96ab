// The first layer, in a real Pi.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { createCodemodeExtension, createMcpExtension } from "@earendil-works/pi-coding-agent";
import { agentDir, PACKAGE, scratchFolder } from "../dev/testkit/pi.ts";
import { disguised, openProject, SECRET } from "./support/guard-project.js";
import { trapNext } from "./support/trap.js";

const REFUSED = /guard refused this call/;

test("Pi's own tools are refused on protected files, however the path is spelt", async (t) => {
  const pi = await openProject(t, { setUp: "ln -s .env link", settings: { defaultTools: ["+powershell"] } });
  for (const [tool, input] of [
    ["write", { path: "api/../.env", content: "" }],
    ["write", { path: pathToFileURL(join(pi.cwd, ".env")).href, content: "" }],
    ["edit", { path: "link", edits: [{ oldText: "KEY", newText: "K" }] }],
    ["bash", { command: "cd api && echo '\ud800' > ../.env" }],
    ["bash", { command: "git clean -fdx" }],
    ["powershell", { command: "Remove-Item .env" }],
  ]) {
    const result = await pi.call(tool, input);
    assert.match(result.text, REFUSED, JSON.stringify(input));
    assert.ok(result.isError);
    assert.equal(pi.read(".env"), SECRET);
  }
});

test("harmless work runs, and its result is untouched", async (t) => {
  const pi = await openProject(t);
  assert.equal((await pi.bash("cp .env .env.example && mv api backend && cat backend/.env")).text, SECRET);
  assert.ok(!(await pi.call("write", { path: "web/.env", content: "A=1\n" })).isError);
  assert.deepEqual([pi.read("web/.env"), pi.read("api/.env")], ["A=1\n", undefined]);
});

test("only the user can lift the guard, from one path, for one session", async (t) => {
  const pi = await openProject(t, { ui: {} });
  await pi.bash("/toolflow allow .env");
  assert.match((await pi.bash("echo A=1 > .env")).text, REFUSED);

  await pi.ask("/toolflow allow .evn");
  assert.match(pi.notices.at(-1), /\.evn is not protected/);
  await pi.ask("/toolflow allow .env");
  await pi.bash(`echo A=1 > .env; ${disguised("echo B=2 >> .env")}`);
  assert.equal(pi.read(".env"), "A=1\nB=2\n");
  assert.match((await pi.bash("rm api/.env")).text, REFUSED);

  await pi.ask("/toolflow disallow");
  assert.match((await pi.bash("rm .env")).text, REFUSED);
  await pi.ask("/toolflow allow .env");
  await pi.session.extensionRunner.emit({ type: "session_start", reason: "new" });
  assert.match((await pi.bash("rm .env")).text, REFUSED);
});

test("settings add and exempt globs, and a bad one is named", async (t) => {
  const guard = { protect: ["[oops", "*.pem"], exempt: ["api/.env"] };
  const pi = await openProject(t, { ui: {}, files: { "key.pem": "k" }, settings: { toolflow: { guard } } });
  assert.match((await pi.bash("rm key.pem")).text, /settings protect "\*\.pem"/);
  assert.match(pi.notices[0], /toolflow\.guard\.protect\[0\]: "\[oops" is not a valid glob/);
  assert.match((await pi.bash("rm .env")).text, REFUSED);
  await pi.bash("rm api/.env");
  assert.equal(pi.read("api/.env"), undefined);
});

test("the off switch lets everything through", async (t) => {
  const pi = await openProject(t, { settings: { toolflow: { guard: { enabled: false } } } });
  await pi.bash("rm .env");
  assert.equal(pi.read(".env"), undefined);
});

test("calls from codemode are guarded, keep their structure, and are reported on the outer result", async (t) => {
  const pi = await openProject(t, {
    extensions: [createCodemodeExtension()],
    settings: { defaultTools: ["+codemode"] },
  });
  const code = `
    const refusal = await tools.write({ path: ".env", content: "" }).catch((error) => error.message);
    const result = await tools.bash({ command: ${JSON.stringify(disguised("rm .env; exit 3"))} });
    return [refusal, "exit " + result.exit_code];`;
  const { text } = await pi.call("codemode", { code });
  assert.match(text, /guard refused this call.*exit 3.*\.env was deleted, and has been put back/s);
  assert.equal(pi.read(".env"), SECRET);
});

test("tools of a real MCP server are guarded by both layers", async (t) => {
  const cwd = scratchFolder();
  const args = [join(import.meta.dirname, "support/guard-mcp-server.js"), cwd];
  const files = { command: process.execPath, args, exposure: "direct" };
  writeFileSync(join(agentDir, "mcp.json"), JSON.stringify({ mcpServers: { files } }));
  t.after(() => rmSync(join(agentDir, "mcp.json")));
  const pi = await openProject(t, { cwd, extensions: [createMcpExtension()] });

  assert.match((await pi.call("mcp__files__write_file", { path: ".env" })).text, REFUSED);
  assert.match((await pi.call("mcp__files__preview_edit", { path: ".env" })).text, /12 bytes/);
  await pi.call("mcp__files__write_file", { path: "notes" });
  assert.equal(pi.read("notes"), "written\n");
  assert.match((await pi.call("mcp__files__tidy", {})).text, /\.env was deleted, and has been put back/);
  assert.equal(pi.read(".env"), SECRET);
});

test("a command that is broken or past a limit neither hangs Pi nor gets past the guard", async (t) => {
  const pi = await openProject(t);
  assert.match((await pi.bash(`${"echo $(".repeat(5000)}${")".repeat(5000)}`)).text, /nests deeper than 64/);
  assert.match((await pi.bash(`${"if :; then ".repeat(5000)}:${"; fi".repeat(5000)} (`)).text, /nests deeper than 64/);
  assert.match((await pi.bash(`${disguised("rm .env")}\nif then (`)).text, /has been put back/);
  assert.equal(pi.read(".env"), SECRET);
});

test("a call that traps the engine is refused, and the next is judged by a new engine", async (t) => {
  const pi = await openProject(t, { ui: {} });
  await pi.ask("/toolflow allow api/.env");
  trapNext("Engine", "analyse");
  const { text } = await pi.bash("touch ran");
  assert.match(text, /guard could not check this call.*nothing ran/);
  assert.equal(pi.read("ran"), undefined);
  assert.match((await pi.bash("rm .env")).text, REFUSED);
  assert.match((await pi.bash(disguised("rm .env api/.env"))).text, /has been put back/);
  assert.deepEqual([pi.read(".env"), pi.read("api/.env")], [SECRET, undefined]);
});

test("start-up does not load the module", () => {
  const script = `
    import { createRequire } from "node:module";
    import { openPi } from "./dev/testkit/pi.ts";
    const isLoaded = () => Object.keys(createRequire(import.meta.url).cache).some((file) => file.endsWith("toolflow.cjs"));
    const pi = await openPi();
    await new Promise((done) => setTimeout(done, 300));
    const atStart = isLoaded();
    await pi.bash("true");
    console.log(atStart, isLoaded());`;
  const options = { cwd: PACKAGE, encoding: "utf8", env: { ...process.env, FORCE_COLOR: "0" } };
  assert.equal(execFileSync(process.execPath, ["--input-type=module", "-e", script], options), "false true\n");
});

test("with a UI a refusal is a question: no, once, or for the session", async (t) => {
  const asked = [];
  const answers = [undefined, 1, 0, 2];
  const select = async (title, choices) => {
    asked.push([title, choices]);
    return choices[answers.shift()];
  };
  const pi = await openProject(t, { ui: { select } });
  assert.match((await pi.bash("echo A=1 > .env")).text, /The user was asked, and did not allow it/);
  assert.match(asked[0][0], /it would change \.env\.\n.*nowhere else\.\n\necho A=1 > \.env\n/);
  assert.deepEqual(asked[0][1], ["No", "Yes, once", "Yes, for this session"]);

  // The sibling is asked about too, and what the first call did is not put back.
  const calls = ["echo A=2 > .env; python3 -V", "echo A=3 > .env"].map((command) => ({
    tool: "bash",
    input: { command },
  }));
  const results = await pi.ask("Go on.", [calls]);
  assert.deepEqual([results.map(({ isError }) => isError), pi.read(".env")], [[false, true], "A=2\n"]);

  await pi.bash("echo A=4 > .env");
  await pi.bash("echo A=5 > .env");
  assert.deepEqual([asked.length, pi.read(".env")], [4, "A=5\n"]);
  assert.match((await pi.bash("rm api/.env")).text, REFUSED);
});

test("a force-push needs a lease or the user's word, and is marked", async (t) => {
  const remote = scratchFolder("remote");
  const setUp = `git init -q --bare '${remote}'; git remote add origin '${remote}'; git push -q origin main; git commit -q --amend -m Again`;
  const pi = await openProject(t, { setUp });
  const pushed = () => execFileSync("git", ["-C", remote, "log", "--format=%s", "main"], { encoding: "utf8" });
  assert.match((await pi.bash("git push -f origin main")).text, /--force-with-lease.*\/toolflow allow force-push$/s);
  assert.equal(pushed(), "Start\n");
  await pi.ask("/toolflow allow force-push");
  const { details } = await pi.bash("git push -f origin main");
  assert.deepEqual([pushed(), details.toolflowOutcome.destructive], ["Again\n", "forcePush"]);
});
