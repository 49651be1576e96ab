// Strategies and tool traits that other extensions register. Their mistakes are reported and never stop a prompt.

import type { Host } from "../../core/host.ts";
import type { Request } from "../../engine.ts";
import { messageOf } from "../../pi/output.ts";
import type { Mounting } from "./mounting.ts";
import type { RoutingContext, RoutingStrategy, ToolRegistration, ToolSelection } from "./types.ts";

export class Plugins {
  readonly #mounting: Mounting;
  readonly #strategies = new Map<string, RoutingStrategy>();
  /** Registrations come while extensions load, when there is nobody to tell yet. */
  readonly problems: string[] = [];

  constructor({ pi }: Host, mounting: Mounting) {
    this.#mounting = mounting;
    pi.events.on("tool-router:register-strategy", (data) => {
      const strategy = data as Partial<RoutingStrategy> | undefined;
      if (typeof strategy?.name === "string" && typeof strategy.selectTool === "function") {
        this.#strategies.set(strategy.name, strategy as RoutingStrategy);
      } else {
        this.problems.push("tool-router:register-strategy needs a name and a selectTool function");
      }
    });
    pi.events.on("tool-router:register-tool", (data) => {
      const { name, capabilities = [], cost, priority } = (data ?? {}) as Partial<ToolRegistration>;
      const isNumber = (value: unknown) => value === undefined || Number.isFinite(value);
      const areWords = Array.isArray(capabilities) && capabilities.every((word) => typeof word === "string");
      if (typeof name === "string" && areWords && isNumber(priority) && isNumber(cost) && (cost ?? 0) >= 0) {
        mounting.register({ name, capabilities: [...capabilities], cost, priority });
      } else {
        const which = typeof name === "string" ? ` (${name})` : "";
        this.problems.push(
          `tool-router:register-tool${which} takes a name, capabilities as words, a cost of 0 or more and a numeric priority`,
        );
      }
    });
  }

  get names(): string[] {
    return [...this.#strategies.keys()];
  }

  /** With what the engine skips of the settings. */
  allProblems(): string[] {
    return [...this.problems, ...this.#mounting.report({ strategies: this.names }).problems];
  }

  /** Adds the choice of the first custom strategy that makes one. */
  consult(request: Request): { request: Request; confidence?: number | undefined } {
    const names = this.#strategies.size > 0 ? this.#mounting.report({ strategies: this.names }).strategies : [];
    for (const name of names) {
      const context = contextOf(this.#mounting, request);
      const available = new Set(context.availableTools.map((tool) => tool.name));
      try {
        const selection: ToolSelection | null | undefined = this.#strategies.get(name)?.selectTool(context);
        if (selection == null) continue;
        if (selection instanceof Promise) {
          selection.catch(() => {});
          throw new Error("selectTool must not be async");
        }
        if (!available.has(selection.toolName)) throw new Error(`${selection.toolName} is not an available tool`);
        return { request: { ...request, chosen: [name, selection.toolName] }, confidence: selection.confidence };
      } catch (error) {
        const start = `strategy ${name} failed: `;
        if (!this.problems.some((problem) => problem.startsWith(start))) this.problems.push(start + messageOf(error));
      }
    }
    return { request };
  }
}

function contextOf(mounting: Mounting, request: Request): RoutingContext {
  const availableTools = mounting.report({ listTools: true }).tools.filter(({ available }) => available);
  const byName = new Map(availableTools.map((tool) => [tool.name, tool]));
  const candidates = mounting.explain(request).tools.flatMap((selection) => {
    const tool = byName.get(selection.name);
    return tool ? { ...tool, ...selection } : [];
  });
  const query = [request.text, request.plan].filter(Boolean).join("\n");
  return { query, phase: request.phase, candidates, availableTools };
}
