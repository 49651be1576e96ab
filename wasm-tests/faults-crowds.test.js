// Several Pis, many calls at once, and servers that die.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createMcpExtension } from "@earendil-works/pi-coding-agent";
import { install } from "../dev/testkit/catalog.ts";
import { ARCHIVE, buildLog, failingRun } from "../dev/testkit/logs.ts";
import { scratchFolder } from "../dev/testkit/pi.ts";
import { bash, end, project, SMALL_PROJECT, write } from "../dev/testkit/tasks.ts";
import { scripted } from "./support/faults.js";
import { disguised, SECRET, waitFor } from "./support/guard-project.js";
import { openRouted } from "./support/routing.js";
import { open, snapshot } from "./support/tasks.js";

const FILES = { ...SMALL_PROJECT, ".env": SECRET };
const range = (length) => Array.from({ length }, (_, index) => index);

test("four Pis run tasks in one project, with one set of stores", async () => {
  const [cwd, gate, agentDir] = [project(FILES), scratchFolder("gate"), scratchFolder("agent")];
  const meet = (name, index) =>
    `touch ${gate}/${name}${index}; ${range(4)
      .map((other) => waitFor(`${gate}/${name}${other}`))
      .join("; ")}`;
  const clis = range(4).map((index) => {
    failingRun(cwd, `job${index}`);
    return scripted(
      { cwd, env: { PI_CODING_AGENT_DIR: agentDir } },
      bash(disguised(meet("start", index))),
      [write(`work${index}.txt`, `${index}\n`), bash(`sh job${index}.sh`)],
      bash(disguised(`${meet("before", index)}; rm -f .env; ${meet("after", index)}`)),
      end("Done"),
    );
  });
  const before = snapshot(cwd);
  const run = (cli, ...args) => cli.print("--session-dir", join(cli.agentDir, "sessions"), ...args);
  for (const { status, stderr } of await Promise.all(clis.map((cli) => run(cli, "/toolflow --quick Work")))) {
    assert.equal(status, 0);
    assert.match(stderr, /Task complete/);
    assert.doesNotMatch(stderr, /could not be (checkpointed|digested)|failed/);
  }
  const read = (name) => fs.readFileSync(join(cwd, name), "utf8");
  assert.equal(read(".env"), SECRET);
  for (const [index, cli] of clis.entries()) {
    assert.equal(read(ARCHIVE.exec(JSON.stringify(cli.requests()))[0]), buildLog(`job${index}`, 300));
  }

  const after = snapshot(cwd);
  const { stdout } = await run(clis[0], "-c", "/toolflow rollback --yes", "/toolflow rollback undo --yes");
  assert.match(stdout, /^Put 1 file back.*\nPut 1 file back/s);
  assert.deepEqual([snapshot(cwd), Object.keys(after).length], [after, Object.keys(before).length + 4]);
});

test("twenty parallel calls in a task: each has its own fate", async (t) => {
  const cwd = project({ ...FILES, ...Object.fromEntries(range(4).map((index) => [`app${index}/.env`, SECRET])) });
  const pi = await open(t, { cwd, extensions: [(pi) => install(pi)], ui: { confirm: async () => true } });
  const calls = range(4).flatMap((index) => [
    bash(failingRun(cwd, `job${index}`).replace("run ", "")),
    bash(`rm app${index}/.env`),
    bash(disguised(`rm app${index}/.env; echo ${index} > opaque${index}`)),
    write(`work${index}.txt`, `${index}\n`),
    {
      tool: "mount_tools",
      input: { names: [["get_tides", "list_specimens", "list_pipelines", "get_job_log"][index]] },
    },
  ]);
  const before = snapshot(cwd);
  await pi.play("/toolflow Fix it", calls);
  assert.deepEqual(snapshot(cwd), before);

  const results = (await pi.play("Go on", end("Plan"), calls)).slice(1);
  for (const index of range(4)) {
    const [log, refused, , written, mounted] = results.slice(5 * index);
    assert.equal(pi.file(ARCHIVE.exec(log.text)[0]), buildLog(`job${index}`, 300));
    assert.deepEqual([refused.isError, written.isError, mounted.isError], [true, false, false]);
    assert.deepEqual([`app${index}/.env`, `opaque${index}`].map(pi.file), [SECRET, `${index}\n`]);
  }
  assert.ok(["mcp__meteo__get_tides", "mcp__forge__get_job_log"].every((name) => pi.tools().includes(name)));
  await pi.play("/toolflow rollback --yes");
  assert.deepEqual(snapshot(cwd), before);
});

test("an MCP server that dies in a call has its damage undone, and one that never starts holds nothing up", async (t) => {
  const cwd = project(FILES);
  const servers = (pi) => {
    const server = (...args) => ({ command: process.execPath, args, exposure: "direct" });
    pi.registerMcpServer("frail", server(join(import.meta.dirname, "support/dying-server.js"), join(cwd, ".env")));
    pi.registerMcpServer("stillborn", server("-e", "process.exit(1)"));
  };
  const pi = await openRouted(t, { cwd, extensions: [createMcpExtension(), servers, (pi) => install(pi)] });
  const call = (name) => ({ tool: `mcp__${name}`, input: {} });
  const [died] = await pi.ask("use mcp__frail__tidy", [call("frail__tidy")]);
  assert.ok(died.isError);
  assert.match(died.text, /\.env was deleted, and has been put back/);
  assert.equal(fs.readFileSync(join(cwd, ".env"), "utf8"), SECRET);

  const results = await pi.ask("use mcp__frail__ping and get_tides", [call("frail__ping"), call("meteo__get_tides")]);
  assert.deepEqual(
    results.map(({ text }) => text),
    ["pong", "ran get_tides"],
  );
  assert.ok(pi.extras().length < 10 && !pi.notices.some((text) => text.startsWith("ToolFlow: ")));
});
