// Tells other extensions and the analytics what routing and the tools did.

import type { Host } from "../../core/host.ts";
import type { Records } from "../../core/store/analytics.ts";
import type { Decision, ToolRecord } from "../../engine.ts";
import type { Mounting } from "./mounting.ts";
import type { ToolRouterEvents } from "./types.ts";

export class Journal {
  readonly #host: Host;
  readonly #mounting: Mounting;
  readonly #records: Records;
  #hasMissed = false;

  constructor(host: Host, mounting: Mounting, records: Records) {
    this.#host = host;
    this.#mounting = mounting;
    this.#records = records;
  }

  decided({ tools, added, dropped, strategy }: Decision, confidence: number | undefined): void {
    const names = tools.map(({ name }) => name);
    const phase = this.#host.phase.current?.name;
    this.#hasMissed = false;
    this.#record({ kind: "decision", tools: names, strategy });
    for (const { name, source, reason } of tools) this.#emit("tool-router:tool-selected", { name, source, reason });
    this.#emit("tool-router:routing-decision", {
      selectedTool: names[0],
      tools: names,
      added,
      dropped,
      strategy,
      confidence,
      phase,
    });
  }

  modelMounted(tools: string[]): void {
    if (tools.length === 0) return;
    this.#record({ kind: this.#hasMissed ? "mount" : "miss", tools });
    this.#hasMissed = true;
    for (const name of tools)
      this.#emit("tool-router:tool-selected", { name, source: "model", reason: "the model asked for it" });
  }

  fellBack(failed: string, tools: string[]): void {
    this.#record({ kind: "fallback", tools });
    for (const name of tools)
      this.#emit("tool-router:tool-selected", { name, source: "fallback", reason: `fallback for ${failed}` });
  }

  called(toolName: string, success: boolean, durationMs: number, cost: number | undefined): void {
    this.#record({ kind: "call", tools: [toolName], ok: success, ms: Math.round(durationMs * 10) / 10, cost });
    this.#emit("tool-router:tool-complete", { toolName, success, durationMs, cost });
  }

  #record(record: Omit<ToolRecord, "v" | "at">): void {
    const { keepsRecords, retentionDays } = this.#mounting.state;
    if (keepsRecords) this.#records.add({ v: 1, at: Date.now(), ...record }, retentionDays);
  }

  #emit<Name extends keyof ToolRouterEvents>(name: Name, data: ToolRouterEvents[Name]): void {
    this.#host.pi.events.emit(name, data);
  }
}
