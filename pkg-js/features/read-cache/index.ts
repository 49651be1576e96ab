import type { Host } from "../../host/host.ts";
import { messageOf } from "../../host/output.ts";

export function register(host: Host): void {
  const { pi } = host;
  let code: typeof import("./repeat.ts") | undefined;
  const load = async () => (code ??= await import("./repeat.ts"));

  pi.on("tool_result", async (event, ctx) => {
    // A script or tool that made the call needs the text itself.
    if (event.toolName !== "read" || event.isError || event.parentToolCallId) return undefined;
    try {
      return (await load()).pointerFor(event, ctx, host);
    } catch (error) {
      host.recover(error);
      host.warnOnce(ctx, "read cache", `the read cache failed (${messageOf(error)}). The model got the text.`);
      return undefined;
    }
  });

  // The last look at a request, after compaction and after other extensions have pruned it.
  pi.on("context_with_system", async ({ messages }, ctx) => {
    const hasPointer = messages.some(
      (it) => it.role === "toolResult" && (it.details as { toolflowPointer?: unknown } | undefined)?.toolflowPointer,
    );
    return hasPointer ? { messages: (await load()).withSoundPointers(messages, ctx) } : undefined;
  });
}
