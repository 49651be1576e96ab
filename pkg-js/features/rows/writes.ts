// Pi's write tool does not say what it replaced, so the counts are taken here and stored with its result.
import { readFile, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { resolve } from "node:path";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export interface LineChanges {
  added: number;
  removed: number;
}

/** A stored format: `details.toolflowLines` of a write that replaced a file. */
type Stored = LineChanges & { version: 1 };

const LARGEST_FILE = 2 << 20;

export function countWrittenLines(pi: ExtensionAPI): void {
  const replaced = new Map<string, string>();
  pi.on("tool_call", async ({ toolName, toolCallId, parentToolCallId, input }, ctx) => {
    if (toolName !== "write" || parentToolCallId) return;
    const path = resolve(ctx.cwd, String((input as { path?: unknown }).path).replace(/^~(?=\/)/, homedir));
    // A file that cannot be read counts as a new one.
    const file = await stat(path).catch(() => undefined);
    if (file?.isFile() && file.size <= LARGEST_FILE)
      replaced.set(toolCallId, await readFile(path, "utf8").catch(() => ""));
  });
  pi.on("tool_result", ({ toolCallId, input, details, isError }) => {
    const before = replaced.get(toolCallId);
    if (!before || isError) return undefined;
    const toolflowLines: Stored = { version: 1, ...compare(before, String(input.content)) };
    return { details: { ...(details as object), toolflowLines } };
  });
  pi.on("turn_end", () => replaced.clear());
}

export function writtenLinesOf(args: { content?: unknown } | undefined, details: unknown): LineChanges {
  const stored = (details as { toolflowLines?: Stored } | undefined)?.toolflowLines;
  const isSound = stored?.version === 1 && [stored.added, stored.removed].every(Number.isInteger);
  return isSound ? stored : { added: linesOf(String(args?.content ?? "")).length, removed: 0 };
}

/** A line that only moved is not counted, which keeps this linear where a diff is not. */
function compare(before: string, after: string): LineChanges {
  const surplus = new Map<string, number>();
  for (const line of linesOf(after)) surplus.set(line, (surplus.get(line) ?? 0) + 1);
  for (const line of linesOf(before)) surplus.set(line, (surplus.get(line) ?? 0) - 1);
  const total = (sign: number) => surplus.values().reduce((sum, count) => sum + Math.max(0, sign * count), 0);
  return { added: total(1), removed: total(-1) };
}

function linesOf(text: string): string[] {
  return text ? text.replace(/\r?\n$/, "").split(/\r?\n/) : [];
}
