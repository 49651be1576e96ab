// Carries a task through Pi's events. It is loaded when the first task or phase begins.

import type {
  AgentBeforeSettleEvent,
  BoundaryResult,
  ExtensionContext,
  SessionBoundaryDraft,
  TurnEndEvent,
} from "@earendil-works/pi-coding-agent";
import { READERS } from "../../core/calls.ts";
import { printToStay } from "../../core/reports.ts";
import type { Call } from "../../core/stages.ts";
import { askTask } from "../../core/stored-task.ts";
import { textOf } from "../../pi/messages.ts";
import { Checks } from "./checks.ts";
import { briefing, briefingAfterCompaction, handOff, isBriefed } from "./context.ts";
import { endPhase } from "./ending.ts";
import { type Flow, tell } from "./flow.ts";
import { END_TOOL, NOTE } from "./names.ts";
import { ReadOnly } from "./read-only/gate.ts";
import { Workspace } from "./workspace.ts";

const PAUSED = "The task is paused. Reply to go on, or end it with /toolflow reset.";

export class Runner {
  readonly flow: Flow;
  readonly workspace: Workspace;
  readonly checks: Checks;
  readonly readOnly: ReadOnly;
  #owesCheckpoint = false;
  /** Set from a compaction until the first request that has a stored brief. */
  #stopBridging: (() => void) | undefined;

  constructor(flow: Flow, ctx: ExtensionContext) {
    this.flow = flow;
    this.workspace = new Workspace(flow, ctx);
    this.checks = new Checks(flow, this.workspace);
    this.readOnly = new ReadOnly(flow, this.workspace);
  }

  async beforeRun(ctx: ExtensionContext) {
    const { flow } = this;
    flow.isPausing = false;
    flow.claimTools();
    flow.showFooter(ctx);
    if (isBriefed(this, ctx)) return undefined;
    this.#owesCheckpoint = flow.task?.visits.length === 1;
    if (!this.#owesCheckpoint) await this.workspace.checkpoint(ctx);
    return { message: await this.#briefing(ctx) };
  }

  /** A project's first checkpoint can take seconds. Until a run has begun, Pi would lose a message typed meanwhile. */
  async beforeTurn(ctx: ExtensionContext): Promise<void> {
    if (this.#owesCheckpoint) await this.workspace.checkpoint(ctx);
    this.#owesCheckpoint = false;
    // Not awaited, and if it fails, the first call that needs it tries again.
    this.checks.baseline(ctx).catch((error) => this.flow.host.recover(error));
  }

  /**
   * Pi takes only one extension's summary, so the state is not put into that. Within a run, the next request leaves
   * before a message can be stored, and gets a copy of the brief that its turn's end stores.
   */
  afterCompaction(): void {
    this.#stopBridging ??= this.flow.host.pi.on("context", async ({ messages }, ctx) => {
      if (this.flow.phase && !isBriefed(this, ctx)) {
        // If this fails, the turn's end tries again and tells the user.
        const brief = await this.#briefing(ctx).catch((error) => this.flow.host.recover(error));
        return brief ? { messages: [...messages, { role: "custom", ...brief, timestamp: Date.now() }] } : undefined;
      }
      this.#stopBridging?.();
      this.#stopBridging = undefined;
      return undefined;
    });
  }

  #briefing(ctx: ExtensionContext) {
    return (this.#stopBridging ? briefingAfterCompaction : briefing)(this, ctx);
  }

  /** Returns the reason to refuse the call, if there is one. */
  async beforeCall(event: Call, ctx: ExtensionContext): Promise<string | undefined> {
    const { flow } = this;
    if (flow.isMoving) return `Not run: it came after ${END_TOOL} in one message. Call it again if it is still needed.`;
    if (READERS.has(event.toolName) || event.toolName === END_TOOL) return undefined;
    if (flow.phase?.readOnly) return this.readOnly.verdict(event);
    await this.checks.baseline(ctx);
    return undefined;
  }

  async afterTurn(event: TurnEndEvent, ctx: ExtensionContext): Promise<BoundaryResult | undefined> {
    const { flow } = this;
    if (flow.isMoving) return { entries: [...event.entries, ...(await this.#move(event, ctx))] };
    if (!flow.phase || event.toolResults.length === 0) return undefined;
    // For tools that registered during the turn.
    flow.claimTools();
    if (isBriefed(this, ctx)) return undefined;
    return { entries: [...event.entries, { type: "custom_message", ...(await this.#briefing(ctx)) }] };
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
      const opening = flow.isMoving ? await this.#move(event, ctx) : [];
      return { entries: [...event.entries, note(reply), ...opening], continue: !flow.isPausing };
    }
    const { next, reply, notice } = flow.step({ stop: words });
    flow.news = notice ? [notice, "info"] : undefined;
    return next === "continue" ? { entries: [...event.entries, note(reply)], continue: true } : undefined;
  }

  settled(ctx: ExtensionContext, wasAborted: boolean): void {
    this.checks.abort();
    const { flow } = this;
    if (flow.isMoving) flow.present(ctx);
    if (flow.running && !flow.task?.awaitsApproval) flow.showFooter(ctx, "paused");
    const isReport = flow.task?.ending === "complete" && ctx.mode === "tui";
    if (flow.news && isReport) void printToStay(flow.host.pi, ctx, flow.news[0]);
    else if (flow.news) tell(ctx, ...flow.news);
    else if (wasAborted && flow.running && !flow.isPausing) tell(ctx, PAUSED);
    flow.news = undefined;
  }

  /** Ends the task on an error. It can be resumed. */
  fail(ctx: ExtensionContext): void {
    const { reply, notice } = this.flow.step("fail");
    this.flow.present(ctx);
    this.flow.note(reply);
    this.flow.news = [notice, "warning"];
  }

  async #move(event: TurnEndEvent | AgentBeforeSettleEvent, ctx: ExtensionContext): Promise<SessionBoundaryDraft[]> {
    try {
      return this.flow.phase ? await handOff(this, event, ctx) : [];
    } finally {
      if (this.flow.isMoving) this.flow.present(ctx);
    }
  }
}
