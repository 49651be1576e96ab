// Prices recorded conversations in a real Pi, with ToolFlow and without: `npm run bench -- replay FOLDER`.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { median } from "./measure.ts";
import { conversationsIn, FEWEST_STEPS } from "./replay/conversations.ts";
import { type Figures, play } from "./replay/play.ts";

const USAGE = "Usage: npm run bench -- replay FOLDER… [--only REGEX] [--each] [--json]";
/** A conversation is long if its context passes this in bare Pi. */
const LONG_TOKENS = 60_000;

interface Row {
  steps: number;
  editingSteps: number;
  bare: Figures;
  ours: Figures;
}

function summary(rows: Row[]) {
  const sum = (pick: (row: Row) => number) => rows.reduce((total, row) => total + pick(row), 0);
  const rounded = (value: number) => Number(value.toFixed(3));
  const ratio = (key: keyof Figures) => rounded(sum(({ ours }) => ours[key]) / sum(({ bare }) => bare[key]));
  const addedPer100 = (key: keyof Figures, steps: "steps" | "editingSteps") =>
    rounded((100 * sum(({ ours, bare }) => ours[key] - bare[key])) / (sum((row) => row[steps]) || 1));
  const costs = rows.map(({ ours, bare }) => ours.cost / bare.cost);
  return {
    conversations: rows.length,
    cost: ratio("cost"),
    median: rounded(median(costs)),
    worst: rounded(Math.max(...costs)),
    peak: ratio("peak"),
    detours: addedPer100("detours", "steps"),
    blindEdits: addedPer100("blindEdits", "editingSteps"),
    rewrites: addedPer100("rewrites", "steps"),
  };
}

async function main(): Promise<void> {
  const { values: flags, positionals: folders } = parseArgs({
    allowPositionals: true,
    options: { only: { type: "string", default: "" }, each: { type: "boolean" }, json: { type: "boolean" } },
  });
  if (folders.length === 0) throw new Error(USAGE);
  const rows: Row[] = [];
  for (const folder of folders) {
    // npm runs scripts in the package's folder, and the user meant a path from their own.
    const path = resolve(process.env.INIT_CWD ?? ".", folder);
    for (const { id, steps } of conversationsIn(path, new RegExp(flags.only))) {
      const [bare, ours] = [await play(steps, { withToolFlow: false }), await play(steps, { withToolFlow: true })];
      const editingSteps = steps.filter(({ needs }) => needs.some(({ isEdited }) => isEdited)).length;
      rows.push({ steps: steps.length, editingSteps, bare, ours });
      if (flags.each) console.error(`${id}: ${steps.length} steps, cost ${(ours.cost / bare.cost).toFixed(2)}`);
    }
  }
  if (rows.length === 0) throw new Error(`Found no recording or Pi session with ${FEWEST_STEPS} steps or more.`);

  const byLength = Map.groupBy(rows, ({ bare }) => (bare.peak > LONG_TOKENS ? "long" : "short"));
  const all = summary(rows);
  const table = { all, ...Object.fromEntries([...byLength].map(([name, group]) => [name, summary(group)])) };
  if (flags.json) return console.log(JSON.stringify(table));
  const percent = (ratio: number) => `${Math.round(100 * ratio)}%`;
  console.log(
    `With ToolFlow these conversations cost ${percent(all.cost)} of what they cost in bare Pi, and the median one ${percent(all.median)}.`,
  );
  console.table(table);
}

await main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
