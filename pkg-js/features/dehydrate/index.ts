import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Archive } from "../../core/archive.ts";
import { recordOf } from "../../core/digests.ts";
import type { Host } from "../../core/host.ts";
import { messageOf } from "../../pi/output.ts";
import { addCommands } from "./commands.ts";
import { digest } from "./digest.ts";
import { History } from "./history.ts";

/** Pruning lists the whole folder, so it waits for a pause and serves a burst of digests at once. */
const PRUNE_DELAY_MS = 1000;

export function register(host: Host): void {
  const { pi } = host;
  let session: ExtensionContext | undefined;
  let history: History | undefined;
  let pendingPrune: NodeJS.Timeout | undefined;
  const historyOf = (ctx: ExtensionContext) => (history ??= new History(ctx));
  const archiveOf = (ctx: ExtensionContext) => new Archive(ctx.cwd, ctx.sessionManager.getSessionId());

  async function prune(ctx: ExtensionContext): Promise<void> {
    clearTimeout(pendingPrune);
    pendingPrune = undefined;
    try {
      const archive = archiveOf(ctx);
      const logs = await archive.list();
      if (logs.length > 0) await archive.remove(host.engine.expiredLogs(logs));
    } catch (error) {
      host.recover(error);
      host.warnOnce(ctx, "archive", `old logs could not be deleted (${messageOf(error)}).`);
    }
  }

  const schedulePrune = (ctx: ExtensionContext) => {
    // A session that was disposed of without a shutdown has nobody left to tell, and using its context throws.
    pendingPrune ??= setTimeout(() => prune(ctx).catch(() => {}), PRUNE_DELAY_MS).unref();
  };
  const forgetHistory = (_event: unknown, ctx: ExtensionContext) => {
    [session, history] = [ctx, undefined];
  };

  pi.on("session_start", forgetHistory);
  pi.on("session_tree", forgetHistory);
  pi.on("session_start", (_event, ctx) => schedulePrune(ctx));
  pi.on("session_shutdown", (_event, ctx) => (pendingPrune ? prune(ctx) : undefined));

  pi.on("tool_result", async (event, ctx) => {
    // A script or tool that made the call needs all of its result, and the model never sees it.
    if (event.parentToolCallId) return undefined;
    // A failed check comes as a digest already.
    const record = recordOf(event.details);
    if (record) return void historyOf(ctx).add(record);
    try {
      const outcome = await digest(event, host.engine, archiveOf(ctx), historyOf(ctx));
      host.debug?.("result", {
        tool: event.toolName,
        failed: event.isError,
        sent: outcome?.archived ? "digest" : "whole",
      });
      if (outcome?.archived) schedulePrune(ctx);
      return outcome?.patch;
    } catch (error) {
      host.recover(error);
      host.warnOnce(
        ctx,
        "archive",
        `a log could not be digested (${messageOf(error)}). The model got Pi's own output.`,
      );
      return undefined;
    }
  });

  addCommands(host, { archiveOf, digests: () => (session ? historyOf(session).digests : []) });
}
