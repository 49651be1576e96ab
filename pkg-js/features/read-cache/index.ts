import type { Host } from "../../core/host.ts";
import { withSoundPointers } from "../../core/reads.ts";
import { messageOf } from "../../pi/output.ts";
import { pointerFor } from "./repeat.ts";

export function register(host: Host): void {
  const { pi } = host;

  pi.on("tool_result", (event, ctx) => {
    // A script or tool that made the call needs the text itself.
    if (event.toolName !== "read" || event.isError || event.parentToolCallId) return undefined;
    try {
      const pointer = pointerFor(event, ctx, host);
      host.debug?.("read cache", { sent: pointer ? "pointer" : "text" });
      return pointer;
    } catch (error) {
      host.recover(error);
      host.warnOnce(ctx, "read cache", `the read cache failed (${messageOf(error)}). The model got the text.`);
      return undefined;
    }
  });

  // The last look at a request, after compaction and after other extensions have pruned it.
  pi.on("context_with_system", ({ messages }, ctx) => ({ messages: withSoundPointers(messages, ctx) }));
}
