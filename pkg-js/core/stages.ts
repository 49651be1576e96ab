// What a feature can do to a call, stage by stage. `pipeline.ts` runs the stages.
import type { ExtensionContext, ToolResultEvent, ToolResultEventResult } from "@earendil-works/pi-coding-agent";
import type { Analysis } from "../engine.ts";
import type { CallOutcome } from "./outcome.ts";

export interface Call {
  readonly toolName: string;
  readonly toolCallId: string;
  readonly parentToolCallId?: string | undefined;
  /** Pi runs the tool on this very object. */
  readonly input: Record<string, unknown>;
  /** A `script` is a codemode script or another tool. It needs all of the result, and the model sees none of it. */
  readonly origin: "model" | "script" | "toolflow";
  /** Stored with the result. A nested call shares that of the model's own call. */
  readonly outcome: CallOutcome;
  /** Made on first use, once for all stages. */
  analysis(): Analysis;
}

export interface Refusal {
  /** For the model. */
  reason: string;
  /** For the call's row. The default is the first line of the reason. */
  cause?: string;
  /** Lets the user overrule it, and gives the refusal that then stands. `subject` shows the call. */
  ask?(subject: string): Promise<Refusal | undefined>;
}

/** Something to say of a call that has run. */
export interface Note {
  model?: string;
  user?: string;
  /** The user will need it again, so it stays in the chat, after a resume too. */
  stays?: boolean;
  /** How many files were put back. */
  restored?: number;
}

type Stage<Arguments extends unknown[], Result> = (
  ...args: Arguments
) => Result | undefined | void | Promise<Result | undefined> | Promise<void>;

/** In the order in which they run. Within a stage, no feature may depend on coming before another. */
export interface Stages {
  /** How messages name the feature, such as "the guard". */
  readonly name: string;
  /** Puts real values into the input, so that the analysis is of what really runs. An error refuses the call. */
  unmask?: Stage<[call: Call, ctx: ExtensionContext], Refusal>;
  /** An error refuses the call. */
  verdict?: Stage<[call: Call, ctx: ExtensionContext], Refusal>;
  /** The call is allowed, and about to run. An error refuses it. */
  watch?: Stage<[call: Call, ctx: ExtensionContext], never>;
  /** Runs once for each call that got as far as `watch`, even if it has no result. While Pi quits, nobody may be asked. */
  compare?: Stage<[call: Call, ctx: ExtensionContext, mayAsk: boolean], Note[]>;
  /** Runs again on what `digest` has changed. */
  mask?: Stage<[call: Call, result: ToolResultEvent, ctx: ExtensionContext], ToolResultEventResult>;
  /** Shortens a result. Never for a script's call. */
  digest?: Stage<[call: Call, result: ToolResultEvent, ctx: ExtensionContext], ToolResultEventResult>;
  notes?: Stage<[call: Call, result: ToolResultEvent, ctx: ExtensionContext], Note[]>;
  /** Masks what ToolFlow itself tells the model: refusals and notes. */
  maskText?(text: string, ctx: ExtensionContext): string;
}
