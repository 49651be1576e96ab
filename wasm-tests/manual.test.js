// `/tool` without a terminal UI.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import * as sdk from "@earendil-works/pi-coding-agent";
import { createCli, noticesOf } from "../dev/testkit/cli.ts";
import { bash, project, put, SMALL_PROJECT } from "../dev/testkit/tasks.ts";
import { shop, shopFiles } from "./support/shop.js";
import { opaque, open, withTools } from "./support/tasks.js";

async function openManual(t, options) {
  const pi = await open(t, options);
  async function tool(line) {
    const before = pi.notices.length;
    await pi.session.prompt(`/tool ${line}`);
    assert.deepEqual(pi.errors, []);
    return pi.notices.slice(before).join("\n");
  }
  return { ...pi, tool };
}
const mcp = (exposure) => [
  sdk.createCodemodeExtension(),
  sdk.createToolSearchExtension(),
  sdk.createMcpExtension(),
  (pi) => pi.registerMcpServer("shop", shop(exposure)),
];
async function until(holds) {
  while (!holds()) await setTimeout(10);
}

test("runs active and inactive tools, and names the field at fault", async (t) => {
  const pi = await openManual(t);
  assert.match(await pi.tool("read check.sh 2 1"), /^\/tool read .*\nseq -f 'ok %g - sums' 300\n[\s\S]*✓ done in/);
  assert.match(await pi.tool("ls"), /answer\.txt\ncheck\.sh/);
  assert.match(await pi.tool("bash A=7 printenv A"), /\n7\n✓/);
  assert.match(await pi.tool("bash echo no; exit 3"), /\nno\n[\s\S]*code 3\n✗ failed/);
  assert.match(await pi.tool('edit answer.txt {"oldText": "41", "newText": "42"}'), /-.*41\n\+.*42/);
  assert.equal(pi.file("answer.txt"), "42\n");

  assert.match(
    await pi.tool("read notes.md ten"),
    /offset takes a number, not "ten".*\nUsage: \/tool read <path> \[offset\]/,
  );
  assert.match(await pi.tool('edit answer.txt [{"oldText": "42"}]'), /^\/tool: edits\.0\.newText: /);
  assert.match(await pi.tool("raed notes.md"), /there is no tool raed\. Did you mean read\?/);
  assert.match(await pi.tool("end_phase done"), /use \/toolflow phase/);
  assert.match(
    await pi.tool("bash --help"),
    /^\/tool bash <command> \[timeout\]\n[\s\S]*command \(text, required\) \w/,
  );
  assert.match(await pi.tool(""), /\nread {2}Read[\s\S]*\ngrep \(inactive\) /);
  assert.equal(pi.sent.length, 0);
});

for (const exposure of ["direct", "deferred", "codemode"]) {
  test(`${exposure}: runs a tool of the live MCP server, and leaves the tools as they were`, async (t) => {
    const pi = await openManual(t, { extensions: mcp(exposure) });
    // The server is still connecting.
    const first = await pi.tool("mcp__shop__order tea 2 FAST yes hot green");
    assert.match(first, /call 1: {"item":"tea","count":2,"speed":"fast","gift":true,"tags":\["hot","green"\]}/);
    await pi.play("Hello");
    const entries = pi.session.sessionManager.getEntries().length;
    const [active, prompt] = [pi.session.getActiveToolNames(), pi.session.systemPrompt];

    assert.match(await pi.tool("mcp__shop__order tea count=0"), /^\/tool: count: /);
    assert.match(await pi.tool("order tea"), /Did you mean mcp__shop__order\?/);
    for (const name of ["mcp__shop__photo", "shop/photo"]) {
      assert.match(await pi.tool(name), /\[image: image\/png, 1×1, 70 bytes\]/);
    }
    const script = 'codemode return await tools.mcp__shop__order({ item: "jam" })';
    assert.match(await pi.tool(script), /call 2: .*jam/);
    assert.deepEqual([pi.session.getActiveToolNames(), pi.session.systemPrompt], [active, prompt]);
    assert.equal(pi.session.sessionManager.getEntries().length, entries);

    await pi.play("Hello again");
    const system = ({ messages }) => messages.filter(({ role }) => role === "system");
    assert.deepEqual(system(pi.sent[1]), system(pi.sent[0]));
    for (const command of ["/tool", "/toolflow tools", "/toolflow status", "/toolflow doctor"]) await pi.play(command);
    assert.doesNotMatch(JSON.stringify([pi.sent, pi.notices]), /toolflow_manual/);
  });
}

test("a hidden MCP tool stays out of reach", async (t) => {
  const pi = await openManual(t, { extensions: mcp("hidden") });
  assert.match(await pi.tool("mcp__shop__order tea"), /there is no tool/);
});

