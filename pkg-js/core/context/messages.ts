// Pi's messages as the engine takes them, and the engine's edits as Pi takes them.
import type { AssistantMessage } from "@earendil-works/pi-ai";
import { convertToLlm } from "@earendil-works/pi-coding-agent";
import type { ContextBlock, ContextMessage, NewBlock, Speaker } from "../../engine.ts";
import type { Message } from "../../pi/messages.ts";
import { withSoundSignatures } from "../../pi/providers.ts";
import { recordOf } from "../digests.ts";
import { pointerOf } from "../reads.ts";

type Block = AssistantMessage["content"][number];

const SPEAKERS: Partial<Record<Message["role"], Speaker>> = {
  assistant: "model",
  toolResult: "tool",
  custom: "note",
  bashExecution: "shell",
  branchSummary: "summary",
  compactionSummary: "summary",
};

export function forEngine({ id, message, step }: { id: string; message: Message; step: number }): ContextMessage {
  const { content = [] } = "content" in message ? message : (convertToLlm([message])[0] ?? {});
  const common = {
    entry: id,
    role: SPEAKERS[message.role] ?? "user",
    step,
    seconds: message.timestamp / 1000 || 0,
    blocks: typeof content === "string" ? [{ text: content }] : content.map(blockOf),
  };
  if (message.role === "custom") return { ...common, name: message.customType };
  if (message.role === "assistant") {
    return { ...common, outputTokens: message.usage?.output ?? 0, reasoningTokens: message.usage?.reasoning ?? 0 };
  }
  if (message.role !== "toolResult") return common;
  // A pipe can hide a failure behind exit code 0.
  const isError = Boolean(message.isError || recordOf(message.details)?.findings?.failures.length);
  return { ...common, name: message.toolCallId, isError, pointsTo: pointerOf(message)?.toolCallId };
}

function blockOf(block: Block | { type: "image" }): ContextBlock {
  if (block.type === "text") return { text: block.text ?? "" };
  if (block.type === "thinking") return { reasoning: block.thinking ?? "" };
  if (block.type !== "toolCall") return "image";
  const values: [string, string][] = [];
  mapValues(block.arguments, (value, key) => values.push([key, String(value)]));
  return { call: { id: block.id, name: block.name, arguments: values } };
}

/** Copies JSON with each plain value replaced. `key` is the nearest above the value. */
function mapValues(json: unknown, replace: (value: unknown, key: string) => unknown, key = ""): unknown {
  if (Array.isArray(json)) return json.map((value) => mapValues(value, replace, key));
  if (typeof json !== "object" || json === null) return replace(json, key);
  return Object.fromEntries(Object.entries(json).map(([key, value]) => [key, mapValues(value, replace, key)]));
}

/** The message's new content, or null if it has none left. */
export function edited(message: Message, blocks: NewBlock[]): Block[] | null {
  if (blocks.length === 0) return null;
  const own = (message as AssistantMessage).content;
  const content = blocks.map((block): Block => {
    if ("text" in block) return { type: "text", text: block.text };
    const original = own[block.index] as Block;
    if (original.type !== "toolCall" || block.arguments.length === 0) return original;
    const values = new Map(block.arguments);
    let index = 0;
    const shortened = mapValues(original.arguments, (value) => values.get(index++) ?? value);
    return { ...original, arguments: shortened as typeof original.arguments };
  });
  return message.role === "assistant" ? withSoundSignatures(content, message) : content;
}
