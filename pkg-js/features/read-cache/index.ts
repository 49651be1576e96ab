import type { Host } from "../../core/host.ts";
import { withSoundPointers } from "../../core/reads.ts";
import { pointerFor } from "./repeat.ts";

export function register(host: Host): void {
  const { pi } = host;

  host.pipeline.add({
    name: "the read cache",
    digest({ toolName }, result, ctx) {
      if (toolName !== "read" || result.isError) return undefined;
      const pointer = pointerFor(result, ctx, host);
      host.debug?.("read cache", { sent: pointer ? "pointer" : "text" });
      return pointer;
    },
  });

  // The last look at a request, after compaction and after other extensions have pruned it.
  pi.on("context_with_system", ({ messages }, ctx) => ({ messages: withSoundPointers(messages, ctx) }));
}
