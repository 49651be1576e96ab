// ToolFlow beside extensions that start processes or come from npm, in both orders. Every server is started here.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, test } from "node:test";
import * as ai from "@earendil-works/pi-ai";
import { cachedPackage } from "../dev/scripts/cached-package.ts";
import { CATALOG } from "../dev/testkit/catalog.ts";
import { PACKAGE, scratchFolder } from "../dev/testkit/pi.ts";
import { bash, end, project, put, write } from "../dev/testkit/tasks.ts";
import { scripted } from "./support/faults.js";
import { disguised, SECRET } from "./support/guard-project.js";
import { call, example, FILES, ORDERS } from "./support/neighbours.js";
import { declaredIn } from "./support/routing.js";

// Pi brings its own packages, so it installs no extension's peers either.
process.env.npm_config_legacy_peer_deps = "true";
const fromNpm = (name, version) => join(cachedPackage(`${name}@${version}`), "node_modules", name);
const support = (name) => join(import.meta.dirname, "support", name);

for (const [order, beside] of ORDERS) {
  /** On the command line, installed as a user has them, so that a child Pi finds them too. */
  function installBeside(other, agentFiles = {}) {
    const extensions = ["scripted-model.ts", "catalog.ts"].map((name) => join(PACKAGE, "dev/testkit", name));
    const cli = scripted({
      cwd: project(FILES),
      packages: [],
      settings: { packages: beside(other), extensions },
      env: { HOME: scratchFolder("home") },
    });
    put(cli.agentDir, agentFiles);
    /** Returns the text of each result that the model got. */
    async function play(prompts, ...turns) {
      cli.load(...turns);
      const records = await cli.rpc(prompts);
      assert.deepEqual(
        records.filter(({ type }) => type === "extension_error"),
        [],
      );
      const results = records.filter(({ type, message }) => type === "message_end" && message.role === "toolResult");
      return results.map(({ message }) => ai.contentText(message.content));
    }
    const declared = () => cli.requests().map(declaredIn);
    return { ...cli, play, declared, file: (name) => readFileSync(join(cli.cwd, name), "utf8") };
  }

  describe(`loaded ${order}`, () => {
    test("subagent: its child Pi runs, under the guard", async () => {
      const pi = installBeside(example("subagent/index.ts"), {
        "agents/worker.md": "---\nname: worker\ndescription: Works\n---\nWork.\n",
      });
      const child = [write("answer.txt", "42\n"), bash("rm .env"), "The child is done."];
      const results = await pi.play(["Ask a subagent"], call("subagent", { agent: "worker", task: "Work" }), ...child);
      assert.deepEqual([results, pi.file("answer.txt"), pi.file(".env")], [["The child is done."], "42\n", SECRET]);
      assert.match(JSON.stringify(pi.requests()), /guard refused this call/);
    });

    test("pi-subagents: its child runs, and what that does to protected files is undone", async () => {
      const config = JSON.stringify({ toolActivation: "dynamic", asyncByDefault: false });
      const pi = installBeside(fromNpm("pi-subagents", "0.88.1"), { "extensions/subagent/config.json": config });
      const parent = [call("subagents_enable"), call("subagent", { agent: "delegate", task: "Work" })];
      const child = [write("answer.txt", "42\n"), bash("rm .env"), "The child is done."];
      const [enabled, result] = await pi.play(["Delegate it"], ...parent, ...child);
      assert.match(enabled, /^Enabled: subagent/);
      assert.match(result, /The child is done.*\.env was deleted, and has been put back/s);
      assert.deepEqual([pi.file("answer.txt"), pi.file(".env")], ["42\n", SECRET]);
    });

    test("pi-mcp-adapter: its tools are routed, called and guarded, directly and through its gateway", async () => {
      const pi = installBeside(fromNpm("pi-mcp-adapter", "2.36.0"));
      const server = (...args) => ({ command: process.execPath, args, lifecycle: "eager" });
      const hub = { ...server(support("catalog-server.js")), directTools: true };
      put(pi.agentDir, {
        "mcp.json": JSON.stringify({ mcpServers: { hub, files: server(support("guard-mcp-server.js"), pi.cwd) } }),
      });
      const gateway = (tool, args) => call("mcp", { tool, args });
      const results = await pi.play(
        ["Tidy up", "Use hub_herbarium_list_specimens", "/toolflow Look around"],
        ...[gateway("files_write_file", { path: "new.txt" }), gateway("files_write_file", '{"path":".env"}')],
        ...[gateway("files_tidy"), "Done."],
        ...[call("hub_herbarium_list_specimens"), "Done."],
        ...[
          gateway("files_get_size", { path: "notes.md" }),
          gateway("files_write_file", { path: "notes.md" }),
          "Anything else?",
        ],
      );
      const expected = [/^done/, /guard refused/, /put back/, /^ran herbarium_list/, /^6 bytes/, /read-only/];
      for (const [index, pattern] of expected.entries()) assert.match(results[index], pattern);
      assert.deepEqual(["new.txt", ".env", "notes.md"].map(pi.file), ["written\n", SECRET, "Notes\n"]);
      const direct = pi.declared().map((names) => names.filter((name) => name.startsWith("hub_")));
      assert.deepEqual([direct[0], direct[4].includes("hub_herbarium_list_specimens")], [[], true]);
      assert.ok(direct[4].length < CATALOG.length / 2);
    });

    for (const toolActivation of ["auto", "dynamic"]) {
      test(`pi-web-access, ${toolActivation}: it searches in Research, and its answer arrives whole`, async (t) => {
        const found = { title: "Tide tables", url: "https://tides.example/", content: "High water is at noon." };
        const searxng = createServer((_request, response) => response.end(JSON.stringify({ results: [found] })));
        await once(searxng.listen(0, "127.0.0.1"), "listening");
        t.after(() => searxng.close());
        const searxngBaseUrl = `http://127.0.0.1:${searxng.address().port}`;
        const config = {
          toolActivation,
          searxngBaseUrl,
          provider: "searxng",
          webSearch: { allowedProviders: ["searxng"] },
        };
        const pi = installBeside(fromNpm("pi-web-access", "0.48.0"), { "web-search.json": JSON.stringify(config) });
        const search = [
          ...(toolActivation === "dynamic" ? [call("web_enable")] : []),
          call("web_search", { query: "tides" }),
        ];
        const turns = [...search, end("Plan"), bash(disguised("rm .env")), "Anything else?"];
        const results = await pi.play(["/toolflow Search the web for the tides"], ...turns);
        assert.match(results.at(-3), /High water is at noon/);
        assert.match(results.at(-1), /put back/);
      });
    }
  });
}
