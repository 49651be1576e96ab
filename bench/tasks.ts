// The cost of whole tasks, with ToolFlow and without. The model is scripted: see docs/cost.md.
// `node bench/tasks.ts [--features] [--transcripts FOLDER] [task…]`
import { execFile } from "node:child_process";
import { mkdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { parseArgs, promisify } from "node:util";
import { ARMS, type Arm, WITHOUT } from "./tasks/arms.ts";
import type { Reason } from "./tasks/model.ts";
import { PACKAGES } from "./tasks/packages.ts";
import type { Figures, TaskName } from "./tasks/play.ts";

const TASKS: TaskName[] = ["fix-tests", "ui-feature", "bug-chase", "control"];
const AT_ONCE = 2;
const { values, positionals } = parseArgs({
  options: { features: { type: "boolean" }, transcripts: { type: "string" } },
  allowPositionals: true,
});
const unknown = positionals.find((name) => !TASKS.includes(name as TaskName));
if (unknown) throw new Error(`There is no task ${unknown}. The tasks are ${TASKS.join(", ")}.`);

/** What commands print depends on the environment, so it is bare but for what Pi's command line sets. */
const env = {
  PATH: dirname(process.execPath) + delimiter + process.env.PATH,
  HOME: process.env.HOME,
  XDG_CACHE_HOME: process.env.XDG_CACHE_HOME,
  AI_AGENT: "pi",
  PI_CODING_AGENT: "true",
  npm_config_update_notifier: "false",
};

async function play(task: TaskName, arms: Record<string, Arm>): Promise<[name: string, Figures][]> {
  const results = new Map<string, Figures>();
  const waiting = Object.entries(arms).values();
  async function work(): Promise<void> {
    for (const [name, arm] of waiting) {
      const args = [join(import.meta.dirname, "tasks/play.ts"), task, JSON.stringify(arm)];
      if (values.transcripts) args.push(join(values.transcripts, `${task}-${name.replace(/\W+/g, "-")}.txt`));
      results.set(name, JSON.parse((await promisify(execFile)(process.execPath, args, { env })).stdout));
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return Object.keys(arms).map((name) => [name, results.get(name) as Figures]);
}

function rowOf({ turns, input, peak, cost, headCost, breaks }: Figures) {
  const detours = Object.entries(Object.groupBy(turns, (reason: Reason) => reason)).filter(([it]) => it !== "step");
  return {
    turns: turns.length,
    detours: detours.map(([reason, all]) => `${all.length} ${reason}`).join(", "),
    breaks,
    input,
    peak,
    cost: Math.round(cost),
    "of it, tools and prompt": Math.round(headCost),
  };
}

for (const install of Object.values(PACKAGES)) install();
if (values.transcripts) mkdirSync(values.transcripts, { recursive: true });
for (const task of positionals.length > 0 ? (positionals as TaskName[]) : TASKS) {
  // With no servers, their exposure makes no difference.
  const all = Object.entries<Arm>({ ...ARMS, ...(values.features && WITHOUT) });
  const arms = all.filter(([, { exposure }]) => task !== "control" || exposure === "direct");
  const results = await play(task, Object.fromEntries(arms));
  const bases = results.filter(([name]) => name.startsWith("Pi,"));
  const shares = (cost: number) => bases.map(([name, base]) => [`÷ ${name}`, Number((cost / base.cost).toFixed(3))]);
  const rows = results.map(([name, it]) => [name, { ...rowOf(it), ...Object.fromEntries(shares(it.cost)) }]);
  console.log(task);
  console.table(Object.fromEntries(rows));
}
