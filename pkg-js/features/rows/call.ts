import type { AgentToolResult, Theme, ToolRenderers } from "@earendil-works/pi-coding-agent";
import type { CallOutcome } from "../../core/outcome.ts";
import type { OutputMode } from "../../engine.ts";

type Context = Parameters<NonNullable<ToolRenderers["renderCall"]>>[2];

/** One call, as Pi last told of it. */
export interface Call {
  tool: string;
  mode: OutputMode;
  theme: Theme;
  context: Context;
  /** By `performance.now()`. */
  startedAt?: number;
  outcome?: CallOutcome | undefined;
  result?: AgentToolResult<unknown>;
}
