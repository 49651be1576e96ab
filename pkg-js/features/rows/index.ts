// Compact tool rows. Pi asks for a row's renderers at once, so they only keep what they are given; the code that
// draws is loaded when the session has a call to show.
import type { ExtensionContext, ToolRenderers } from "@earendil-works/pi-coding-agent";
import type { Component } from "@earendil-works/pi-tui";
import type { Host } from "../../core/host.ts";
import { outcomeIn } from "../../core/outcome.ts";
import type { OutputMode } from "../../engine.ts";
import type { Board } from "./board.ts";
import type { Call } from "./call.ts";
import { outputModeOf } from "./ownership.ts";

const NO_LINES: string[] = [];
const NOTHING: Component = { render: () => NO_LINES, invalidate() {} };

export function register(host: Host): void {
  const { pi } = host;
  const calls = new Map<string, Call>();
  let board: Board | undefined;

  function renderers(tool: string, mode: OutputMode, others: ToolRenderers | undefined): ToolRenderers {
    return {
      renderShell: "self",
      renderCall(args, theme, context) {
        // Only the HTML export begins with a call that has started. It falls back to its own form after an error.
        if (!context.state.compact && context.executionStarted) {
          if (!others?.renderCall) throw new Error("not for export");
          return others.renderCall(args, theme, context);
        }
        const isNew = !context.state.compact;
        context.state.compact ??= { tool, mode };
        const call: Call = Object.assign(context.state.compact, { theme, context });
        if (isNew) calls.set(context.toolCallId, call);
        board?.changed(call, isNew);
        return context.lastComponent ?? { render: (width) => board?.draw(call, width) ?? NO_LINES, invalidate() {} };
      },
      renderResult(result, options, theme, context) {
        if (!context.state.compact) {
          if (!others?.renderResult) throw new Error("not for export");
          return others.renderResult(result, options, theme, context);
        }
        const call: Call = context.state.compact;
        call.result = result;
        call.outcome = outcomeIn(result.details) ?? call.outcome ?? host.pipeline.outcomeOf(context.toolCallId);
        return NOTHING;
      },
    };
  }

  pi.registerToolRenderer((tool, next) => {
    const others = next();
    const mode = outputModeOf(tool, others, host.display.options);
    return mode ? renderers(tool, mode, others) : others;
  });

  const isOn = (ctx: ExtensionContext) => ctx.mode === "tui" && host.display.options.enabled;
  async function load(ctx: ExtensionContext): Promise<void> {
    if (board || !isOn(ctx)) return;
    const { Board } = await import("./board.ts");
    board ??= new Board(host, calls, ctx);
  }
  const loadForCalls = (ctx: ExtensionContext) =>
    ctx.sessionManager.getEntries().some((entry) => entry.type === "message") ? load(ctx) : undefined;

  pi.on("session_start", async ({ reason }, ctx) => {
    const { options, inherited } = host.display;
    if (inherited?.problems.length) {
      host.warnOnce(ctx, "display", [`ignored in ${inherited.path}:`, ...inherited.problems].join("\n  "));
    }
    if (!isOn(ctx)) return;
    await loadForCalls(ctx);
    // At start-up, `--verbose` may have expanded them.
    if (options.toolsExpandedByDefault || reason === "reload") ctx.ui.setToolsExpanded(options.toolsExpandedByDefault);
    ctx.ui.setHiddenThinkingLabel(options.hiddenThinkingLabel);
  });
  pi.on("agent_start", (_event, ctx) => load(ctx));
}
