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

  host.pipeline.add({
    name: "the digester",
    async digest(_call, result, ctx) {
      // A failed check comes as a digest already.
      const record = recordOf(result.details);
      if (record) return void historyOf(ctx).add(record);
      const outcome = await digest(result, host.engine, archiveOf(ctx), historyOf(ctx));
      host.debug?.("result", {
        tool: result.toolName,
        failed: result.isError,
        sent: outcome?.archived ? "digest" : "whole",
      });
      if (outcome?.archived) schedulePrune(ctx);
      return outcome?.patch;
    },
  });

  addCommands(host, { archiveOf, digests: () => (session ? historyOf(session).digests : []) });
}