test("under --tools, Pi's tools run with its settings, and others once the helper is allowed", async (t) => {
  const options = { extensions: [withTools("deploy", "ls")], settings: { shellCommandPrefix: "A=prefixed" } };
  const tools = ["bash", "edit", "ls", "deploy"];
  const strict = await openManual(t, { ...options, selection: { tools } });
  strict.session.setActiveToolsByName(["ls"]);
  assert.match(await strict.tool("bash echo $A"), /\nprefixed\n/);
  assert.match(await strict.tool("deploy"), /leaves out toolflow_manual/);
  assert.match(await strict.tool("ls"), /leaves out toolflow_manual/);
  assert.deepEqual(strict.tools(), ["ls"]);

  const allowed = await openManual(t, { ...options, selection: { tools: [...tools, "toolflow_manual"] } });
  assert.match(await allowed.tool("deploy"), /\nran\n/);
  await allowed.play("Hello");
  assert.deepEqual(allowed.sent[0].tools, tools.sort());
});

test("no policy refuses a run or undoes it, nor the calls that it makes", async (t) => {
  const cwd = project({ ...SMALL_PROJECT, ".env": "A=1\n" });
  const refuser = (pi) => pi.on("tool_call", ({ toolName }) => ({ block: toolName !== "bash", reason: "no" }));
  const settings = { toolflow: { display: { batchToolsEnabled: true } } };
  const pi = await openManual(t, { cwd, settings, extensions: [refuser] });
  await pi.play("Go", opaque("true"));
  await pi.play("/toolflow phase review");
  await pi.play("Go", opaque("true"));
  await pi.tool("write .env A=2");
  await pi.tool("bash rm notes.md");
  await pi.tool('edit_files {"path": ".env", "oldText": "2", "newText": "3"}');
  const [result] = await pi.play("Go", opaque("true"));
  assert.deepEqual([pi.file(".env"), existsSync(join(cwd, "notes.md")), result.text], ["A=3", false, "(no output)"]);
  assert.ok(!pi.tools().includes("write"));
});

test("while the model works, only tools that read run; and the model waits for a run that may write", async (t) => {
  const pi = await openManual(t, { cwd: project({ ...SMALL_PROJECT, ".env": "A=1\n" }) });
  const waitFor = (file) => `until [ -e ${file} ]; do sleep 0.02; done`;
  const working = pi.play("Go", bash(`touch began; ${waitFor("go")}`));
  await until(() => existsSync(join(pi.cwd, "began")));
  assert.match(await pi.tool("read answer.txt"), /\n41\n/);
  assert.match(await pi.tool("write .env A=2"), /when the model has finished/);
  put(pi.cwd, { go: "" });
  await working;

  const running = pi.tool(`bash touch running; ${waitFor("on")}; rm .env`);
  await until(() => existsSync(join(pi.cwd, "running")));
  const requests = pi.sent.length;
  const next = pi.play("Go", opaque("sleep 0.3"));
  await setTimeout(300);
  assert.equal(pi.sent.length, requests);
  put(pi.cwd, { on: "" });
  await Promise.all([running, next]);
  assert.ok(!existsSync(join(pi.cwd, ".env")));
});

test("an RPC client gets updates, and an abort keeps them, even from a tool that will not stop", async (t) => {
  let widget;
  const deaf = {
    name: "deaf",
    execute: (_id, _input, _signal, update) =>
      new Promise(() => update({ content: [{ type: "text", text: "so far" }] })),
  };
  const pi = await openManual(t, {
    extensions: [...mcp("direct"), withTools(deaf)],
    ui: { setWidget: (_key, lines) => (widget = lines) },
  });
  for (const [line, partial, ending] of [
    ["bash echo $((6*7)); sleep 600", "42", /\n42\n+Command aborted\n■ aborted after/],
    ["mcp__shop__wait", "packed one box", /\npacked one box\n.*\n■ aborted after/],
    ["deaf", "so far", /\nso far\n■ aborted, but it may still be running/],
  ]) {
    const running = pi.tool(line);
    await until(() => widget?.includes(partial));
    await pi.tool("--abort");
    assert.match(await running, ending);
    assert.equal(widget, undefined);
  }
  assert.equal(await pi.tool("--abort"), "No tool is being run by hand.");
});

test("from the command line, it prints all of the output as inert text", async () => {
  const cli = createCli();
  put(cli.agentDir, shopFiles("codemode"));
  const { stdout } = await cli.print(
    "/tool",
    "/tool mcp__shop__order tea",
    "/tool bash printf 'a\\033[2Jb\\rc\\n'; seq 100",
  );
  assert.match(stdout, /mcp__shop__order \(inactive\) {2}Place an order with the warehouse\n/);
  assert.match(stdout, /call 1: {"item":"tea"/);
  assert.match(stdout, /\nab\nc\n1\n(\d+\n){98}100\n✓/);
  assert.match(noticesOf(await cli.rpc(["/tool mcp__shop__order jam"])).at(-1), /call 1: {"item":"jam"/);
  assert.match((await cli.print("--no-tools", "/tool")).stdout, /no tools/);
  assert.deepEqual(cli.requests(), []);
});

test("the inspectors' switch turns it off", async (t) => {
  const pi = await openManual(t, { settings: { toolflow: { inspectors: { enabled: false } } } });
  assert.match(await pi.tool("bash touch made"), /switched off/);
  assert.ok(!existsSync(join(pi.cwd, "made")));
});
