import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { recordOf } from "../../core/digests.ts";
import type { Host } from "../../core/host.ts";
import { addCommands } from "./commands.ts";
import { digest } from "./digest.ts";
import { History } from "./history.ts";

export function register(host: Host): void {
  const { pi } = host;
  let session: ExtensionContext | undefined;
  let history: History | undefined;
  const historyOf = (ctx: ExtensionContext) => (history ??= new History(ctx));
  const forgetHistory = (_event: unknown, ctx: ExtensionContext) => {
    [session, history] = [ctx, undefined];
  };

  pi.on("session_start", forgetHistory);
  pi.on("session_tree", forgetHistory);

  host.pipeline.add({
    name: "the digester",
    async digest(_call, result, ctx) {
      // A failed check comes as a digest already.
      if (recordOf(result.details)) return undefined;
      const outcome = await digest(result, host.engine, host.store.archive(ctx), historyOf(ctx));
      host.debug?.("result", {
        tool: result.toolName,
        failed: result.isError,
        sent: outcome?.archived ? "digest" : "whole",
      });
      return outcome?.patch;
    },
  });

  addCommands(host, () => (session ? historyOf(session).digests : []));
}
