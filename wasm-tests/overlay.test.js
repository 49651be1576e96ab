import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { visibleWidth } from "@earendil-works/pi-tui";
import { createCli } from "../dev/testkit/cli.ts";
import { PACKAGE } from "../dev/testkit/pi.ts";
import { project, put } from "../dev/testkit/tasks.ts";
import { expandPromptTemplate } from "../node_modules/@earendil-works/pi-coding-agent/dist/core/prompt-templates.js";
import { expand } from "../pkg-js/features/overlay/placeholders.ts";
import { ESCAPES, extension, openScreen } from "./support/screens.js";

const files = {
  ".pi/prompts/alpha.md": `\ufeff---\r\ndescription: First one\r\n---\r\nMove $1 to \${2:-main}.\r\n`,
  ".pi/prompts/broken.md": "---\ndescription: [oops\n---\nNever",
};
const agentFiles = { "prompts/翻訳.md": `日本語に翻訳 🎉${ESCAPES}して\n${"長".repeat(300)}` };
const args = ["--approve"];
const DRAFT = extension(`export default (pi) => pi.registerCommand("draft", { handler: async (_text, ctx) => {
  ctx.ui.setEditorText("my draft");
  pi.sendUserMessage("/toolflow", { expandPromptTemplates: true });
} })`);

async function show(pi, sign = "Next task", command = "/toolflow") {
  pi.submit(command);
  return pi.waitFor(sign);
}

/** Presses Esc and waits, since a key that follows it at once would be read as Alt and that key. */
function back(pi, expected) {
  pi.press("Escape");
  return pi.waitFor(expected);
}
const isClosed = (screen) => !screen.includes("╭");

function assertFramed(screen, columns) {
  const frame = /^╭[\s\S]*╯$/m.exec(screen)?.[0].split("\n") ?? [];
  assert.ok(frame.length > 10, screen);
  for (const line of frame) assert.ok(visibleWidth(line) === columns && /[╮│┤╯]$/.test(line), `${line}\n${screen}`);
}

for (const columns of [40, 80, 200]) {
  test(`every key works at ${columns} columns`, async (t) => {
    const pi = await openScreen(t, { files, agentFiles, args, columns, rows: 30, packages: [PACKAGE, DRAFT] });
    const after = async (keys, expected) => {
      pi.press(...keys);
      const screen = await pi.waitFor(expected);
      assertFramed(screen, columns);
      return screen;
    };
    const first = await show(pi, "Next task", "/draft");
    assert.match(first, /Plan first, then do the work/);
    assertFramed(first, columns);
    for (const part of [
      /→ alpha +First one +project/,
      /broken +✗ broken +project/,
      /翻訳 +日本語.* user/,
      /add-feature.*starter/,
      /Move \$1 to/,
      /p paste/,
      /Research → Implement → Review/,
      /Implement \+edit/,
    ])
      assert.match(first, part);

    await after(["Down"], "Cannot be used");
    await after(["p"], "This template is broken");
    await after(["Down"], "日本語に翻訳 🎉して");
    assert.doesNotMatch(pi.title(), /taken/);
    await after(["PageDown", "PageDown", "PageDown"], "9/9");
    await after(["PageUp", "PageUp", "PageUp", "Up"], "→ write-tests");
    await after(["1"], "your approval");
    await after(["Right"], (it) => it.includes("‹quick›") && !it.includes("Research"));
    await after(["2", "Left", "Left"], "architecture ‹minimal›");
    await after(["3"], (it) => it.includes("toolchain ‹core›") && !it.includes("read_files"));
    await after(["4"], "craftsmanship ‹strict›");
    await after(["/", "z", "z", "z"], "No template matches");
    await back(pi, "1/9");
    await after(["/", "a", "l", "p", "a", "Enter"], /→ alpha[\s\S]*p paste/);
    await after(["p"], "$1 (1 of 2)");
    pi.type("語🎉");
    await after(["Enter"], /\$2 \(2 of 2\)[\s\S]*Move 語🎉 to main\./);
    pi.press("Enter");
    assert.match(await pi.waitFor(isClosed), /my draft *\n *\n *Move 語🎉 to main\./);
    assert.deepEqual(pi.cli.requests(), []);
  });
}

