// Routing with a real stdio MCP server, which Pi's own MCP support connects.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import * as sdk from "@earendil-works/pi-coding-agent";
import { CATALOG } from "../dev/testkit/catalog.ts";
import { createCli } from "../dev/testkit/cli.ts";
import { scratchFolder } from "../dev/testkit/pi.ts";
import { declaredIn, extrasIn, openRouted } from "./support/routing.js";

const hub = (name) => `mcp__hub__${name}`;
const ALL = CATALOG.map(({ server, name }) => `${server}_${name}`);
const serverOf = (exposure, ...args) => ({
  command: process.execPath,
  args: [join(import.meta.dirname, "support/catalog-server.js"), ...args],
  exposure,
});

function open(t, exposure, ...args) {
  const mcp = [sdk.createCodemodeExtension(), sdk.createToolSearchExtension(), sdk.createMcpExtension()];
  return openRouted(t, { extensions: [...mcp, (pi) => pi.registerMcpServer("hub", serverOf(exposure, ...args))] });
}

async function registered(pi, name) {
  while (!pi.session.getAllTools().some((tool) => tool.name === hub(name))) await setTimeout(20);
}

const PROMPTS = [
  "rename the helper",
  "take a screenshot of localhost:3000",
  "thanks",
  "why is ci red",
  "will it rain tomorrow",
  "call herbarium_list_specimens",
  "fix the failing test",
  "查一下数据库里有多少用户",
  "search the web for it",
  "commit this",
];

for (const exposure of ["direct", "deferred", "codemode"]) {
  test(`${exposure}: every tool is one call away`, async (t) => {
    const pi = await open(t, exposure);
    await registered(pi, ALL.at(-1));
    await pi.ask("hello");
    assert.deepEqual(pi.extras(), []);
    for (const name of ALL) {
      const calls =
        exposure === "codemode"
          ? [{ tool: "codemode", input: { code: `return await tools.${hub(name)}({});` } }]
          : [
              { tool: "mount_tools", input: { names: [name] } },
              { tool: hub(name), input: {} },
            ];
      assert.ok((await pi.ask("ok", calls)).at(-1).text.includes(`ran ${name}`), name);
    }
  });

  test(`${exposure}: across ten prompts the tool list only grows`, async (t) => {
    const pi = await open(t, exposure);
    await registered(pi, ALL.at(-1));
    for (const prompt of PROMPTS) await pi.ask(prompt);
    const lists = pi.requests.map(declaredIn);
    assert.equal(lists.length, 10);
    for (const [at, list] of lists.slice(1).entries()) assert.deepEqual(list.slice(0, lists[at].length), lists[at]);
    assert.ok(pi.extras().includes(hub("herbarium_list_specimens")) && pi.extras().length < ALL.length * 0.7);
    assert.equal(lists[1].includes(hub("browser_screenshot")), exposure !== "codemode");
    assert.ok(pi.requests.flat().every((message) => !message.toolsRemoved?.length));
  });

  test(`${exposure}: a direct call to an unmounted tool mounts it or says how`, async (t) => {
    const pi = await open(t, exposure);
    await registered(pi, ALL.at(-1));
    const { text } = await pi.call(hub("meteo_get_tides"), {});
    assert.match(text, exposure === "codemode" ? /await tools\.mcp__hub__meteo_get_tides/ : /It is mounted now/);
  });
}

test("mcp.json says which of a server's tools are deferred and which are codemode", async () => {
  const cli = createCli();
  const hubWith = { ...serverOf(undefined), toolExposure: { "browser_*": "deferred", browser_navigate: "codemode" } };
  writeFileSync(join(cli.agentDir, "mcp.json"), JSON.stringify({ mcpServers: { hub: hubWith } }));
  const gate = join(scratchFolder(), "gate.ts");
  writeFileSync(
    gate,
    'export default (pi) => pi.on("input", async () => void (await pi.getPendingNamespaces()[0]?.ready));',
  );
  await cli.print("-e", gate, "take a screenshot, and will it rain tomorrow");
  const extras = extrasIn(cli.requests()[0]);
  assert.ok(extras.includes(hub("browser_screenshot")), `${extras}`);
  assert.deepEqual(
    extras.filter((name) => !name.includes("browser") || name.includes("navigate")),
    [],
  );
});

test("with Pi's default exposure, a server's resources bring no tool and no index", async (t) => {
  const pi = await open(t, "codemode", "--resources");
  await registered(pi, ALL.at(-1));
  assert.ok(pi.session.getAllTools().some(({ name }) => name === "list_mcp_resources"));
  await pi.ask("list the resources of the production database and read the logs");
  assert.deepEqual(pi.declared(), ["read", "bash", "edit", "write", "codemode"]);
  assert.doesNotMatch(pi.system(), /more_tools/);
});

test("hidden: no name mounts the tool", async (t) => {
  const server = { ...serverOf("direct"), toolExposure: { meteo_get_tides: "hidden" } };
  const pi = await openRouted(t, {
    extensions: [sdk.createMcpExtension(), (pi) => pi.registerMcpServer("hub", server)],
  });
  const [result] = await pi.ask("call meteo_get_tides", [
    { tool: "mount_tools", input: { names: ["meteo_get_tides"] } },
  ]);
  assert.ok(result.isError && !pi.extras().includes(hub("meteo_get_tides")));
});

test("on the command line, a direct server that connects during the first prompt is routed, and again on resume", async () => {
  const cli = createCli();
  writeFileSync(join(cli.agentDir, "mcp.json"), JSON.stringify({ mcpServers: { hub: serverOf("direct") } }));
  await cli.print("take a screenshot");
  await cli.print("--continue", "thanks");
  const [first, second] = cli.requests().map(extrasIn);
  assert.ok(first.includes(hub("browser_screenshot")) && first.length < 15, `${first}`);
  assert.match(JSON.stringify(cli.requests()[0]), /hub: forge_list_pipelines/);
  assert.deepEqual(second, first);
});

test("a deferred server that connects during a run is routed for the next request", async (t) => {
  const gate = join(scratchFolder(), "open");
  const pi = await open(t, "deferred", gate);
  pi.api().on("tool_call", async () => {
    writeFileSync(gate, "");
    await registered(pi, ALL.at(-1));
  });
  await pi.ask("take a screenshot", [{ tool: "bash", input: { command: "true" } }]);
  assert.deepEqual(
    pi.requests.map((request) => extrasIn(request).includes(hub("browser_screenshot"))),
    [false, true],
  );
});

test("a server's changed list is followed", async (t) => {
  const pi = await open(t, "direct");
  await pi.ask("use kagi_web_search and meteo_get_tides", [
    { tool: hub("kagi_web_search"), input: { text: "change the list" } },
  ]);
  await registered(pi, "observatory_point_telescope");
  await pi.ask("thanks");
  assert.ok(!pi.extras().some((name) => /telescope|tides/.test(name)));
  assert.ok(pi.system().includes("point_telescope") && !pi.system().includes("get_tides"));
  await pi.ask("aim the telescope at Vega");
  assert.ok(pi.extras().includes(hub("observatory_point_telescope")));
});

test("a script can call a direct tool that routing had unmounted", async (t) => {
  const pi = await open(t, "direct");
  pi.api().setActiveTools([...pi.api().getActiveTools(), "codemode"]);
  const { text } = await pi.call("codemode", { code: `return await tools.${hub("meteo_get_tides")}({});` });
  assert.match(text, /ran meteo_get_tides/);
});
