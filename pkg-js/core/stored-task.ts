// A task's state in the session. Each entry holds all of it, so the last on a branch is the one that counts.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { ContentOf, Engine, PhaseRules, TagOf, Task, TaskAnswer, TaskQuery } from "../engine.ts";
import { disk } from "./disk.ts";
import type { Host } from "./host.ts";

export const TASK_ENTRY = "toolflow-task";
const VERSION = 2;

/** Puts one of the queries of src/workflow/query.rs to the engine. */
export function askTask<Tag extends TagOf<TaskQuery>>(
  { engine }: { engine: Engine },
  kind: Tag,
  query: ContentOf<TaskQuery, Tag>,
): ContentOf<TaskAnswer, Tag> {
  return (engine.task({ [kind]: query } as TaskQuery, disk) as Extract<TaskAnswer, Record<Tag, unknown>>)[kind];
}

/**
 * The branch's latest task, running or not, or the latest that `isWanted`. A damaged entry gives way to the one before
 * it. If a later release wrote one, there is none.
 */
export function storedTask(host: Host, ctx: ExtensionContext, isWanted = (_task: Task) => true): Task | undefined {
  for (const entry of ctx.sessionManager.getBranch().toReversed()) {
    if (entry.type !== "custom" || entry.customType !== TASK_ENTRY) continue;
    const task = entry.data as Task;
    if (task?.version > VERSION) return undefined;
    if (!askTask(host, "isTask", task)) {
      host.warnOnce(ctx, "stored task", "a task's state in this session is damaged, so its last sound state is used.");
    } else if (isWanted(task)) return task;
  }
  return undefined;
}

/** The checks as they ran before the task's first change, on any branch. */
export function baselineOf(host: Host, ctx: ExtensionContext, id: string): Task["baseline"] {
  for (const entry of ctx.sessionManager.getEntries()) {
    const task = entry.type === "custom" && entry.customType === TASK_ENTRY ? (entry.data as Task) : undefined;
    if (task?.id === id && task.baseline && askTask(host, "isTask", task)) return task.baseline;
  }
  return undefined;
}

/** The current phase, told without the engine since every hook asks. */
export function phaseOf(task: Task | undefined): PhaseRules | undefined {
  return task && !task.ending ? task.phases[task.visits.at(-1)?.phase ?? -1] : undefined;
}