test("a new template is usable at once, overwrites nothing, and is listed first once used", async (t) => {
  const pi = await openScreen(t, { files, args });
  await show(pi);
  for (const [name, refusal] of [
    ["../out", "A name is"],
    ["ALPHA", "ALPHA.md exists already"],
    ["toolflow", "/toolflow exists already"],
  ]) {
    pi.type(`c${name}\r`);
    await pi.waitFor(refusal);
    await back(pi, "p paste");
  }
  pi.type("czeta\t");
  await pi.waitFor("New user template");
  pi.type('\rSays: "hi"\rGreet $1\r');
  await pi.waitFor(/→ zeta +Says: "hi" +user[\s\S]*Created \/zeta/);
  assert.equal(
    readFileSync(join(pi.cli.agentDir, "prompts/zeta.md"), "utf8"),
    '---\ndescription: "Says: \\"hi\\""\n---\nGreet $1\n',
  );
  pi.type("cmine\r\rBody\r");
  await pi.waitFor("Created /mine");
  assert.ok(existsSync(join(pi.cli.cwd, ".pi/prompts/mine.md")));
  await back(pi, isClosed);
  await pi.ask('/zeta "the world"');
  assert.match(JSON.stringify(pi.cli.requests().at(-1).at(-1)), /Greet the world/);

  await show(pi);
  pi.type("/zeta\rp\r");
  await pi.waitFor((screen) => isClosed(screen) && screen.includes("Greet $1"));
  pi.close();
  assert.match(await show(await pi.reopen()), /templates 1\/10.*\n│ → zeta/);
});

test("Enter starts a task with the options and the tools that were shown, and then shows its state", async (t) => {
  const pi = await openScreen(t, { cwd: project(), columns: 200 });
  await show(pi);
  pi.type("2\r\r");
  await pi.waitFor("Say what the task is");
  pi.type("--now ");
  await back(pi, "p paste");
  pi.type("\r\tsums\r");
  const shown = /│ Research {2}(.*?) *│/
    .exec(await pi.waitFor(/What should be done[\s\S]*--now Add this feature: sums/))[1]
    .split(" ");
  pi.load("Which sums?");
  pi.press("Enter");
  await pi.waitFor("[ready 1]");
  const state = await show(pi, "Mounted");
  assert.match(state, /Task +--now Add this feature: sums[\s\S]*● Research → ○ Implement[\s\S]*architecture free/);
  assert.deepEqual(/Mounted +(.*?) *│/.exec(state)[1].split(", ").sort(), shown.sort());
  pi.press("Enter");
  await pi.waitFor("A task is running");
});

test("the user's keys are used and shown, and an untrusted project's templates are not read", async (t) => {
  const pi = await openScreen(t, { files, args: ["--no-approve"], keybindings: { "tui.select.down": "ctrl+n" } });
  const screen = await show(pi);
  assert.doesNotMatch(screen, /alpha|broken/);
  assert.match(screen, /↑\/ctrl\+n move/);
  pi.press("C-n");
  await pi.waitFor("2/6");
  pi.type("c\tmine\r");
  await pi.waitFor("This project is not trusted");
});

test("without a terminal UI it prints the help and the templates, and starters are no commands", async () => {
  const pack = project(
    { "package.json": '{"pi":{"prompts":["prompts"]}}', "prompts/shipped.md": "From a package" },
    false,
  );
  const cli = createCli({ settings: { packages: [pack] } });
  put(cli.cwd, files);
  put(cli.agentDir, agentFiles);
  const { stdout } = await cli.print("--approve", "/toolflow");
  assert.match(
    stdout,
    /\/toolflow status[\s\S]*Templates\n +alpha +project +First one\n +broken +project +broken: .*\n +翻訳 +user .*\n +shipped +package +From a package\n +add-feature +starter/,
  );
  assert.ok(!stdout.includes("\x1b"));
  await cli.print("/fix-bug now");
  assert.match(JSON.stringify(cli.requests().at(-1).at(-1)), /\/fix-bug now/);
});

test("a new template expands as Pi would expand it", () => {
  const content = `$1|$2|$@|$ARGUMENTS|\${3:-x}|\${@:-y}|\${@:2}|\${@:0:2}|$9`;
  for (const typed of ["", "a", 'a "b c" d', "it's 'x \\'y' z", '"" $1', '"open end', 'a"b" "c"d']) {
    assert.equal(expand(content, ` ${typed}`), expandPromptTemplate(`/t ${typed}`, [{ name: "t", content }]), typed);
  }
});

test("the preview of a routed task follows its words", async (t) => {
  const many = extension(`export default (pi) => {
    const tool = (name, description) => pi.registerTool({ name, label: name, description, parameters: { type: "object" }, execute() {} });
    tool("get_weather", "Get the weather forecast for a city");
    for (let n = 0; n < 80; n++) tool("list_ledger_" + n, "List the invoices of account " + n + ". " + "It pages through them by date. ".repeat(20));
  }`);
  const pi = await openScreen(t, { packages: [PACKAGE, many], columns: 200 });
  assert.doesNotMatch(await show(pi), /get_weather|list_ledger/);
  pi.type("\rGet the weather forecast for Oslo");
  await pi.waitFor(/Research {2}.*get_weather/);
  await back(pi, "p paste");
  pi.type("33");
  await pi.waitFor("list_ledger_0");
});
