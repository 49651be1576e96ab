// The file reads among some messages, and the pointers that the read cache has left in place of repeats.
import { statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { ToolCall } from "@earendil-works/pi-ai";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type Message, textOf } from "../pi/messages.ts";
import { BATCH_TOOLS, batchOf } from "./batch.ts";
import { isStub } from "./context/records.ts";
import { orNothing } from "./disk.ts";

const TEXT_IS_GONE = "[This text is no longer in your context. Read it again if you need it.]";

/** A stored format: `details.toolflowPointer` of a read's result. */
export interface PointerRecord {
  version: 1;
  /** The entry that holds the text, and where it lies in that entry's. */
  entry: string;
  span: [number, number];
  toolCallId: string;
  /** Estimated tokens. */
  saved: number;
}

type ToolResult = Extract<Message, { role: "toolResult" }>;

export interface Read {
  result: ToolResult;
  path: string;
  firstLine: number;
  text: string;
  span: [number, number];
}

export function pointerOf(message: Message): PointerRecord | undefined {
  if (message.role !== "toolResult" || message.toolName !== "read" || isStub(message)) return undefined;
  const record = (message.details as { toolflowPointer?: PointerRecord } | undefined)?.toolflowPointer;
  return record?.version === 1 && Array.isArray(record.span) ? record : undefined;
}

export const isReader = (tool: string) => tool === "read" || BATCH_TOOLS.get(tool) === "read";

/** Those that gave text, oldest first. */
export function readsOf(messages: Message[], cwd: string): Read[] {
  const reads: Read[] = [];
  const calls = new Map<string, ToolCall>();
  for (const message of messages) {
    if (message.role === "assistant") {
      for (const block of message.content) if (block.type === "toolCall") calls.set(block.id, block);
    }
    if (message.role !== "toolResult" || message.isError || !isReader(message.toolName) || isStub(message)) continue;
    const { path, paths, offset } = calls.get(message.toolCallId)?.arguments ?? {};
    const whole = textOf(message.content);
    const add = (path: unknown, span: [number, number]) => {
      const text = whole.slice(...span);
      if (typeof path !== "string" || text.startsWith("Read image file ")) return;
      reads.push({ result: message, path: pathOf(path, cwd), firstLine: firstLineOf(offset), text, span });
    };
    if (message.toolName === "read") add(path, [0, whole.length]);
    for (const [at, { error, span }] of batchOf(message.details)?.entries() ?? []) {
      if (error === undefined && Array.isArray(paths)) add(paths[at], span);
    }
  }
  return reads;
}

export function firstLineOf(offset: unknown): number {
  return Math.min(Math.max(1, Math.trunc(Number(offset)) || 1), 2 ** 31);
}

export function pathOf(written: string, cwd: string): string {
  const path = written.startsWith("file://") ? (orNothing(() => fileURLToPath(written)) ?? written) : written;
  return resolve(
    cwd,
    path.replace(/^~(?=$|[/\\])/, () => homedir()),
  );
}

/** In whole milliseconds, as Pi's messages are timed. A file moved into place keeps its mtime, but not its ctime. */
export function lastChangeOf(path: string): number | undefined {
  const stats = orNothing(() => statSync(path, { throwIfNoEntry: false }));
  return stats && Math.floor(Math.max(stats.mtimeMs, stats.ctimeMs));
}

/**
 * Mends each pointer whose text is not among the messages. If compaction came before the model could see the pointer,
 * it gets the text. Otherwise the model has had its use of it, and is told that it is gone.
 */
export function withSoundPointers(messages: Message[], ctx: ExtensionContext): Message[] {
  let mended = messages;
  const checked = new Map<string, { text: string | undefined; isThere: boolean }>();
  for (let at = 0; at < messages.length; at++) {
    const message = messages[at] as Message;
    const pointer = pointerOf(message);
    if (!pointer) continue;
    const key = `${pointer.entry} ${pointer.span}`;
    const { text, isThere } = checked.get(key) ?? targetOf(pointer, messages, at, ctx);
    checked.set(key, { text, isThere });
    if (isThere) continue;
    const compactedAt = messages.find(({ role }) => role === "compactionSummary")?.timestamp ?? 0;
    const answer = messages.find((later, index) => index > at && later.role === "assistant");
    const wasUnseen = message.timestamp <= compactedAt && (!answer || answer.timestamp >= compactedAt);
    const given = wasUnseen ? text : undefined;
    const content = [{ type: "text" as const, text: given ?? TEXT_IS_GONE }];
    mended = mended.with(at, { ...(message as ToolResult), content, ...(given && { details: {} }) });
  }
  return mended;
}

/** The text that a pointer stands for, and whether an earlier message still has it. */
function targetOf(
  { entry: id, span, toolCallId }: PointerRecord,
  messages: Message[],
  at: number,
  ctx: ExtensionContext,
) {
  const textIn = (message?: Message) =>
    message?.role === "toolResult" ? textOf(message.content).slice(...span) : undefined;
  const entry = ctx.sessionManager.getEntry(id);
  const text = textIn(entry?.type === "message" ? entry.message : undefined);
  let before = at - 1;
  while (before >= 0 && (messages[before] as ToolResult).toolCallId !== toolCallId) before--;
  return { text, isThere: text !== undefined && textIn(messages[before]) === text };
}
