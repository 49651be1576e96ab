// A Pi extension with a custom routing strategy: for a question, put the best tool that only reads first.
// In your own extension, import the type from "toolflow".
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { RoutingStrategy } from "../../pkg-js/index.ts";

export default function readOnlyFirst(pi: ExtensionAPI): void {
  const strategy: RoutingStrategy = {
    name: "read-only-first",
    selectTool({ query, candidates }) {
      if (!query.trim().endsWith("?")) return undefined;
      const readers = pi.getAllTools().filter(({ annotations }) => annotations?.readOnlyHint);
      const best = candidates.find(({ name }) => readers.some((reader) => reader.name === name));
      return best && { toolName: best.name, confidence: 0.9 };
    },
  };
  // At the session's start every extension has loaded, in whatever order.
  pi.on("session_start", () => pi.events.emit("tool-router:register-strategy", strategy));
}
