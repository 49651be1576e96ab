import type { BuildSystemPromptOptions, ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { Host } from "../../core/host.ts";
import { showReport } from "../../core/reports.ts";
import type { Report } from "../../engine.ts";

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

  function add(name: string, description: string, make: (ctx: ExtensionCommandContext) => Promise<Report>): void {
    host.addInspector(name, {
      description,
      async handler(typed, ctx) {
        if (typed.trim()) throw new Error("it takes no argument.");
        await showReport(pi, ctx, await make(ctx));
      },
    });
  }

  add("show-sysprompt", "Show the system prompt and the declared tools, with their tokens", async (ctx) => {
    const { prefaceOf } = await import("./context.ts");
    const { messages } = ctx.sessionManager.buildSessionProjection();
    return host.engine.promptReport(prefaceOf(messages, pi, ctx, lastRun));
  });
  add("show-context", "Show which files and tokens are in the model's context", async (ctx) =>
    (await import("./context.ts")).contextReport(host, ctx, lastRun),
  );
  add("llm-stats", "Show each model call's input tokens and cache reads", async (ctx) =>
    (await import("./calls.ts")).callsReport(host, ctx),
  );
}
