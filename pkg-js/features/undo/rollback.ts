// `/toolflow rollback [phase|start|undo|checkpoint] [--yes] [-- <path>…]`.
import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { Host } from "../../core/host.ts";
import { printToStay } from "../../core/reports.ts";
import { print, warn } from "../../pi/output.ts";
import { type Choice, choose, readWords } from "./choice.ts";
import { confirm, previewOf, restore, textOf } from "./restoring.ts";

const NOT_COVERED = "Build output, and what scripts changed outside the project, is never taken back.";
const PASSED_OVER =
  "The next /undo passes over these changes, to earlier ones if there are any. To try these again: /redo, then /undo.";
const NOTHING_UNDONE = "the last undo changed no file. /undo now tries it again";

export async function rollback(host: Host, typed: string, ctx: ExtensionCommandContext): Promise<void> {
  const { name, paths, hasYes } = readWords(typed, ctx.cwd);
  if (!ctx.isIdle()) throw new Error("the agent is at work. Wait for it, or press Esc first.");
  const isRedo = name === "undo";
  if (isRedo && paths.length > 0) throw new Error("an undo is reversed whole, so no paths can be named.");
  const choice = isRedo ? await lastRestore(host, ctx) : await choose(host, name, paths, ctx);
  if (!choice) {
    const what = paths.length > 0 ? "to those paths" : "in this session. For an earlier one, /resume it";
    return print(ctx, `There is nothing to take back: the agent has no changes left ${what}.`);
  }
  const { selection, moment, visit } = choice;

  let preview = await previewOf(host, selection, ctx);
  const hasSteps = preview.plan.steps.length > 0;
  const question = `Put the files back as they were ${moment}?`;
  if (hasSteps && !hasYes) {
    if (!ctx.hasUI) return print(ctx, `${question}\n${textOf(preview)}\nNothing was changed. Add --yes to do it.`);
    const agreed = await confirm(host, selection, question, preview, ctx);
    if (!agreed) return print(ctx, "Nothing was changed.");
    preview = agreed;
  }
  if (selection.records.length === 0 && !hasSteps) {
    return print(ctx, [`The files are already as they were ${moment}.`, ...preview.caveats].join("\n"));
  }

  const { phases } = host.changes;
  const movesTask =
    paths.length === 0 && (isRedo ? phases?.lastRestore() === selection.records[0] : visit !== undefined);
  const entry = { cause: isRedo ? "redo" : "rollback", undoes: selection.records, paths, moment } as const;
  const { id, lines, hasFailed } = await restore(host, preview, entry, ctx);
  if (movesTask) lines.push(...(phases?.follow(visit, id, ctx) ?? []));
  if (hasSteps) {
    if (!isRedo) lines.push(NOT_COVERED, "/redo reverses this, and /undo goes further back.");
  } else if (!isRedo) {
    if (preview.plan.left.length > 0) lines.push(PASSED_OVER);
  } else if (preview.plan.left.length === 0) {
    const cause = selection.changes.length > 0 ? `the files are already as they were ${moment}` : NOTHING_UNDONE;
    lines[0] = `There is nothing to redo: ${cause}.`;
  }
  if (hasFailed) warn(ctx, lines.join("\n"));
  else await printToStay(host.pi, ctx, lines.join("\n"));
}

async function lastRestore(host: Host, ctx: ExtensionCommandContext): Promise<Choice> {
  const { changes } = host;
  // A task of an earlier release has a checkpoint in place of a record.
  const checkpoint = changes.phases?.lastRestore();
  const selection =
    (await changes.select(ctx, "lastRestore")) ?? (checkpoint && (await changes.select(ctx, { since: checkpoint })));
  if (!selection) throw new Error("there is nothing to redo: no undo in this session is left to reverse.");
  return { selection, moment: "before the last undo" };
}
