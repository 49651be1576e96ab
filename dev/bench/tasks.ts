// The cost of whole tasks, with ToolFlow and without. The model is scripted: see docs/cost.md.
// `node bench/tasks.ts [--features] [--transcripts FOLDER] [task…]`
import { mkdirSync } from "node:fs";
import { parseArgs } from "node:util";
import { ARMS, type Arm, WITHOUT } from "./tasks/arms.ts";
import { PACKAGES } from "./tasks/packages.ts";
import type { Figures, TaskName } from "./tasks/play.ts";
import { play } from "./tasks/runs.ts";

const TASKS: TaskName[] = ["fix-tests", "ui-feature", "bug-chase", "control"];
const { values, positionals } = parseArgs({
  options: { features: { type: "boolean" }, transcripts: { type: "string" } },
  allowPositionals: true,
});
const unknown = positionals.find((name) => !TASKS.includes(name as TaskName));
if (unknown) throw new Error(`There is no task ${unknown}. The tasks are ${TASKS.join(", ")}.`);

function rowOf({ turns, input, peak, cost, headCost, breaks }: Figures) {
  const detours = Object.entries(Object.groupBy(turns, (reason) => reason)).filter(([it]) => it !== "step");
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
  const results = await play(task, Object.fromEntries(arms), values.transcripts);
  const bases = results.filter(([name]) => name.startsWith("Pi,"));
  const shares = (cost: number) => bases.map(([name, base]) => [`÷ ${name}`, Number((cost / base.cost).toFixed(3))]);
  const rows = results.map(([name, it]) => [name, { ...rowOf(it), ...Object.fromEntries(shares(it.cost)) }]);
  console.log(task);
  console.table(Object.fromEntries(rows));
}
