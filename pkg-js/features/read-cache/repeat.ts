// Looks for a read's text in the model's context. Nothing is remembered, so nothing can outlast a compaction or `/tree`.
import type { ExtensionContext, ToolResultEvent, ToolResultEventResult } from "@earendil-works/pi-coding-agent";
import type { Host } from "../../core/host.ts";
import { firstLineOf, isReader, lastChangeOf, type PointerRecord, pathOf, readsOf } from "../../core/reads.ts";
import { type Message, textOf } from "../../pi/messages.ts";

export function pointerFor(
  event: ToolResultEvent,
  ctx: ExtensionContext,
  host: Host,
): ToolResultEventResult | undefined {
  const [block, ...others] = event.content;
  if (block?.type !== "text" || others.length > 0) return undefined;
  const held = host.context.messages(ctx);
  // Most reads are new, which is known without the engine.
  if (!held.some(({ message }) => hasText(message, block.text)) || !host.settings.readCache?.enabled) return undefined;

  const written = String(event.input.path);
  const [path, firstLine] = [pathOf(written, ctx.cwd), firstLineOf(event.input.offset)];
  const messages = held.map(({ message }) => message);
  const earlier = readsOf(messages, ctx.cwd).findLast((read) => read.path === path && read.firstLine === firstLine);
  const entry = earlier && held[messages.lastIndexOf(earlier.result)];
  if (!earlier || !entry) return undefined;

  const changedAt = lastChangeOf(path);
  const pointer = host.engine.context({
    pointer: {
      path: written,
      firstLine,
      text: block.text,
      earlierText: earlier.text,
      changedAfter: changedAt && (changedAt - earlier.result.timestamp) / 1000,
    },
  });
  if (!pointer) return undefined;
  const { toolCallId } = earlier.result;
  const record: PointerRecord = { version: 1, entry: entry.id, span: earlier.span, toolCallId, saved: pointer.saved };
  // Pi's own details hold a copy of the text.
  return { content: [{ type: "text", text: pointer.text }], details: { toolflowPointer: record } };
}

function hasText(message: Message, text: string): boolean {
  if (message.role !== "toolResult" || !isReader(message.toolName)) return false;
  return message.toolName === "read" ? textOf(message.content) === text : textOf(message.content).includes(text);
}
