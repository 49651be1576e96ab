// The model calls of the branch, each with what led to it.
import type { ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import type { Host } from "../../core/host.ts";
import { BRIEF } from "../../core/names.ts";
import type { ModelCall, Report, Upset, Usage } from "../../engine.ts";
import { shortName } from "../../ui/lines.ts";

const UPSETS: Partial<Record<SessionEntry["type"], Upset>> = {
  compaction: "compaction",
  context_edit: "edit",
  branch_summary: "branch",
  thinking_level_change: "thinking",
};

export function callsReport({ engine }: Host, ctx: ExtensionContext): Report {
  const calls: ModelCall[] = [];
  const [starters, upsets] = [new Set<string>(), new Set<Upset>()];
  const aside = (entry: SessionEntry, starter: string, usage: Usage, model = "") =>
    calls.push({ at: Date.parse(entry.timestamp) / 1000, model, starter, usage, isAside: !model, upsets: [] });

  for (const entry of ctx.sessionManager.getBranch()) {
    const upset = UPSETS[entry.type];
    if (upset) upsets.add(upset);
    if (entry.type === "compaction" && entry.usage) aside(entry, "compaction", entry.usage);
    if (entry.type === "branch_summary" && entry.usage) aside(entry, "branch summary", entry.usage);
    if (entry.type === "usage") {
      const sharesCache = entry.kind === "cache_warm";
      aside(entry, entry.kind.replaceAll("_", " "), entry.usage, sharesCache ? `${entry.provider}/${entry.model}` : "");
    }
    if (entry.type === "custom_message") {
      starters.add(entry.customType.startsWith("toolflow-") ? "ToolFlow" : entry.customType);
      if (entry.customType === BRIEF && upsets.delete("edit")) upsets.add("handOff");
    }
    if (entry.type !== "message") continue;
    const { message } = entry;
    if (message.role === "user") starters.add("user");
    if (message.role === "toolResult") starters.add(shortName(message.toolName));
    if (message.role === "system" && (message.toolsAdded || message.toolsRemoved)) upsets.add("tools");
    if (message.role === "system" && (message.sections || message.content.length > 0)) upsets.add("prompt");
    if (message.role !== "assistant") continue;
    const { stopReason } = message;
    calls.push({
      at: message.timestamp / 1000,
      model: `${message.provider}/${message.model}`,
      starter: starters.has("user") ? "user" : [...starters].join(", ") || "retry",
      usage: message.usage,
      isAside: false,
      failure: stopReason === "error" || stopReason === "aborted" ? stopReason : undefined,
      upsets: [...upsets],
    });
    starters.clear();
    upsets.clear();
  }
  return engine.callsReport(calls, new Date(1000 * (calls[0]?.at ?? 0)).toTimeString().slice(0, 8));
}
