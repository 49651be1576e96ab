// The one way that every call takes: unmask, analyse, verdict, watch, run, compare, mask, digest, notes.
import { randomUUID } from "node:crypto";
import type {
  ExtensionContext,
  ToolCallEvent,
  ToolResultEvent,
  ToolResultEventResult,
} from "@earendil-works/pi-coding-agent";
import type { Analysis } from "../engine.ts";
import { type Message, textOf } from "../pi/messages.ts";
import { messageOf, warn } from "../pi/output.ts";
import { type CallOutcome, withDetails } from "./outcome.ts";
import type { Policy } from "./policy.ts";
import { warnToStay } from "./reports.ts";
import type { Runtime } from "./runtime.ts";
import type { Call, Note, Refusal, Stages } from "./stages.ts";

type Request = Pick<Call, "toolName" | "toolCallId" | "parentToolCallId" | "input">;
type Ran = Pick<ToolResultEvent, "content" | "details" | "structuredContent" | "isError">;
type ResultMessage = Extract<Message, { role: "toolResult" }>;

export class Pipeline {
  readonly #runtime: Runtime;
  readonly #policy: Policy;
  readonly #features: Stages[] = [];
  /** This turn's calls, by id. */
  readonly #calls = new Map<string, Call>();
  /** Those that have yet to be compared. */
  readonly #running = new Set<Call>();
  /** This turn's refusals of tools that are not mounted, by their text: Pi gives no call's id with those. */
  readonly #refusedUnmounted = new Map<string, Refusal>();
  /** What the model has yet to be told. It never sees a nested call's result, so those notes wait for the outer one. */
  readonly #untold: string[] = [];

