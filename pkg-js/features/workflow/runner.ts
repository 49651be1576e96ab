// Carries a task through Pi's events. It is loaded when the first task or phase begins.

import type {
  AgentBeforeSettleEvent,
  BoundaryResult,
  ExtensionContext,
  SessionBoundaryDraft,
  SessionCompactEvent,
  TurnEndEvent,
} from "@earendil-works/pi-coding-agent";
import { READERS } from "../../core/calls.ts";
import type { Call, Refusal } from "../../core/stages.ts";
import { askTask } from "../../core/stored-task.ts";
import { textOf } from "../../pi/messages.ts";
import { Checks } from "./checks.ts";
import { briefing, handOff, isBriefed } from "./context.ts";
import { endPhase } from "./ending.ts";
import type { Flow } from "./flow.ts";
import { END_TOOL, NOTE } from "./names.ts";
import { reportOutcome } from "./outcome.ts";
import { readOnlyVerdict } from "./read-only/verdict.ts";
import { Workspace } from "./workspace.ts";

export class Runner {
  readonly flow: Flow;
  readonly workspace: Workspace;
  readonly checks: Checks;
  /** A task has had a turn in this run, so its outcome is due when the run settles. */
  #owesOutcome = false;
  /** Where in this run the last phase ended. The model has all its tools again from there on. */
  #endMark: string | undefined;
  /** The last turn ended with results, which the model is about to be sent. */
  #isBetweenTurns = false;
  /** A brief waits in Pi's queue of steering messages. */
  #isBriefQueued = false;

  constructor(flow: Flow, ctx: ExtensionContext) {
    this.flow = flow;
    this.workspace = new Workspace(flow, ctx);
    this.checks = new Checks(flow, this.workspace);
  }

  async beforeRun(ctx: ExtensionContext) {
    const { flow } = this;
    flow.isPausing = flow.isPausingQuietly = false;
    flow.claimTools();
    flow.showFooter(ctx);
    if (isBriefed(this, ctx)) return undefined;
    return { message: await briefing(this, ctx) };
  }

  async beforeTurn(ctx: ExtensionContext): Promise<void> {
    this.#owesOutcome ||= this.flow.running !== undefined;
    this.#isBetweenTurns = false;
    // Not awaited, and if it fails, the first call that needs it tries again.
    this.checks.baseline(ctx).catch((error) => this.flow.host.recover(error));
  }

  /**
   * Pi takes only one extension's summary, so the state is not put into that. Within a run the brief goes as a steering
   * message, which Pi stores before the next request. That request and the later ones then begin alike, and share a cache.
   */
  async afterCompaction({ willRetry }: SessionCompactEvent, ctx: ExtensionContext): Promise<void> {
    if (ctx.isIdle() || !(willRetry || this.#isBetweenTurns) || !this.flow.phase) return;
    this.flow.host.pi.sendMessage(await briefing(this, ctx), { deliverAs: "steer" });
    this.#isBriefQueued = true;
  }

  /** Returns the reason to refuse the call, if there is one. */
  async beforeCall(event: Call, ctx: ExtensionContext): Promise<Refusal | undefined> {
    const { flow } = this;
    if (flow.isMoving)
      return { reason: `Not run: it came after ${END_TOOL} in one message. Call it again if it is still needed.` };
    if (READERS.has(event.toolName) || event.toolName === END_TOOL) return undefined;
    if (flow.phase?.readOnly) return readOnlyVerdict(flow, event, ctx);
    await this.checks.baseline(ctx);
    return undefined;
  }

  async afterTurn(event: TurnEndEvent, ctx: ExtensionContext): Promise<BoundaryResult | undefined> {
    const { flow } = this;
    this.#isBetweenTurns = event.toolResults.length > 0 && !flow.isPausing && event.outcome === "completed";
    if (flow.isMoving) return { entries: [...event.entries, ...(await this.#move(ctx))] };
    if (!flow.phase || event.toolResults.length === 0) return undefined;
    // For tools that registered during the turn.
    flow.claimTools();
    const entries = await this.#missingBrief(ctx);
    return entries.length > 0 ? { entries: [...event.entries, ...entries] } : undefined;
  }

  async #missingBrief(ctx: ExtensionContext): Promise<SessionBoundaryDraft[]> {
    const isThere = isBriefed(this, ctx);
    this.#isBriefQueued &&= !isThere;
    return isThere || this.#isBriefQueued ? [] : [{ type: "custom_message", ...(await briefing(this, ctx)) }];
  }

  async beforeSettle(event: AgentBeforeSettleEvent, ctx: ExtensionContext): Promise<BoundaryResult | undefined> {
    const { flow } = this;
    if (!flow.running || flow.isPausing || event.continue || event.context.pendingMessages.length > 0) return undefined;
    if (event.outcome === "error") this.fail(ctx);
    if (event.outcome !== "completed") return undefined;
    const last = event.context.contextMessages.findLast((message) => message.role === "assistant");
    const words = textOf(last?.content ?? "");
    const note = (content: string): SessionBoundaryDraft => ({
      type: "custom_message",
      customType: NOTE,
      content,
      display: false,
    });

    const closing = flow.host.pi.getActiveTools().includes(END_TOOL)
      ? undefined
      : askTask(flow.host, "closingWords", words);
    if (closing) {
      const { reply } = await endPhase(this, closing, ctx, ctx.signal);
      const opening = flow.isMoving ? await this.#move(ctx) : [];
      return { entries: [...event.entries, note(reply), ...opening], continue: !flow.isPausing };
    }
    const { next, reply } = flow.step({ stop: words });
    flow.isPausingQuietly = next === "awaitAnswer";
    if (next !== "continue") return undefined;
    return { entries: [...event.entries, ...(await this.#missingBrief(ctx)), note(reply)], continue: true };
  }

  async settled(ctx: ExtensionContext): Promise<void> {
    this.checks.abort();
    const { flow } = this;
    if (flow.isMoving) flow.present(ctx);
    if (flow.running && !flow.task?.awaitsApproval) flow.showFooter(ctx, "paused");
    const [owesOutcome, endMark] = [this.#owesOutcome, this.#endMark];
    this.#endMark = undefined;
    this.#owesOutcome = this.#isBetweenTurns = this.#isBriefQueued = false;
    if (owesOutcome) await reportOutcome(this, endMark, ctx);
  }

  /** Ends the task on an error. It can be resumed. */
  fail(ctx: ExtensionContext): void {
    const { reply } = this.flow.step("fail");
    this.flow.present(ctx);
    this.flow.note(reply);
  }

  async #move(ctx: ExtensionContext): Promise<SessionBoundaryDraft[]> {
    try {
      const task = this.flow.running;
      if (!task) this.#endMark = this.flow.host.changes.mark();
      return task ? [{ type: "custom_message", ...(await handOff(this, task, ctx)) }] : [];
    } finally {
      if (this.flow.isMoving) this.flow.present(ctx);
    }
  }
}
