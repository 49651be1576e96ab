// Translates a session's entries into the engine's events, for the ledger and the inspectors alike.
import type { AssistantMessage, ToolCall } from "@earendil-works/pi-ai";
import { DEFAULT_COMPACTION_SETTINGS, type ExtensionContext, type SessionEntry } from "@earendil-works/pi-coding-agent";
import { replacementOf } from "../../core/context/records.ts";
import { recordOf } from "../../core/digests.ts";
import { toEngine } from "../../core/disk.ts";
import type { Host } from "../../core/host.ts";
import { BRIEF, END_TOOL, INDEX_SECTION, LOADER, markIn } from "../../core/names.ts";
import { outcomeIn } from "../../core/outcome.ts";
import { isReader, pathOf, pointerOf } from "../../core/reads.ts";
import { ARCHIVE_FOLDER } from "../../core/store/archive.ts";
import type { EventNode, ModelRequest, RequestPurpose, SessionEvent, Usage } from "../../engine.ts";
import { compactionLimit } from "../../pi/history.ts";
import { callText, type Message, textOf } from "../../pi/messages.ts";
import { shortName } from "../../ui/lines.ts";

export function branchEvents(host: Host, ctx: ExtensionContext): SessionEvent[] {
  const reader = new EventReader(host, ctx);
  return ctx.sessionManager.getBranch().flatMap((entry) => reader.eventsOf(entry));
}

/** The events of every branch. `indexOf` turns the index of an entry into that of its first event. */
export function sessionEvents(host: Host, ctx: ExtensionContext) {
  const reader = new EventReader(host, ctx);
  const nodes: EventNode[] = [];
  const starts: number[] = [];
  const lastEvents = new Map<string | null, number | undefined>();
  for (const entry of ctx.sessionManager.getEntries()) {
    starts.push(nodes.length);
    let parent = lastEvents.get(entry.parentId);
    for (const event of reader.eventsOf(entry)) parent = nodes.push({ parent, event }) - 1;
    lastEvents.set(entry.id, parent);
  }
  return { nodes, indexOf: (entry: number) => starts[entry] ?? nodes.length };
}

/** A damaged entry must not stop the count. */
const count = (value: unknown) => (typeof value === "number" && value > 0 ? Math.round(value) : 0);

class EventReader {
  readonly #host: Host;
  readonly #ctx: ExtensionContext;
  readonly #models = new Map<string, Pick<ModelRequest, "prices" | "compaction">>();
  /** The latest answer's calls. */
  #calls = new Map<string, { call: ToolCall; purpose: RequestPurpose }>();
  /** The files whose text ToolFlow took out of the context, and which the model has not read since. */
  readonly #shedFiles = new Set<string>();
  /** Since the latest answer: who has spoken, the reads that got a pointer, and whether ToolFlow edited the context. */
  #since = { speakers: new Set<string>(), pointed: new Set<string>(), isEdited: false };

  constructor(host: Host, ctx: ExtensionContext) {
    this.#host = host;
    this.#ctx = ctx;
  }

