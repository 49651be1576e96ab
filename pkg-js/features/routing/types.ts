// What other extensions send to routing and hear from it, on `pi.events`.
import type { Selection, Source, ToolRegistration, ToolRow } from "../../engine.ts";

export type { ToolRegistration };

export interface RoutingContext {
  /** The prompt, or a task with its plan. */
  query: string;
  /** The task's phase, if there is one. */
  phase: string | undefined;
  /** What the built-in strategy would mount, the surest first. */
  candidates: (ToolRow & Selection)[];
  /** Every tool that could be chosen. */
  availableTools: ToolRow[];
}

export interface ToolSelection {
  toolName: string;
  /** From 0 to 1. Passed on in the decision's event. */
  confidence?: number;
}

export interface RoutingStrategy {
  name: string;
  /** Runs before the prompt is sent, so it cannot wait. Return nothing to leave the choice to the next strategy. */
  selectTool(context: RoutingContext): ToolSelection | null | undefined;
}

export interface RoutingDecision {
  /** The first of `tools`. Missing when the prompt needs none. */
  selectedTool: string | undefined;
  tools: string[];
  /** What this decision changed. */
  added: string[];
  dropped: string[];
  strategy: string;
  confidence: number | undefined;
  phase: string | undefined;
}

export interface ToolRouterEvents {
  "tool-router:tool-selected": { name: string; source: Source; reason: string };
  "tool-router:routing-decision": RoutingDecision;
  "tool-router:tool-complete": { toolName: string; success: boolean; durationMs: number; cost: number | undefined };
  "tool-router:register-strategy": RoutingStrategy;
  "tool-router:register-tool": ToolRegistration;
}
