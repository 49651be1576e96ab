// What ToolFlow costs by being there. `node bench/overhead.ts turn memory` runs only those parts.
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE } from "../testkit/pi.ts";
import { rounded } from "./measure.ts";
import { startUps } from "./overhead/start.ts";
import { plainTurn } from "./overhead/turn.ts";

/** Each is typed in a session that has had tool calls and digests. */
const COMMANDS = [
  "/toolflow help",
  "/toolflow",
  "/toolflow logs",
  "/toolflow stats",
  "/toolflow status",
  "/toolflow tools",
  "/toolflow route post the failing check to the team's chat",
  "/toolflow displaced",
  "/tool-router-stats",
  "/show-context",
  "/show-sysprompt",
  "/llm-stats",
];

/** Runs a file of overhead/ in a new process, where nothing is loaded or left over, and returns what it prints. */
function apart<Result>(name: string, ...args: string[]): Result {
  const file = join(import.meta.dirname, "overhead", `${name}.ts`);
  return JSON.parse(execFileSync(process.execPath, ["--expose-gc", file, ...args], { encoding: "utf8" }));
}

const PARTS: Record<string, () => Promise<void>> = {
  async size() {
    const { size } = statSync(join(PACKAGE, "pkg-js/wasm/toolflow_bg.wasm"));
    console.log(`The module is ${rounded(size / 1e6)} MB.`);
  },
  async start() {
    console.log("\nStart-up, in ms");
    console.table(await startUps());
  },
  async turn() {
    console.log("\nAll hooks of a turn with no tool call, in ms");
    console.table({
      "plain Pi": await plainTurn(0, 0),
      "182 extra tools": await plainTurn(182, 0),
      "1,000 extra tools": await plainTurn(1000, 0),
      "5,000 entries": await plainTurn(0, 5000),
    });
  },
  async memory() {
    console.log("\nMemory after a collection, in MB, by tool calls so far");
    const [bare, ours] = ["bare", "toolflow"].map((which) => apart<Record<string, object>>("memory", which));
    console.table({ "Pi's heap": bare?.heap, "heap with ToolFlow": ours?.heap, "the module's": ours?.module });
  },
  async hooks() {
    console.log("\nHooks and commands, in ms");
    const rows: Record<string, object> = {};
    for (const scale of ["1", "10"]) {
      const times = apart<Record<string, [number, number?]>>("hooks", scale, ...COMMANDS);
      for (const [name, [cold, warm]] of Object.entries(times)) {
        rows[name] = { ...rows[name], [`cold ${scale}x`]: cold, ...(warm && { [`warm ${scale}x`]: warm }) };
      }
    }
    console.table(rows, ["cold 1x", "warm 1x", "cold 10x", "warm 10x"]);
  },
};

const named = process.argv.slice(2);
for (const [name, part] of Object.entries(PARTS)) if (named.length === 0 || named.includes(name)) await part();
