// What routing does around a call: the cost limit before it, a fallback and a record after it.
import type { Call } from "../../core/stages.ts";
import type { Parts } from "./index.ts";

export function watchCalls({ host, mounting, journal, safely }: Parts): void {
  const { pi } = host;
  /** Calls that were counted and have no result yet. One that ends without a result was refused by someone else. */
  const admitted = new Set<string>();

  /** A script can call a `direct` tool only while it is on. */
  function mountForScript({ toolName, input }: Call): void {
    if (toolName !== "codemode" || !mounting.isOn) return;
    const words = new Set(JSON.stringify(input).match(/\w+/g));
    const active = new Set(pi.getActiveTools());
    const names = mounting.catalog
      .names("direct")
      .filter((name) => !active.has(name) && words.has(name.replace(/\W/g, "_")));
    if (names.length > 0) journal.modelMounted(mounting.current().load({ names }).mounted);
  }

  host.pipeline.add({
    name: "routing",
    verdict: (call, ctx) =>
      safely(ctx, () => {
        if (call.origin === "toolflow" || mounting.isIdle()) return undefined;
        mountForScript(call);
        const reason = mounting.indexed().admit(call.toolName);
        if (reason || call.toolName === "codemode") mounting.apply(false);
        else mounting.store();
        if (reason) return { reason };
        admitted.add(call.toolCallId);
        return undefined;
      }),
    notes({ toolCallId, toolName, origin }, { isError }, ctx) {
      const isOurs = admitted.delete(toolCallId);
      // A script handles its own failures, and a call that the user stopped has not failed.
      if (!isOurs || !isError || origin === "script" || ctx.signal?.aborted) return undefined;
      return safely(ctx, () => {
        const fallback = mounting.current().fallBack(toolName);
        if (!fallback) return undefined;
        mounting.apply(false);
        journal.fellBack(toolName, fallback.mounted);
        return [{ model: fallback.text }];
      });
    },
  });

  pi.on("tool_execution_end", ({ toolCallId, toolName, isError, durationMs }, ctx) => {
    safely(ctx, () => {
      const { router } = mounting;
      if (admitted.delete(toolCallId)) {
        router.refund(toolName);
        mounting.store();
      }
      if (durationMs !== undefined && router.isEnabled) journal.called(toolName, !isError, durationMs);
    });
  });
}
