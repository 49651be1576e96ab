// Pi's write tool does not say what it replaced, so the counts are taken here and stored with its result.
import { readFile, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { resolve } from "node:path";
import type { LineChanges } from "../../core/outcome.ts";
import type { Call } from "../../core/stages.ts";

const LARGEST_FILE = 2 << 20;

export async function countWrittenLines({ toolName, origin, input, outcome }: Call, cwd: string): Promise<void> {
  if (toolName !== "write" || origin !== "model") return;
  const path = resolve(cwd, String(input.path).replace(/^~(?=\/)/, homedir));
  // A file that cannot be read counts as a new one.
  const file = await stat(path).catch(() => undefined);
  const before = file?.isFile() && file.size <= LARGEST_FILE && (await readFile(path, "utf8").catch(() => ""));
  if (before) outcome.lines = compare(before, String(input.content));
}

/** `stored` is the outcome's count, or `details.toolflowLines`, the first stored format of it. */
export function writtenLinesOf(args: { content?: unknown } | undefined, stored: LineChanges | undefined): LineChanges {
  const isSound = stored && [stored.added, stored.removed].every(Number.isInteger);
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
