// Says where a task stands once the agent has stopped: to the user in words, and to programs as data and an exit code.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { printToStay } from "../../core/reports.ts";
import { askTask } from "../../core/stored-task.ts";
import type { TaskOutcome } from "../../engine.ts";
import { setExitCode } from "../../pi/exit.ts";
import { tell } from "./flow.ts";
import type { Work } from "./work.ts";

/** JSON and RPC clients get each of these entries as an `entry_appended` event. */
const OUTCOME_ENTRY = "toolflow-outcome";

export async function recordOutcome(
  { flow, workspace }: Work,
  ctx: ExtensionContext,
): Promise<TaskOutcome | undefined> {
  const { host, task } = flow;
  if (!task?.text) return undefined;
  const progress = await workspace.progress(ctx);
  const outcome = askTask(host, "outcome", { task, changed: progress?.changed, lost: progress?.lost ?? [] });
  host.pi.appendEntry(OUTCOME_ENTRY, outcome);
  return outcome;
}

/** `endMark` is where the last phase ended, if it did in this run. */
export async function reportOutcome(work: Work, endMark: string | undefined, ctx: ExtensionContext): Promise<void> {
  const { flow } = work;
  // In case the rest fails: 0 must always mean that the task is complete.
  setExitCode(ctx, 1);
  if (endMark) flow.step({ changedAfterEnd: (await work.workspace.progress(ctx, endMark))?.changed ?? [] });
  const outcome = await recordOutcome(work, ctx);
  if (!outcome) return;
  setExitCode(ctx, outcome.exitCode);
  if (!flow.phase && ctx.mode === "tui") await printToStay(flow.host.pi, ctx, outcome.text);
  else if (!ctx.hasUI || !flow.isPausingQuietly)
    tell(ctx, outcome.text, outcome.status === "complete" ? "info" : "warning");
}
