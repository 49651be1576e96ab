// Looks for a read's text in the model's context. Nothing is remembered, so nothing can outlast a compaction or `/tree`.
import type { ExtensionContext, ToolResultEvent, ToolResultEventResult } from "@earendil-works/pi-coding-agent";
import type { Host } from "../../core/host.ts";
import { firstLineOf, isReader, lastChangeOf, type PointerRecord, pathOf, readsOf } from "../../core/reads.ts";
import { textOf } from "../../pi/messages.ts";

export function pointerFor(
  event: ToolResultEvent,
  ctx: ExtensionContext,
  host: Host,
): ToolResultEventResult | undefined {
  const [block, ...others] = event.content;
  if (block?.type !== "text" || others.length > 0 || !wasEverRead(block.text, ctx)) return undefined;
  if (!host.settings.readCache?.enabled) return undefined;

  const written = String(event.input.path);
  const [path, firstLine] = [pathOf(written, ctx.cwd), firstLineOf(event.input.offset)];
  const { messages, entries } = ctx.sessionManager.buildSessionProjection();
  const earlier = readsOf(messages, ctx.cwd).findLast((read) => read.path === path && read.firstLine === firstLine);
  const entry = earlier && entries.findLast((entry) => entry.messages.includes(earlier.result))?.sourceEntry;
  if (!earlier || !entry) return undefined;

  const changedAt = lastChangeOf(path);
  const pointer = host.engine.pointer({
    path: written,
    firstLine,
    text: block.text,
    earlierText: earlier.text,
    changedAfter: changedAt && (changedAt - earlier.result.timestamp) / 1000,
  });
  if (!pointer) return undefined;
  const { toolCallId } = earlier.result;
  const record: PointerRecord = { version: 1, entry: entry.id, span: earlier.span, toolCallId, saved: pointer.saved };
  // Pi's own details hold a copy of the text.
  return { content: [{ type: "text", text: pointer.text }], details: { toolflowPointer: record } };
}

/** Most reads are new, and this says so far sooner than building the context would. */
function wasEverRead(text: string, { sessionManager }: ExtensionContext): boolean {
  return sessionManager.getEntries().some((entry) => {
    if (entry.type !== "message" || entry.message.role !== "toolResult") return false;
    const { toolName, content } = entry.message;
    return toolName === "read" ? textOf(content) === text : isReader(toolName) && textOf(content).includes(text);
  });
}
