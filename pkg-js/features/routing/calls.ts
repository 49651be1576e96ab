// What routing does around a call: the cost limit before it, a fallback and a record after it.
import type { Call } from "../../core/stages.ts";
import type { Parts } from "./parts.ts";

export function watchCalls({ host, mounting, journal, safely }: Parts): void {
  const { pi } = host;
  /** The calls that were counted. One that ends without having run was refused by someone else. */
  const admitted = new Map<string, { cost: number | undefined; hasRun: boolean }>();

  /** A script can call a `direct` tool only while it is on. */
  function mountForScript({ toolName, input }: Call): void {
    if (toolName !== "codemode" || !mounting.isOn) return;
    const words = new Set(JSON.stringify(input).match(/\w+/g));
    const active = new Set(pi.getActiveTools());
    const names = mounting.catalog.direct.filter((name) => !active.has(name) && words.has(name.replace(/\W/g, "_")));
    if (names.length === 0) return;
    mounting.refresh();
    journal.modelMounted(mounting.send({ load: { names } }).tools);
  }

  host.pipeline.add({
    name: "routing",
    verdict: (call, ctx) =>
      safely(ctx, () => {
        if (call.origin === "toolflow" || mounting.isIdle()) return undefined;
        mountForScript(call);
        if (!mounting.isIndexed) mounting.refresh();
        const { text: reason, cost } = mounting.send({ call: call.toolName });
        if (reason || call.toolName === "codemode") mounting.apply(false);
        else mounting.store();
        if (reason) return { reason };
        admitted.set(call.toolCallId, { cost, hasRun: false });
        return undefined;
      }),
    notes({ toolCallId, toolName, origin }, { isError }, ctx) {
      const counted = admitted.get(toolCallId);
      if (counted) counted.hasRun = true;
      // A script handles its own failures, and a call that the user stopped has not failed.
      if (!counted || !isError || origin === "script" || ctx.signal?.aborted) return undefined;
      return safely(ctx, () => {
        mounting.refresh();
        const fallback = mounting.send({ callFailed: toolName });
        if (!fallback.text) return undefined;
        mounting.apply(false);
        journal.fellBack(toolName, fallback.tools);
        return [{ model: fallback.text }];
      });
    },
  });

  pi.on("tool_execution_end", ({ toolCallId, toolName, isError, durationMs }, ctx) => {
    const counted = admitted.get(toolCallId);
    admitted.delete(toolCallId);
    mounting.called.add(toolName);
    safely(ctx, () => {
      if (counted?.hasRun === false) {
        mounting.send({ callRefused: toolName });
        mounting.store();
      }
      if (durationMs !== undefined && mounting.state.isEnabled)
        journal.called(toolName, !isError, durationMs, counted?.cost);
    });
  });
}
