// Plays one task in one arm, in a real Pi, and prints the figures as JSON: `node play.ts TASK ARM_JSON [TRANSCRIPT]`.
import { execSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import * as ai from "@earendil-works/pi-ai";
import * as sdk from "@earendil-works/pi-coding-agent";
import { openPi, PACKAGE, scratchFolder } from "../../testkit/pi.ts";
import type { Arm } from "./arms.ts";
import { Meter, textOf } from "./meter.ts";
import { Model, type Reason } from "./model.ts";
import { PACKAGES } from "./packages.ts";
import { bugChase } from "./scripts/bug-chase.ts";
import { control } from "./scripts/control.ts";
import { fixTests } from "./scripts/fix-tests.ts";
import { uiFeature } from "./scripts/ui-feature.ts";

const TASKS = { "fix-tests": fixTests, "ui-feature": uiFeature, "bug-chase": bugChase, control };
export type TaskName = keyof typeof TASKS;
export type Figures = Pick<Meter, "input" | "peak" | "cost" | "headCost" | "breaks"> & { turns: Reason[] };

const [name, armJson = "", transcript] = process.argv.slice(2);
const task = TASKS[name as TaskName];
const arm: Arm = JSON.parse(armJson);

/** One user's servers, the same for every task. Those from npm are only asked for their tools. */
function servers(): Record<string, { args: string[]; env?: Record<string, string> }> {
  const bin = (name: string) => join(PACKAGES.servers(), "node_modules/.bin", name);
  const shop = (name: string) => ({ args: [join(import.meta.dirname, "servers/shop.js"), name] });
  return {
    github: { args: [bin("mcp-server-github")] },
    playwright: { args: [bin("playwright-mcp")] },
    notion: { args: [bin("notion-mcp-server")] },
    memory: { args: [bin("mcp-server-memory")], env: { MEMORY_FILE_PATH: join(scratchFolder(), "memory.jsonl") } },
    tracker: shop("tracker"),
    logs: shop("logs"),
    db: shop("db"),
  };
}

const configured = Object.entries(task.hasServers ? servers() : {});
let api: sdk.ExtensionAPI | undefined;
function connect(pi: sdk.ExtensionAPI): void {
  api = pi;
  for (const [name, server] of configured) {
    pi.registerMcpServer(name, { command: process.execPath, ...server, exposure: arm.exposure });
  }
}

const pi = await openPi({
  cwd: task.project(),
  packages: arm.hasToolFlow ? [PACKAGE] : [],
  extensions: [sdk.createCodemodeExtension(), sdk.createToolSearchExtension(), sdk.createMcpExtension(), connect],
  settings: arm.settings ? { toolflow: arm.settings } : {},
});
// A user takes longer to type than the servers take to start.
const isConnected = (server: string) => api?.getAllTools().some(({ name }) => name.startsWith(`mcp__${server}__`));
for (const deadline = Date.now() + 120_000; !configured.every(([name]) => isConnected(name)); await setTimeout(50)) {
  if (Date.now() > deadline) throw new Error(`A server did not start: ${pi.notices.join("\n")}`);
}

const [model, meter] = [new Model(task), new Meter()];
const requests: ai.Message[][] = [];
let failure: unknown;
const answer: ai.FauxResponseFactory = ({ messages }) => {
  pi.model.appendResponses([answer]);
  requests.push([...messages]);
  meter.add(messages);
  try {
    return model.answer([...messages]);
  } catch (error) {
    // Pi would take it for a provider's error.
    failure ??= error;
    throw error;
  }
};
pi.model.setResponses([answer]);
await pi.session.prompt((arm.command ?? "") + task.prompt);
await pi.session.waitForIdle();
await pi.close();

if (transcript) {
  const blocks = requests.flatMap((messages) => [
    `tools: ${ai.getCurrentTools(messages).map(({ name }) => name)}`,
    ai.getCurrentSystemPrompt(messages),
    ...messages.filter(({ role }) => role !== "system").map((message) => `${message.role}: ${textOf(message)}`),
  ]);
  writeFileSync(transcript, [...new Set(blocks)].join("\n\n======== "));
}
if (failure) throw failure;
if (!model.isDone || pi.errors.length > 0) throw new Error(`The task stopped early: ${JSON.stringify(pi.errors)}`);
execSync("npm test", { cwd: pi.cwd, stdio: "pipe" });
console.log(JSON.stringify({ ...meter, turns: model.reasons } satisfies Figures));
