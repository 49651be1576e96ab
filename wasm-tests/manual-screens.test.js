// `/tool` in Pi's terminal UI.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PACKAGE } from "../dev/testkit/pi.ts";
import { openTerminal } from "../dev/testkit/tmux.ts";
import { ESCAPES, extension, openScreen } from "./support/screens.js";
import { shopFiles } from "./support/shop.js";

const squeezed = (screen) => screen.replace(/\s+/g, "");

function sessionText({ agentDir }) {
  const folder = join(agentDir, "sessions");
  const name = readdirSync(folder, { recursive: true }).find((name) => name.endsWith(".jsonl"));
  return readFileSync(join(folder, name), "utf8");
}

for (const columns of [40, 80]) {
  test(`${columns} columns: pick a tool, fill in its form, and mend a fault`, async (t) => {
    const pi = await openScreen(t, { columns, rows: 24, agentFiles: shopFiles("deferred") });
    pi.submit("/tool mcp__shop__photo");
    await pi.waitFor("[image: image/png");
    pi.submit("/tool");
    await pi.waitFor(/Run a tool 1\/\d+[\s\S]*→ ● read/);
    pi.type("warehouse");
    await pi.waitFor(/1\/1\n[\s\S]*→ ○ mcp__shop__order/);
    pi.press("Enter");
    await pi.waitFor(/→ item\*[\s\S]*text, required\n +What to order[\s\S]*count +a whole number, default 1/);
    // What was typed outlasts the way back to the picker.
    pi.press("Tab", "0", "Escape");
    await pi.waitFor("> warehouse");
    pi.press("Enter");
    await pi.waitFor(/→ item\*[\s\S]*count +0\n/);

    pi.press("Tab", "Tab", "Right", "Right");
    await pi.waitFor("○ not set  ○ slow  ● fast");
    pi.press("Down", "t", "Tab");
    pi.type('["hot"]');
    pi.press("Enter");
    await pi.waitFor(/→ item\*[\s\S]*item is required/);
    pi.type("\x1b[200~green\ntea\x1b[201~\r");
    await pi.waitFor(/→ count[\s\S]*count: /);
    pi.press("BSpace", "3", "Enter");
    const sent = 'call1:{"item":"green\\ntea","count":3,"speed":"fast","gift":true,"tags":["hot"]}✓done';
    await pi.waitFor((screen) => squeezed(screen).includes(sent));
    assert.notEqual(pi.title().trim(), "taken");
  });

  test(`${columns} columns: output streams, and Esc aborts and keeps it`, async (t) => {
    const pi = await openScreen(t, { columns, rows: 24, files: { "escapes.txt": `${ESCAPES}inert\n` } });
    pi.submit("/tool bash cat escapes.txt; echo $((6*7)); sleep 600");
    await pi.waitFor(/ inert\n 42\n escape abort/);
    pi.press("Escape");
    const screen = await pi.waitFor(/ inert\n 42\n\s+Command aborted\n ■ aborted after/);
    assert.doesNotMatch(screen, /escape abort/);
    assert.notEqual(pi.title().trim(), "taken");
  });
}

test("names and keys are completed, and a name alone opens the form", async (t) => {
  const pi = await openScreen(t, { files: { "a.txt": "one\ntwo\n" } });
  pi.type("/tool rea");
  await pi.waitFor(/→ read +Read/);
  pi.press("Tab");
  pi.type(" a.txt of");
  await pi.waitFor(/→ offset= +a number/);
  pi.press("Tab", "2");
  await pi.waitFor("/tool read a.txt offset=2");
  pi.press("Enter");
  await pi.waitFor(/"offset":2}\n two\n ✓/);
  pi.submit("/tool write");
  await pi.waitFor(/→ path\*[\s\S]*content\*/);
});

test("a tool can ask the user while it runs", async (t) => {
  const asker = extension(`export default (pi) => pi.registerTool({
    name: "ask", label: "ask", description: "Asks", parameters: { type: "object", properties: {} },
    async execute(_id, input, _signal, _update, ctx) {
      await new Promise((done) => setTimeout(done, input.after));
      return { content: [{ type: "text", text: "chose " + (await ctx.ui.select("Which?", ["red", "blue"])) + input.after }] };
    } })`);
  const pi = await openScreen(t, { packages: [PACKAGE, asker] });
  for (const after of [0, 300]) {
    pi.submit(`/tool ask after=${after}`);
    await pi.waitFor("Which?");
    await new Promise((done) => setTimeout(done, 200));
    pi.press("Down", "Enter");
    await pi.waitFor(`chose blue${after}`);
  }
});

test("long output is folded in the chat, bounded in the session, and whole in a file", async (t) => {
  const flood = extension(`export default (pi) => pi.registerTool({
    name: "flood", label: "flood", description: "Floods", parameters: { type: "object", properties: {} },
    execute: async (_id, { between }) => ({
      content: [{ type: "text", text: Array.from({ length: 500000 }, (_, at) => at).join(between ?? "\\n") }] }) })`);
  const pi = await openScreen(t, { packages: [PACKAGE, flood], columns: 140 });
  await pi.play();
  pi.submit("/tool flood");
  const screen = await pi.waitFor(/ 9\n … 2,081 lines.*\n 499990\n[\s\S]*✓ done/);
  assert.equal(readFileSync(/output is in (\S+)/.exec(screen)[1], "utf8").split("\n").length, 500_001);
  pi.submit("/tool flood between=,");
  await pi.waitFor(/499999\n All of the output.*\n ✓ done[^✓]*$/);
  assert.ok(sessionText(pi.cli).length < 200_000);
});

test("no request holds a run or the doctor's report: not compaction's, nor one made without ToolFlow", async (t) => {
  const settings = { compaction: { keepRecentTokens: 1 } };
  const pi = await openScreen(t, { settings, files: { "private.txt": "marmalade\n" } });
  await pi.play();
  pi.submit("/tool read private.txt");
  await pi.waitFor("marmalade");
  pi.submit("/toolflow doctor");
  await pi.waitFor("at the default");
  await pi.play();
  await pi.play();
  const count = pi.cli.requests().length;
  pi.submit("/compact");
  await pi.waitFor(/compacted/i);
  assert.ok(pi.cli.requests().length > count);
  pi.submit("/tool read private.txt limit=1");
  await pi.waitFor('"limit":1}');
  await pi.play();
  pi.close();

  const command = pi.cli.command.filter((word, at, all) => word !== PACKAGE && all[at + 1] !== PACKAGE);
  const bare = await openTerminal({ cli: { ...pi.cli, command }, args: ["--continue"] });
  t.after(bare.close);
  await bare.ask("Once more");
  const requests = pi.cli.requests();
  assert.match(JSON.stringify(requests.at(-1)), /summary[\s\S]*Once more/);
  assert.match(sessionText(pi.cli), /marmalade[\s\S]*ToolFlow doctor/);
  assert.doesNotMatch(JSON.stringify(requests), /marmalade|private\.txt|ToolFlow doctor|toolflow_manual/);
});
