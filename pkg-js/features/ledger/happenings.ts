// Translates a session's entries, of every branch, into the deeds that the engine's ledger adds up.
import type { AssistantMessage, ToolCall } from "@earendil-works/pi-ai";
import { DEFAULT_COMPACTION_SETTINGS, type ExtensionContext, type SessionEntry } from "@earendil-works/pi-coding-agent";
import { recordOf } from "../../core/digests.ts";
import type { Host } from "../../core/host.ts";
import { BRIEF, END_TOOL, INDEX_SECTION, LOADER, markIn } from "../../core/names.ts";
import { outcomeIn } from "../../core/outcome.ts";
import { pointerOf } from "../../core/reads.ts";
import { ARCHIVE_FOLDER } from "../../core/store/archive.ts";
import type { Deed, Errand, Happening, ModelRequest } from "../../engine.ts";
import { callText, type Message, textOf } from "../../pi/messages.ts";

export function happeningsOf(host: Host, ctx: ExtensionContext): Happening[] {
  const { sessionManager } = ctx;
  const reader = new Reader(host, ctx);
  const header = sessionManager.getHeader();
  const forkedAt = header?.parentSession ? header.timestamp : "";
  const happenings: Happening[] = [];
  const latest = new Map<string | null, number | undefined>();
  for (const entry of sessionManager.getEntries()) {
    let after = latest.get(entry.parentId);
    for (const deed of reader.deedsOf(entry)) {
      after = happenings.push({ after, isInherited: entry.timestamp < forkedAt, deed }) - 1;
    }
    latest.set(entry.id, after);
  }
  return happenings;
}

/** A damaged entry must not stop the count. */
const count = (value: unknown) => (typeof value === "number" && value > 0 ? Math.round(value) : 0);

class Reader {
  readonly #host: Host;
  readonly #ctx: ExtensionContext;
  readonly #terms = new Map<string, Pick<ModelRequest, "prices" | "limit">>();
  /** The latest answer's calls, each with what it was for if it was only for ToolFlow's sake. */
  #calls = new Map<string, { call: ToolCall; errand: Errand | undefined }>();
  /** The latest answer's reads that got a pointer. */
  #pointed: string[] = [];

  constructor(host: Host, ctx: ExtensionContext) {
    this.#host = host;
    this.#ctx = ctx;
  }

  deedsOf(entry: SessionEntry): Deed[] {
    if (entry.type === "message") {
      const outcome = entry.message.role === "toolResult" ? outcomeIn(entry.message.details) : undefined;
      const deeds: Deed[] = Array(count(outcome?.refusals ?? 0)).fill("refusal");
      if (outcome?.restored) deeds.push({ restores: count(outcome.restored) });
      if (outcome?.addedTokens) deeds.push({ added: count(outcome.addedTokens) });
      return [...deeds, ...this.#deedsOfMessage(entry.message)];
    }
    if (entry.type === "compaction") return ["compaction"];
    if (entry.type === "custom_message" && entry.customType.startsWith("toolflow-")) {
      const added = { added: this.#tokens(textOf(entry.content)) };
      return entry.customType === BRIEF ? [...this.#handOff(entry), added] : [added];
    }
    const { refused, restores, added, schemas } = markIn(entry) ?? {};
    const deeds: Deed[] = refused ? ["refusal"] : [];
    if (restores) deeds.push({ restores: count(restores) });
    if (added) deeds.push({ added: count(added) });
    if (schemas) deeds.push({ schemas: [count(schemas[0]), count(schemas[1])] });
    return deeds;
  }

  #deedsOfMessage(message: Message): Deed[] {
    if (message.role === "assistant") return this.#request(message);
    if (message.role === "system") {
      const index = message.sections?.[INDEX_SECTION];
      return index === undefined ? [] : [{ index: this.#tokens(index ?? "") }];
    }
    if (message.role !== "toolResult") return [];
    const { call, errand } = this.#calls.get(message.toolCallId) ?? {};
    if (call && errand) {
      const tokens = this.#tokens(callText(call)) + this.#tokens(textOf(message.content));
      return [errand === "ownTool" ? { added: tokens } : { readBack: tokens }];
    }
    const pointer = pointerOf(message);
    if (pointer && call) this.#pointed.push(callText(call));
    const saving = recordOf(message.details)?.digest?.saving;
    return pointer ? [{ cacheHit: count(pointer.saved) }] : saving ? [{ digest: saving }] : [];
  }

  #request(message: AssistantMessage): Deed[] {
    const calls = message.content.filter((block) => block.type === "toolCall");
    this.#calls = new Map(calls.map((call) => [call.id, { call, errand: this.#errandOf(call) }]));
    this.#pointed = [];
    const { usage, stopReason } = message;
    if ((stopReason === "error" || stopReason === "aborted") && usage.totalTokens === 0) return [];
    const errands = [...this.#calls.values()].map(({ errand }) => errand);
    const { prices, limit } = this.#termsOf(message);
    return [{ request: { usage, prices, limit, errand: errands.every(Boolean) ? errands[0] : undefined } }];
  }

  #errandOf(call: ToolCall): Errand | undefined {
    if (call.name === END_TOOL || call.name === LOADER) return "ownTool";
    const { path, paths, command, queries } = call.arguments;
    const namesArchive = JSON.stringify([path, paths, command, queries])
      .replaceAll("\\\\", "/")
      .includes(ARCHIVE_FOLDER);
    return namesArchive || (this.#pointed.length > 0 && this.#pointed.includes(callText(call)))
      ? "readBack"
      : undefined;
  }

  /** The edits of a hand-off stand right before its brief. */
  #handOff(brief: SessionEntry): Deed[] {
    const entryOf = (id: string | null) => (id ? this.#ctx.sessionManager.getEntry(id) : undefined);
    let dropped = 0;
    for (let edit = entryOf(brief.parentId); edit?.type === "context_edit"; edit = entryOf(edit.parentId)) {
      const target = entryOf(edit.targetId);
      const source = target?.type === "message" ? target.message : target;
      const content = source && "content" in source ? source.content : "";
      for (const block of typeof content === "string" ? [{ type: "text", text: content } as const] : content) {
        dropped += this.#tokens(block.type === "toolCall" ? callText(block) : block.type === "text" ? block.text : "");
      }
    }
    return dropped > 0 ? [{ dropped }, "handOff"] : [];
  }

  #termsOf({ provider, model: id }: AssistantMessage) {
    const key = `${provider}/${id}`;
    let terms = this.#terms.get(key);
    if (!terms) {
      const model = this.#ctx.modelRegistry.find(provider, id);
      const { enabled, reserveTokens } = { ...DEFAULT_COMPACTION_SETTINGS, ...this.#host.pi.getSettings().compaction };
      const limit = model?.contextWindow ? model.contextWindow - (enabled ? count(reserveTokens) : 0) : undefined;
      terms = { prices: model?.cost, limit };
      this.#terms.set(key, terms);
    }
    return terms;
  }

  #tokens(text: string): number {
    return this.#host.engine.tokens(text);
  }
}
