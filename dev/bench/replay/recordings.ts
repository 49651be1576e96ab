// Reads a Pi session file, or a recording of any agent: a `Turn` a line, gzipped or not. Neither is ever written to.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import type { Message, ToolCall } from "@earendil-works/pi-ai";
import * as sdk from "@earendil-works/pi-coding-agent";

/** In a recording, a context that falls below this share of the last has been compacted. */
const COMPACTED_SHARE = 0.85;
/** A session that ran with ToolFlow has calls of these, which bare Pi would not have made. */
const OWN_TOOLS = ["end_phase", "mount_tools"];

export interface RecordedCall {
  tool: string;
  input: ToolCall["arguments"];
  output: string;
  isError?: boolean;
}

export interface Answer {
  role: "assistant";
  text: string;
  thinkingChars: number;
  calls: RecordedCall[];
  /** Seconds since the start. */
  at?: number;
  /** As the provider counted them. */
  usage?: [input: number, cached: number, output: number];
}

/** `keptSteps` marks the summary of a compaction. */
export type Turn = Answer | { role: "user"; text: string; keptSteps?: number };

/** A conversation that was compacted while it was recorded has several parts. */
export function partsOf(file: string): Turn[][] {
  const bytes = readFileSync(file);
  const text = new TextDecoder().decode(/\.gz$/i.test(file) ? gunzipSync(bytes) : bytes);
  // Pi's parser skips blank and torn lines.
  const lines = sdk.parseSessionEntries(text);
  if (lines[0]?.type === "session") return partsOfSession(lines);
  if (lines.length > 0 && lines.every((line) => "role" in line)) return partsOfRecording(lines as unknown as Turn[]);
  throw new Error("it is neither a Pi session nor a recording.");
}

function partsOfRecording(turns: Turn[]): Turn[][] {
  const parts: Turn[][] = [[]];
  let context = 0;
  for (const turn of turns) {
    const size = (turn.role === "assistant" && turn.usage?.[0]) || context;
    if ("keptSteps" in turn || size < COMPACTED_SHARE * context) parts.push([]);
    context = "keptSteps" in turn ? 0 : size;
    parts.at(-1)?.push(turn);
  }
  return parts;
}

/** The branch on which the session ended, as it was first said: edits of the context are left out. */
function partsOfSession(lines: sdk.FileEntry[]): Turn[][] {
  sdk.migrateSessionEntries(lines);
  const entries = lines.filter((line) => line.type !== "session");
  const branch: sdk.SessionEntry[] = [];
  for (const entry of entries.toReversed()) {
    if (branch.length === 0 || entry.id === branch.at(-1)?.parentId) branch.push(entry);
  }
  const parts: sdk.SessionEntry[][] = [[]];
  for (const entry of branch.reverse()) {
    if (entry.type === "compaction") parts.push([]);
    const isToolFlows = entry.type === "custom_message" && entry.customType.startsWith("toolflow-");
    if (!isToolFlows) parts.at(-1)?.push(entry);
  }
  return parts.map((part) => turnsOf(sdk.convertToLlm(part.flatMap(sdk.sessionEntryToContextMessages))));
}

function turnsOf(messages: Message[]): Turn[] {
  const start = messages.find(({ role }) => role === "assistant")?.timestamp ?? 0;
  const turns: Turn[] = [];
  let open = new Map<string, RecordedCall>();
  for (const message of messages) {
    if (message.role === "user") turns.push({ role: "user", text: textOf(message) });
    if (message.role === "toolResult") {
      Object.assign(open.get(message.toolCallId) ?? {}, { output: textOf(message), isError: message.isError });
    }
    if (message.role !== "assistant" || message.stopReason === "error" || message.stopReason === "aborted") continue;
    const { content, usage, timestamp } = message;
    const calls = content.filter((block) => block.type === "toolCall").filter(({ name }) => !OWN_TOOLS.includes(name));
    open = new Map(calls.map(({ id, name, arguments: input }) => [id, { tool: name, input, output: "" }]));
    turns.push({
      role: "assistant",
      text: textOf(message),
      thinkingChars: content.reduce((sum, block) => sum + (block.type === "thinking" ? block.thinking.length : 0), 0),
      calls: [...open.values()],
      at: (timestamp - start) / 1000,
      usage: usage && [usage.input + usage.cacheRead + usage.cacheWrite, usage.cacheRead, usage.output],
    });
  }
  return turns;
}

function textOf({ content }: Message): string {
  if (typeof content === "string") return content;
  return content.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n");
}
