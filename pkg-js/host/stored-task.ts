// A task's state in the session. Each entry holds all of it, so the last on a branch is the one that counts.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { PhaseRules, Task } from "../engine.ts";

export const TASK_ENTRY = "toolflow-task";
const VERSION = 1;

/** The branch's latest task, running or not. One that a later release wrote is not read. */
export function storedTask({ sessionManager }: ExtensionContext): Task | undefined {
  const entry = sessionManager.getBranch().findLast((it) => it.type === "custom" && it.customType === TASK_ENTRY);
  const task = entry?.type === "custom" ? (entry.data as Task | undefined) : undefined;
  return task?.version === VERSION ? task : undefined;
}

/** The current phase, told without the engine so that a resumed session need not load it. */
export function phaseOf(task: Task | undefined): PhaseRules | undefined {
  return task && !task.ending ? task.phases[task.visits.at(-1)?.phase ?? -1] : undefined;
}
