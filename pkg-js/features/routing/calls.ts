// What routing does around a call: the cost limit before it, a fallback and a record after it.
import type { ToolCallEvent } from "@earendil-works/pi-coding-agent";
import type { Parts } from "./index.ts";

export function watchCalls({ host, mounting, journal, safely }: Parts): void {
  const { pi } = host;
  /** Calls that were counted and have no result yet. One that ends without a result was refused by someone else. */
  const admitted = new Set<string>();

  /** A script can call a `direct` tool only while it is on. */
  function mountForScript({ toolName, input }: ToolCallEvent): void {
    if (toolName !== "codemode" || !mounting.isOn) return;
    const words = new Set(JSON.stringify(input).match(/\w+/g));
    const active = new Set(pi.getActiveTools());
    const names = mounting.catalog
      .names("direct")
      .filter((name) => !active.has(name) && words.has(name.replace(/\W/g, "_")));
    if (names.length > 0) journal.modelMounted(mounting.current().load({ names }).mounted);
  }

  pi.on("tool_call", (event, ctx) =>
    safely(ctx, () => {
      if (mounting.isIdle()) return undefined;
      mountForScript(event);
      const reason = mounting.indexed().admit(event.toolName);
      if (reason || event.toolName === "codemode") mounting.apply(false);
      else mounting.store();
      if (reason) return host.refuse(reason);
      admitted.add(event.toolCallId);
      return undefined;
    }),
  );

  pi.on("tool_result", (event, ctx) => {
    const isOurs = admitted.delete(event.toolCallId);
    // A script handles its own failures, and a call that the user stopped has not failed.
    if (!isOurs || !event.isError || event.parentToolCallId || ctx.signal?.aborted) return undefined;
    return safely(ctx, () => {
      const fallback = mounting.current().fallBack(event.toolName);
      if (!fallback) return undefined;
      mounting.apply(false);
      journal.fellBack(event.toolName, fallback.mounted);
      return host.withNote(event, fallback.text);
    });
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
