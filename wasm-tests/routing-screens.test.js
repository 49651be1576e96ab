import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { createCli } from "../dev/testkit/cli.ts";
import { PACKAGE } from "../dev/testkit/pi.ts";
import { openTerminal } from "../dev/testkit/tmux.ts";
import { extrasIn } from "./support/routing.js";

async function open(t, settings) {
  const cli = createCli({ packages: [PACKAGE, join(PACKAGE, "dev/testkit/catalog.ts")], settings });
  const terminal = await openTerminal({ cli });
  t.after(terminal.close);
  return terminal;
}

test("/toolflow tools shows why, filters, pins and unpins", async (t) => {
  const terminal = await open(t);
  await terminal.ask("look at PAY-12");
  terminal.submit("/toolflow tools");
  const screen = await terminal.waitFor("pin/unpin");
  t.diagnostic(`\n${screen}`);
  assert.match(screen, /● jira\/get_issue +~\d+ {2}tickets: "PAY-12"/);

  terminal.type("meteo");
  await terminal.waitFor("→ ○ meteo/get_forecast");
  terminal.press("Enter", "Down", "Enter");
  await terminal.waitFor(/◆ meteo\/get_forecast.*\n→ ◆ meteo\/get_tides/);
  terminal.press("Up", "Enter");
  await terminal.waitFor("→ ○ meteo/get_forecast");
  terminal.resize(30, 6);
  terminal.type("zzz");
  await terminal.waitFor("No tool has these words.");
  terminal.resize(80, 24);
  terminal.press("Escape");
  await terminal.waitFor((screen) => !screen.includes("pin/unpin"));
  await terminal.ask("thanks");
  const extras = extrasIn(terminal.cli.requests().at(-1));
  assert.deepEqual(
    extras.filter((name) => name.includes("meteo")),
    ["mcp__meteo__get_tides"],
  );
});

test("/tool-router-stats draws bars, and follows another Pi while open", async (t) => {
  const terminal = await open(t, { toolRouter: { toolCosts: { bash: 0.5 } } });
  await terminal.ask("run true");
  await terminal.ask("look at PAY-12");
  terminal.submit("/tool-router-stats");
  await terminal.waitFor(/bash +1 █+ +100% █+ +\S+s █+ +0\.50 █+/);
  await terminal.cli.print("run false");
  const screen = await terminal.waitFor(/bash +2 █+ +50% █+/);
  t.diagnostic(`\n${screen}`);
  assert.match(screen, /Recent decisions\n.*no tool needed\n.*priority +jira\/get_issue/);
  terminal.resize(24, 5);
  await terminal.waitFor((screen) => screen.startsWith("Tool calls") && screen.includes("…"));
  terminal.press("q");
  await terminal.waitFor((screen) => !screen.includes("Tool calls"));
});
