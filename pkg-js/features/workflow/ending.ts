// The model's attempt to end a phase. Its word is not proof, so the project is examined before the engine decides.

import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type DigestRecord, RECORD_VERSION, type RunRecord } from "../../core/digests.ts";
import { askTask } from "../../core/stored-task.ts";
import type { Flaw, PhaseFinding, Step } from "../../engine.ts";
import { print } from "../../pi/output.ts";
import { diffForReview } from "./context.ts";
import { tell } from "./flow.ts";
import { END_TOOL } from "./names.ts";
import type { Work } from "./work.ts";

const [APPROVE, REVISE, LATER] = ["Approve", "Ask for changes", "Decide later"];

export interface Request {
  summary: string;
  /** A review's verdict. */
  sendBack?: boolean | undefined;
}

/** A stored format: `details.toolflowPhase` of the tool's result, from which its row is drawn. */
export interface PhaseRecord {
  version: 1;
  next: Step["next"];
  headline: string;
  findings: PhaseFinding[];
}

interface Ended extends Step {
  /** Of the last check that failed with a long log. */
  digest: DigestRecord | undefined;
  /** What the user asked to have changed in the plan. */
  revision: string | undefined;
}

/** Review's diff is part of the result, so that the hooks of every extension see it. */
export async function endPhaseByTool(...[work, request, ctx, ...rest]: Parameters<typeof endPhase>) {
  const { reply, next, findings, digest, revision } = await endPhase(work, request, ctx, ...rest);
  const diff = await work.flow.host.attempt(ctx, "the diff could not be quoted", () => diffForReview(work, ctx));
  const text = [reply, diff].filter(Boolean).join("\n\n");
  const toolflow: RunRecord = { version: RECORD_VERSION, key: END_TOOL, ...(digest && { digest }) };
  const toolflowPhase: PhaseRecord = { version: 1, next, headline: reply.split("\n", 1).join(), findings };
  return {
    content: [{ type: "text" as const, text }],
    details: { toolflow, toolflowPhase, revision },
    isError: (next === "continue" && !revision) || next === "pause",
    terminate: work.flow.isPausing,
  };
}

export async function endPhase(
  work: Work,
  { summary, sendBack }: Request,
  ctx: ExtensionContext,
  signal: AbortSignal | undefined,
  onCheck?: (command: string) => void,
): Promise<Ended> {
  const { flow, workspace, checks } = work;
  const { running: task, phase, visitKey } = flow;
  if (!task || !phase) throw new Error("No task is running.");
  const isExamined = summary.trim() !== "" && (phase.role !== "review" || sendBack === false);
  await checks.baseline(ctx);
  const runs = isExamined ? await checks.run(ctx, signal, false, onCheck) : [];
  const progress = isExamined && !phase.readOnly ? await workspace.progress(ctx) : undefined;
  let flaws: Flaw[] = [];
  if (progress?.changed.length && task.options.craftsmanship !== "off") {
    flaws = askTask(flow.host, "flaws", { diff: progress.diff(), files: progress.files(), root: workspace.root });
  }
  if (flow.visitKey !== visitKey) throw new Error("The user has changed the phase meanwhile.");

  let step = flow.step({ end: { summary, sendBack, checks: runs, flaws, changed: progress?.changed ?? [] } });
  let revision: string | undefined;
  if (step.next === "askApproval") [step, revision] = await askApproval(work, step, ctx, signal);
  if (step.next === "moved") flow.isMoving = true;
  flow.isPausing = step.next === "pause" || step.next === "askApproval";
  return { ...step, revision, digest: runs.findLast(({ digest }) => digest)?.digest };
}

async function askApproval({ flow }: Work, waiting: Step, ctx: ExtensionContext, signal: AbortSignal | undefined) {
  flow.showFooter(ctx);
  // The terminal shows the plan in the tool's row.
  if (ctx.mode === "print") await print(ctx, waiting.task.plan);
  else if (ctx.mode === "rpc") tell(ctx, waiting.task.plan);
  if (!ctx.hasUI) return [waiting, undefined] as const;
  const options = signal ? { signal } : {};
  // The Enter that ends a message in the making must not approve the plan.
  const isTyping = ctx.mode === "tui" && ctx.ui.getEditorText() !== "";
  const choices = isTyping ? [LATER, REVISE, APPROVE] : [APPROVE, REVISE, LATER];
  const choice = await ctx.ui.select("Go ahead with this plan?", choices, options);
  const words = choice === REVISE ? await ctx.ui.input("What should change?", undefined, options) : undefined;
  const event = choice === APPROVE ? "approve" : words?.trim() ? { revise: words } : undefined;
  const step = event && flow.task?.awaitsApproval ? flow.step(event) : waiting;
  flow.showFooter(ctx);
  return [step, words] as const;
}
