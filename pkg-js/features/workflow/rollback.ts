// `/toolflow rollback [phase|start|undo|checkpoint] [--yes]`.
import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { ask } from "../../core/disk.ts";
import { printToStay } from "../../core/reports.ts";
import { inert, messageOf, print, warn } from "../../pi/output.ts";
import { fromBytes } from "./checkpoints/git.ts";
import { type Plan, planRestore, restore, shown } from "./checkpoints/restore.ts";
import { titleOf } from "./flow.ts";
import type { Runner } from "./runner.ts";
import { timelineOf } from "./timeline.ts";

const MOST_LISTED = 12;
const DEEDS = { A: "delete    ", D: "bring back", M: "revert    " };
const NO_CHECKPOINT =
  "there is no checkpoint, since no task or phase has been started in this session. For an earlier task, /resume its session.";
const LEFT_ALONE = "Ignored files and git commits are left alone.";

export async function rollback(runner: Runner, argument: string, ctx: ExtensionCommandContext): Promise<void> {
  const { flow } = runner;
  const { store, root } = runner.workspace;
  const words = argument.toLowerCase().match(/\S+/g) ?? [];
  const name = words.filter((word) => word !== "--yes" && word !== "-y").join(" ");
  const { task } = flow;
  if (!task) throw new Error(NO_CHECKPOINT);
  if (!ctx.isIdle()) throw new Error("the agent is at work. Wait for it, or press Esc first.");

  const { checkpoint: id, visit: index, moment } = flow.host.engine.rollbackTarget(task, name);
  const target = store.open(id);
  if (!target) throw new Error(`the checkpoint of the files as they were ${moment} has been pruned, or is damaged.`);
  const makePlan = () => planRestore(store, target, store.timeOf(id)).catch(giveUp);

  function preview(plan: Plan): string {
    const timeline = timelineOf(store.git, plan.changes, ctx.sessionManager.getBranch());
    // What a rollback itself wrote was not written in a call either.
    const others = name === "undo" ? undefined : flow.host.engine.changedByOthers(timeline);
    const warning = others ? [`Last changed while the agent made no call, so perhaps your own work: ${others}`] : [];
    return [...changesOf(plan), ...warning, ...caveats(plan)].join("\n");
  }

  let plan = await makePlan();
  if (sizeOf(plan) === 0) {
    const hint = index ? " To go further back, name a phase, or start." : "";
    return print(ctx, [`The files are already as they were ${moment}.${hint}`, ...caveats(plan)].join("\n"));
  }
  const hasYes = name !== words.join(" ");
  for (let confirmed = "", latest = hasYes ? "" : preview(plan); latest !== confirmed; latest = preview(plan)) {
    const question = `Put the files back as they were ${moment}?`;
    confirmed = latest;
    if (!ctx.hasUI) return print(ctx, `${question}\n${confirmed}\nNothing was changed. Add --yes to do it.`);
    if (!(await ctx.ui.confirm(inert(question), inert(confirmed)))) return print(ctx, "Nothing was changed.");
    // The user may have saved a file while being asked.
    plan = await makePlan();
  }

  // Stored before any file is touched, so that even a rollback that is cut short can be undone.
  let replaced: string;
  try {
    replaced = store.keep(plan.now);
  } catch (error) {
    giveUp(error);
  }
  const { reply, next } = flow.step({ restored: [index, replaced] });
  if (next === "moved") flow.present(ctx);
  const failures = await restore(store.git, plan);
  await runner.workspace.checkpoint(ctx);
  const paths = plan.changes.map(({ path }) => path).filter((path) => !failures.has(path));
  flow.note([reply, ...listed(paths.map(shown), 4 * MOST_LISTED)].join("\n"));
  const done = sizeOf(plan) - [...failures.keys()].length;
  flow.host.mark({ restores: paths.length });
  const lines = [
    `Put ${done} ${done === 1 ? "path" : "paths"} back as ${done === 1 ? "it was" : "they were"} ${moment}.`,
    ...listed([...failures].map(([path, reason]) => `Could not put back ${shown(path)}: ${reason}`)),
    ...caveats(plan),
    ...stillStaged(root, paths),
    ...(next === "moved" && flow.phase ? [`The task is in ${titleOf(flow.phase)} again.`] : []),
    ...(index && !flow.phase && task.text ? ["/toolflow resume goes on with the task from there."] : []),
    "/toolflow rollback undo brings back what this replaced.",
    `So does /toolflow rollback ${replaced}, also after another rollback or task.`,
  ];
  if (failures.size > 0) warn(ctx, lines.join("\n"));
  else await printToStay(flow.host.pi, ctx, lines.join("\n"));
}

/** The user's `.git` is never written, so the next commit could hold what has just been taken back. */
function stillStaged(root: string, paths: string[]): string[] {
  // Not `git diff`, which would refresh the index.
  const status = ask(root, "git", ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=no", "."]) ?? "";
  // Staged, and not as the file now is.
  const staged = new Set(status.split("\0").flatMap((line) => (/^(D|\S\S)/.test(line) ? line.slice(3) : [])));
  const stale = paths.map(fromBytes).filter((path) => staged.has(path));
  if (stale.length === 0) return [];
  return [`Git still has other versions staged: ${listed(stale, 3).join(", ")}. git reset unstages everything.`];
}

function giveUp(error: unknown): never {
  throw new Error(`${messageOf(error)}. Nothing was changed.`);
}

function sizeOf({ changes, folders }: Plan): number {
  return changes.length + folders.length;
}

function changesOf(plan: Plan): string[] {
  const before = new Map(plan.target.folders);
  const deletions = plan.changes.filter(({ kind }) => kind === "A");
  const isCut = sizeOf(plan) > MOST_LISTED;
  const ordered = isCut ? [...deletions, ...plan.changes.filter(({ kind }) => kind !== "A")] : plan.changes;
  const total = isCut ? [`${deletions.length} of these ${sizeOf(plan)} changes delete a file.`] : [];
  const files = ordered.map(({ kind, path }) => `  ${DEEDS[kind]} ${shown(path)}`);
  const folders = plan.folders.map((path) => `  ${DEEDS[before.has(path) ? "M" : "A"]} ${shown(path)}/`);
  return [...listed([...files, ...folders]), ...total];
}

function caveats({ skipped, older }: Plan): string[] {
  const note = (what: string, paths: string[]) =>
    paths.length > 0 ? [`So are ${what}: ${listed(paths.map(shown), 3).join(", ")}`] : [];
  return [
    LEFT_ALONE,
    ...note("files over 64 MB or unreadable", skipped),
    ...note("older files that the checkpoint did not hold", older),
  ];
}

function listed(lines: string[], most = MOST_LISTED): string[] {
  return lines.length > most ? [...lines.slice(0, most), `  and ${lines.length - most} more`] : lines;
}