  eventsOf(entry: SessionEntry): SessionEvent[] {
    const separate = (startedBy: string, usage?: Usage, more?: Partial<ModelRequest>): SessionEvent[] => {
      const at = Date.parse(entry.timestamp) / 1000;
      return usage ? [{ request: { at, model: "", startedBy, purpose: "separate", usage, ...more } }] : [];
    };
    switch (entry.type) {
      case "message":
        return this.#ofMessage(entry.message);
      case "compaction":
        this.#shedFiles.clear();
        return [...separate("compaction", entry.usage), "compaction"];
      case "branch_summary":
        return [...separate("branch summary", entry.usage), "branchSwitched"];
      case "usage": {
        const warming = { purpose: "cacheWarming", model: `${entry.provider}/${entry.model}` } as const;
        return separate(entry.kind.replaceAll("_", " "), entry.usage, entry.kind === "cache_warm" ? warming : {});
      }
      case "thinking_level_change":
        return ["thinkingLevelChanged"];
      case "context_edit":
        return this.#since.isEdited ? [] : ["contextEdited"];
      case "custom_message": {
        const isOwn = entry.customType.startsWith("toolflow-");
        this.#since.speakers.add(isOwn ? "ToolFlow" : entry.customType);
        // The first release told of a hand-off only in its brief, and net of that brief.
        const saved = entry.customType === BRIEF && count((entry.details as { saved?: unknown } | undefined)?.saved);
        if (saved && !this.#since.isEdited) return [{ handOff: saved }];
        return isOwn ? [{ added: this.#tokens(textOf(entry.content)) }] : [];
      }
      default:
        return this.#ofRecord(entry);
    }
  }

  #ofRecord(entry: SessionEntry): SessionEvent[] {
    const replacement = replacementOf(entry);
    if (replacement) {
      const [{ reason, trigger, files }, saved] = [replacement, count(replacement.saved)];
      this.#since.isEdited = true;
      for (const file of files) this.#shedFiles.add(file);
      if (reason === "shed") return [{ shed: { saved, wasFree: trigger === "cacheLost" } }];
      return [reason === "handOff" ? { handOff: saved } : { staleReasoning: saved }];
    }
    const { refused, restores, added, schemas } = markIn(entry) ?? {};
    const events = countedEvents(refused ? 1 : 0, restores, added);
    if (schemas) events.push({ schemas: { withheld: count(schemas[0]), declared: count(schemas[1]) } });
    return events;
  }

  #ofMessage(message: Message): SessionEvent[] {
    const events: SessionEvent[] = [];
    if (message.role === "assistant") events.push({ request: this.#requestOf(message) });
    if (message.role === "user") this.#since.speakers.add("user");
    if (message.role === "system") {
      const index = message.sections?.[INDEX_SECTION];
      if (index !== undefined) events.push({ toolIndex: this.#tokens(index ?? "") });
      if (message.toolsAdded || message.toolsRemoved) events.push("toolsChanged");
      if (message.sections || message.content.length > 0) events.push("promptChanged");
    }
    if (message.role !== "toolResult") return events;

    this.#since.speakers.add(shortName(message.toolName));
    const outcome = outcomeIn(message.details);
    const { call, purpose = "work" } = this.#calls.get(message.toolCallId) ?? {};
    const isExtra = call && purpose !== "work";
    // The whole of an extra call counts, its notes included.
    events.push(...countedEvents(outcome?.refusals, outcome?.restored, isExtra ? 0 : outcome?.addedTokens));
    const [pointer, digest] = [pointerOf(message), recordOf(message.details)?.digest];
    if (isExtra) {
      const tokens = this.#tokens(callText(call)) + this.#host.context.tokensOf(message);
      events.push(purpose === "ownTool" ? { added: tokens } : { readBack: tokens });
    } else if (pointer) {
      if (call) this.#since.pointed.add(callText(call));
      events.push({ cacheHit: count(pointer.saved) });
    } else if (digest) events.push({ digest: digest.saving });
    return events;
  }

  #requestOf({ content, usage, stopReason, provider, model, timestamp }: AssistantMessage): ModelRequest {
    const calls = content.filter((block) => block.type === "toolCall");
    this.#calls = new Map(calls.map((call) => [call.id, { call, purpose: this.#purposeOf(call) }]));
    const purposes = [...this.#calls.values()].map(({ purpose }) => purpose);
    const { speakers } = this.#since;
    this.#since = { speakers: new Set(), pointed: new Set(), isEdited: false };
    return {
      at: timestamp / 1000,
      model: `${provider}/${model}`,
      startedBy: speakers.has("user") ? "user" : [...speakers].join(", ") || "retry",
      purpose: purposes.includes("work") ? "work" : (purposes[0] ?? "work"),
      usage,
      failure: stopReason === "error" || stopReason === "aborted" ? stopReason : undefined,
      ...this.#termsOf(provider, model),
    };
  }

  #purposeOf(call: ToolCall): RequestPurpose {
    if (call.name === END_TOOL || call.name === LOADER) return "ownTool";
    const { path, paths, command, queries } = call.arguments;
    const named = JSON.stringify([path, paths, command, queries]).replaceAll("\\\\", "/");
    const { pointed } = this.#since;
    const followsPointer = pointed.size > 0 && pointed.has(callText(call));
    const files = this.#shedFiles.size > 0 && isReader(call.name) ? [path, paths].flat() : [];
    const shed = files.filter(
      (it) => typeof it === "string" && this.#shedFiles.delete(toEngine(pathOf(it, this.#ctx.cwd))),
    );
    return named.includes(ARCHIVE_FOLDER) || followsPointer || shed.length > 0 ? "readBack" : "work";
  }

  #termsOf(provider: string, id: string) {
    let terms = this.#models.get(`${provider}/${id}`);
    if (!terms) {
      const { pi } = this.#host;
      const model = this.#ctx.modelRegistry.find(provider, id);
      // With compaction off, Pi alone could not have gone past the window either.
      const limit = compactionLimit(pi, { model }) ?? model?.contextWindow;
      const kept = count(pi.getSettings().compaction?.keepRecentTokens ?? DEFAULT_COMPACTION_SETTINGS.keepRecentTokens);
      terms = { prices: model?.cost, compaction: limit ? { limit, kept } : undefined };
      this.#models.set(`${provider}/${id}`, terms);
    }
    return terms;
  }

  #tokens(text: string): number {
    return this.#host.engine.tokens(text);
  }
}

function countedEvents(refusals: unknown, restores: unknown, added: unknown): SessionEvent[] {
  const events: SessionEvent[] = [];
  if (refusals) events.push({ refusals: count(refusals) });
  if (restores) events.push({ restores: count(restores) });
  if (added) events.push({ added: count(added) });
  return events;
}