  constructor(runtime: Runtime, policy: Policy) {
    this.#runtime = runtime;
    this.#policy = policy;
    const { pi } = runtime;
    pi.on("tool_call", async (event: ToolCallEvent, ctx) => {
      const reason = await this.#before(this.#open(event as Request, ctx), ctx);
      return reason === undefined ? undefined : { block: true, reason };
    });
    pi.on("tool_result", (event, ctx) =>
      this.#after(this.#calls.get(event.toolCallId) ?? this.#open(event, ctx), event, ctx),
    );
    // A call that another extension refuses, or that is aborted before it starts, has no `tool_result`.
    pi.on("tool_execution_end", ({ toolCallId }, ctx) => this.#compare(this.#calls.get(toolCallId), ctx));
    pi.on("message_end", ({ message }) => (message.role === "toolResult" ? this.#store(message) : undefined));
    pi.on("turn_end", (_event, ctx) => this.#close(ctx, true));
    pi.on("session_shutdown", (_event, ctx) => this.#close(ctx, false));
  }

  add(stages: Stages): void {
    this.#features.push(stages);
  }

  /** Takes a call of ToolFlow's own the same way. `execute` gets the input with its real values. */
  async run(
    { toolName, input }: Pick<Call, "toolName" | "input">,
    ctx: ExtensionContext,
    execute: (input: Call["input"]) => Promise<Ran>,
  ): Promise<Ran & { outcome: CallOutcome }> {
    const request = { toolName, input, toolCallId: randomUUID() };
    const call = this.#callOf(request, "toolflow", ctx);
    const { outcome } = call;
    try {
      const reason = await this.#before(call, ctx);
      if (reason !== undefined) return { content: [textBlock(reason)], details: undefined, isError: true, outcome };
      const result = { type: "tool_result", ...request, ...(await execute(input)) } as ToolResultEvent;
      return { ...result, ...(await this.#after(call, result, ctx)), outcome };
    } finally {
      await this.#compare(call, ctx);
    }
  }

  /** For text of ToolFlow's own that quotes files or output, and is no tool's result. */
  maskText(text: string, ctx: ExtensionContext): string {
    const mask = (text: string, { name, maskText }: Stages) =>
      this.#runtime.attempt(ctx, `${name} could not mask a note`, () => maskText?.(text, ctx)) ?? text;
    return this.#features.reduce(mask, text);
  }

  /** Returns the text for a tool's `directCallError`. */
  refuseUnmounted(refusal: Refusal): string {
    this.#refusedUnmounted.set(refusal.reason, refusal);
    return refusal.reason;
  }

  /** For a row, which is drawn before the outcome is stored. */
  outcomeOf(toolCallId: string): CallOutcome | undefined {
    return this.#calls.get(toolCallId)?.outcome;
  }

  #open(request: Request, ctx: ExtensionContext): Call {
    const call = this.#callOf(request, request.parentToolCallId ? "script" : "model", ctx);
    this.#calls.set(call.toolCallId, call);
    return call;
  }

  #callOf(
    { toolName, toolCallId, parentToolCallId, input }: Request,
    origin: Call["origin"],
    ctx: ExtensionContext,
  ): Call {
    const outcome = this.outcomeOf(parentToolCallId ?? "") ?? { version: 1 };
    let analysis: Analysis | undefined;
    const analyse = () => {
      analysis ??= this.#policy.analyse({ toolName, input }, ctx);
      if (analysis.destructive) outcome.destructive = analysis.destructive;
      return analysis;
    };
    return { toolName, toolCallId, parentToolCallId, input, origin, outcome, analysis: analyse };
  }

  /** Returns the reason to refuse the call, if there is one. */
  async #before(call: Call, ctx: ExtensionContext): Promise<string | undefined> {
    const refusal = (await this.#clear("unmask", call, ctx)) ?? (await this.#clear("verdict", call, ctx));
    if (!refusal) this.#running.add(call);
    const final = refusal ?? (await this.#clear("watch", call, ctx));
    if (!final) return undefined;
    const reason = this.maskText(final.reason, ctx);
    this.#countRefusal(call, { reason, cause: final.cause && this.maskText(final.cause, ctx) });
    return reason;
  }

  async #after(call: Call, event: ToolResultEvent, ctx: ExtensionContext): Promise<ToolResultEventResult | undefined> {
    await this.#compare(call, ctx);
    let result = event;
    const patch = (change: ToolResultEventResult) => {
      result = { ...result, ...change } as ToolResultEvent;
    };
    const mask = () => this.#each(ctx, "mask this result", ({ mask }) => mask?.(call, result, ctx), patch);
    await mask();
    if (call.origin !== "script") {
      const masked = result;
      await this.#each(ctx, "shorten this result", ({ digest }) => digest?.(call, result, ctx), patch);
      // A digest quotes the whole log, of which the result held only a part.
      if (result !== masked) await mask();
    }
    const tell = (notes: Note[]) => this.#tell(call, notes, ctx);
    await this.#each(ctx, "add its note", ({ notes }) => notes?.(call, result, ctx), tell);
    if (call.origin !== "script" && this.#untold.length > 0) patch({ content: this.#withNotes(result, call.outcome) });
    const { content, details, structuredContent, isError } = result;
    return result === event ? undefined : { content, details, structuredContent, isError };
  }

  /** What cannot be checked does not run, unless ToolFlow as a whole is out of action. */
  async #clear(stage: "unmask" | "verdict" | "watch", call: Call, ctx: ExtensionContext): Promise<Refusal | undefined> {
    const runtime = this.#runtime;
    const steps = this.#features.map((feature) => ({ feature, run: feature[stage] }));
    for (const { feature, run } of steps) {
      if (!run || runtime.standsAside) continue;
      try {
        const refusal = await run.call(feature, call, ctx);
        // Questions come last: nobody is asked about a call that another feature refuses outright.
        if (refusal?.ask) steps.push({ feature, run: () => refusal.ask?.(this.maskText(subjectOf(call), ctx)) });
        else if (refusal) return refusal;
      } catch (error) {
        runtime.recover(error);
        const cause = `${feature.name} could not check this call (${messageOf(error)})`;
        runtime.warnOnce(ctx, feature.name, `${cause}, so it was refused.`);
        if (!runtime.standsAside) return { cause, reason: `ToolFlow: ${cause}, so nothing ran. Try a simpler form.` };
      }
    }
    return undefined;
  }

  async #compare(call: Call | undefined, ctx: ExtensionContext, mayAsk = true): Promise<void> {
    if (!call || !this.#running.delete(call)) return;
    const tell = (notes: Note[]) => this.#tell(call, notes, ctx);
    await this.#each(ctx, "check what this call changed", ({ compare }) => compare?.(call, ctx, mayAsk), tell);
  }

  /** Once a call has run, a feature that fails is passed over. */
  async #each<Value>(
    ctx: ExtensionContext,
    job: string,
    stage: (feature: Stages) => Value | void | Promise<Value | undefined> | Promise<void>,
    take: (value: Value) => void,
  ): Promise<void> {
    for (const feature of this.#runtime.standsAside ? [] : this.#features) {
      const value = await this.#runtime.attempt(ctx, `${feature.name} could not ${job}`, () => stage(feature));
      if (value) take(value as Value);
    }
  }

  #tell({ outcome }: Call, notes: Note[], ctx: ExtensionContext): void {
    const forUser = notes.flatMap(({ user, stays }) => (user && !stays ? user : []));
    if (forUser.length > 0) warn(ctx, forUser.join("\n"));
    for (const { user, stays } of notes) if (user && stays) warnToStay(this.#runtime.pi, ctx, user);
    for (const { model, restored } of notes) {
      if (model) this.#untold.push(this.maskText(model, ctx));
      if (restored) outcome.restored = (outcome.restored ?? 0) + restored;
    }
  }

  #withNotes({ content }: Pick<Ran, "content">, outcome: CallOutcome): Ran["content"] {
    const text = this.#untold.splice(0).join("\n");
    this.#countTokens(outcome, text);
    return [...content, textBlock(text)];
  }

  #countRefusal({ outcome, origin }: Pick<Call, "outcome" | "origin">, { reason, cause }: Refusal): void {
    outcome.refusals = (outcome.refusals ?? 0) + 1;
    if (origin === "script") return;
    outcome.refusal = cause ?? reason.split("\n", 1).join();
    this.#countTokens(outcome, reason);
  }

  #countTokens(outcome: CallOutcome, text: string): void {
    // Not worth loading the module for, just after it has trapped.
    if (this.#runtime.hasEngine) outcome.addedTokens = (outcome.addedTokens ?? 0) + this.#runtime.engine.tokens(text);
  }

  /** Every result passes here on its way into the session, that of a refused call too. */
  #store(message: ResultMessage): { message: ResultMessage } | undefined {
    const outcome = this.outcomeOf(message.toolCallId) ?? { version: 1 };
    const refusal = message.isError && this.#refusedUnmounted.get(textOf(message.content));
    if (refusal) this.#countRefusal({ outcome, origin: "model" }, refusal);
    const content = this.#untold.length > 0 ? this.#withNotes(message, outcome) : message.content;
    if (Object.keys(outcome).length === 1 && content === message.content) return undefined;
    const details = withDetails(message.details, { toolflowOutcome: outcome });
    return { message: { ...message, content, details } as ResultMessage };
  }

  async #close(ctx: ExtensionContext, mayAsk: boolean): Promise<void> {
    // A check of ToolFlow's own may outlast a turn, but not the session.
    const unfinished = [...this.#running].filter(({ origin }) => origin !== "toolflow" || !mayAsk);
    for (const call of unfinished) await this.#compare(call, ctx, mayAsk);
    this.#calls.clear();
    this.#refusedUnmounted.clear();
  }
}

function subjectOf({ toolName, input }: Call): string {
  return typeof input.command === "string" ? input.command : `${toolName} ${JSON.stringify(input.path ?? input)}`;
}

function textBlock(text: string) {
  return { type: "text" as const, text };
}
