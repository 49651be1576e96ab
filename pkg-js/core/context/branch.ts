// The messages that the model has, followed entry by entry so that a step costs the same in a long session as in a short
// one. It needs no engine, which a short conversation never loads.
import type { AssistantMessage } from "@earendil-works/pi-ai";
import {
  type ContextEditEntry,
  type ExtensionContext,
  estimateTokens,
  type SessionEntry,
  sessionEntryToContextMessages,
} from "@earendil-works/pi-coding-agent";
import type { Usage } from "../../engine.ts";
import type { Message } from "../../pi/messages.ts";
import { signatureOf } from "../../pi/providers.ts";
import { pinsOf } from "./records.ts";

type Session = ExtensionContext["sessionManager"];

export interface Held {
  /** The entry's. */
  readonly id: string;
  /** As it is after any edit. */
  message: Message;
  /** How many answers there have been, this one included. */
  readonly step: number;
  /** Greater for each later message. */
  readonly position: number;
}

export class Branch {
  /** By entry, in order. System messages and failed answers are left out. */
  readonly held = new Map<string, Held>();
  /** What the engine has not been given: new messages, or all of them after an edit. */
  news: Held[] | "edited" = [];
  pins: string[] = [];
  steps = 0;
  stepOfLastEdit = 0;
  lastAnswer: AssistantMessage | undefined;
  /** The provider's last count, and estimates for what has happened since. */
  tokens = 0;
  cachedTokens = 0;
  /** When the cache was last read or kept warm. */
  cachedAt = 0;
  readonly spent: Usage = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };
  /** The positions at which the system prompt or the tools last changed, and the tools alone. */
  readonly lastChange = { system: 0, tools: 0 };
  /** The answers that have signed reasoning: those made on history as it is, in order, and the others. */
  readonly signed: Held[] = [];
  readonly outdated = new Set<Held>();
  /** The calls that have lost the reasoning which led to them. */
  readonly unreasoned = new Set<string>();
  #leaf: string | null;
  #position = 0;

  constructor(session: Session) {
    this.#leaf = session.getLeafId();
    const entries = session.buildContextEntries();
    const compaction = entries[0]?.type === "compaction" ? entries[0] : undefined;
    for (const entry of compaction ? session.getBranch() : []) this.pins = pinsOf(entry) ?? this.pins;
    for (const entry of entries) {
      if (entry.type !== "compaction" || entry === compaction) this.#enter(entry);
      if (entry.id !== compaction?.parentId) continue;
      // The entries so far are those that the compaction kept.
      this.#outdateAfter(0);
      this.tokens = this.held.values().reduce((sum, { message }) => sum + estimateTokens(message), 0);
    }
  }

  get isEdited(): boolean {
    return this.steps > 0 && this.stepOfLastEdit === this.steps;
  }

  /** Takes in the new entries. False if the session has not simply grown, so that it must be read anew. */
  catchUp(session: Session): boolean {
    const entries: SessionEntry[] = [];
    for (let id = session.getLeafId(); id !== this.#leaf; ) {
      const entry = id === null ? undefined : session.getEntry(id);
      if (!entry || entry.type === "compaction") return false;
      entries.push(entry);
      id = entry.parentId;
    }
    this.#leaf = session.getLeafId();
    for (const entry of entries.reverse()) this.#enter(entry);
    return true;
  }

  #enter(entry: SessionEntry): void {
    this.pins = pinsOf(entry) ?? this.pins;
    if (entry.type === "context_edit") this.#edit(entry);
    if (entry.type === "usage" && entry.kind === "cache_warm") this.cachedAt = Date.parse(entry.timestamp);
    for (const message of sessionEntryToContextMessages(entry)) this.#add(entry.id, message);
  }

  #add(id: string, message: Message): void {
    const position = ++this.#position;
    if (message.role === "assistant") {
      // Pi does not send these again.
      if (message.stopReason === "error" || message.stopReason === "aborted") return;
      this.#count(message);
    } else {
      this.tokens += estimateTokens(message);
    }
    if (message.role === "system") {
      this.lastChange.system = position;
      if (message.toolsAdded?.length || message.toolsRemoved?.length) this.lastChange.tools = position;
      return;
    }
    const held = { id, message, step: this.steps, position };
    this.held.set(id, held);
    if (this.news !== "edited") this.news.push(held);
    if (signatureOf(message)) this.signed.push(held);
  }

  #count(answer: AssistantMessage): void {
    const { input = 0, cacheRead = 0, cacheWrite = 0, output = 0 } = answer.usage ?? {};
    const counted = input + cacheRead + cacheWrite;
    // Some servers count nothing.
    const usage = counted > 0 ? { input, cacheRead, cacheWrite, output } : { cacheRead: this.tokens };
    for (const [kind, tokens] of Object.entries(usage)) this.spent[kind as keyof Usage] += tokens;
    this.cachedTokens = counted || this.tokens;
    this.tokens = this.cachedTokens + (output || estimateTokens(answer));
    [this.lastAnswer, this.cachedAt] = [answer, answer.timestamp];
    this.steps++;
  }

  #edit({ targetId, replacement }: ContextEditEntry): void {
    const held = this.held.get(targetId);
    if (!held) return;
    const before = held.message;
    const content = replacement?.content ?? [];
    held.message = {
      ...before,
      content: typeof content === "string" ? [{ type: "text", text: content }] : content,
    } as Message;
    if (!replacement) this.held.delete(targetId);
    this.tokens = Math.max(0, this.tokens + estimateTokens(held.message) - estimateTokens(before));
    this.#outdateAfter(held.position);
    if (before.role !== "assistant" || !signatureOf(before) || signatureOf(held.message)) return;
    this.outdated.delete(held);
    for (const block of before.content) if (block.type === "toolCall") this.unreasoned.add(block.id);
  }

  #outdateAfter(position: number): void {
    const later = this.signed.splice(this.signed.findLastIndex((held) => held.position <= position) + 1);
    for (const held of later) if (signatureOf(held.message)) this.outdated.add(held);
    [this.news, this.cachedTokens, this.stepOfLastEdit] = ["edited", 0, this.steps];
  }
}
