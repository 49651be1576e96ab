import type { BuildSystemPromptOptions, ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { disk } from "../../core/disk.ts";
import type { Host } from "../../core/host.ts";
import { showMasked } from "../../core/reports.ts";
import type { ReportRequest } from "../../engine.ts";
import { branchEvents } from "./events.ts";
import { Ledger } from "./ledger.ts";

export function register(host: Host): void {
  const { pi } = host;
  /** An extension can replace the prompt for a run, and the session does not record that. */
  let lastRun: BuildSystemPromptOptions | undefined;
  const forget = () => {
    lastRun = undefined;
  };
  pi.on("before_agent_start", ({ systemPromptOptions }) => {
    lastRun = systemPromptOptions;
  });
  pi.on("session_start", forget);
  pi.on("session_tree", forget);

  const show = (ctx: ExtensionCommandContext, request: ReportRequest) =>
    showMasked(host, ctx, host.engine.report(request, disk));

  function add(
    name: string,
    description: string,
    make: (ctx: ExtensionCommandContext) => Promise<ReportRequest>,
  ): void {
    host.addInspector(name, {
      description,
      async handler(typed, ctx) {
        if (typed.trim()) throw new Error("it takes no argument.");
        await show(ctx, await make(ctx));
      },
    });
  }

  add("show-sysprompt", "Show the system prompt and the declared tools, with their tokens", async (ctx) => ({
    prompt: (await import("./context.ts")).prefaceOf(pi, ctx, lastRun),
  }));
  add("show-context", "Show which files and tokens are in the model's context", async (ctx) => ({
    context: (await import("./context.ts")).contextFacts(host, ctx, lastRun),
  }));
  add("llm-stats", "Show each model call's input tokens and cache reads", async (ctx) => {
    const events = branchEvents(host, ctx);
    const at = events.find((event) => typeof event === "object" && "request" in event)?.request.at ?? 0;
    return { calls: { events, clock: new Date(1000 * at).toTimeString().slice(0, 8) } };
  });

  const ledger = new Ledger(host);
  host.commands.add({
    name: "stats",
    description: "Show what ToolFlow saved and cost",
    run: async (_argument, ctx) => show(ctx, { stats: ledger.facts(ctx) }),
  });
}
