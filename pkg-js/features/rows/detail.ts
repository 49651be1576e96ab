// One call of an expanded group.
import { getLanguageFromPath, highlightCode, renderDiff } from "@earendil-works/pi-coding-agent";
import { wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { counted, plain } from "../../ui/lines.ts";
import type { Facts, Item } from "./facts.ts";
import { changesOf, elapsedLine, type Look, markOf, savingLines } from "./summary.ts";

const INDENT = "    ";
const MOST_TITLE_LINES = 10;

export function detailLines(facts: Facts, look: Look): string[] {
  const { theme, display, width } = look;
  const lines = facts.items.flatMap((item) => {
    const mark = facts.state === "done" ? markOf(item, theme) : theme.fg("dim", "○");
    const changes = facts.items.length === 1 && display.showDiffSuffix ? changesOf([facts], theme) : "";
    const title = `${theme.fg("toolTitle", facts.kind[0])} ${theme.fg("accent", item.argument)}${changes}`;
    const titleLines = wrapTextWithAnsi(title, Math.max(1, width - INDENT.length)).slice(0, MOST_TITLE_LINES);
    return [
      ...titleLines.map((line, index) => (index === 0 ? `  ${mark} ` : INDENT) + line),
      ...bodyOf(facts, item, look).map((line) => INDENT + line),
    ];
  });
  const elapsed = facts.state === "running" && facts.call.startedAt ? [elapsedLine(facts.call, look)] : [];
  return [...lines, ...[...elapsed, ...savingLines([facts], look)].map((line) => `  ${line}`)];
}

function bodyOf({ call, kind }: Facts, item: Item, look: Look): string[] {
  const { theme, display } = look;
  const args = (call.context.args ?? {}) as Record<string, unknown>;
  const asOutput = (text: string) => text.split("\n").map((line) => theme.fg("toolOutput", line));
  const language = getLanguageFromPath(typeof args.path === "string" ? args.path : item.argument);
  const asCode = (text: string) => (language ? highlightCode(text, language) : asOutput(text));

  if (call.mode === "hidden" && !item.failure) return [];
  if (item.diff) return capped(item.diff, (diff) => renderDiff(diff).split("\n"), look);
  if (call.tool === "write" && !item.failure && typeof args.content === "string") {
    const size = `${counted(args.content.trimEnd().split("\n").length, "line")}, ${counted(Buffer.byteLength(args.content), "byte")}`;
    return [
      ...(display.writeExpandMode === "content" ? [] : [theme.fg("muted", size)]),
      ...(display.writeExpandMode === "summary" ? [] : capped(args.content, asCode, look)),
    ];
  }
  // The title has only one argument of a tool that ToolFlow does not know.
  const hasMore = kind[1] === "call" && Object.keys(args).length > 1;
  const input = hasMore ? capped(JSON.stringify(args), (text) => [theme.fg("dim", text)], look) : [];
  const paint = kind[0] === "Read" && !item.failure ? asCode : asOutput;
  return [...input, ...capped(item.output, paint, look, kind[0] === "Shell")];
}

/** Wraps the text's first lines, or for a command its last, and counts the rest. */
function capped(
  text: string,
  paint: (text: string) => string[],
  { theme, display, width }: Look,
  fromEnd = false,
): string[] {
  if (!text.trim()) return [];
  const room = Math.max(1, width - INDENT.length);
  const most = display.expandedBodyMaxLines;
  const take = (lines: string[]) => (fromEnd ? lines.slice(Math.max(0, lines.length - most)) : lines.slice(0, most));
  const all = text.trimEnd().split("\n");
  // One character more than the cap can show, so that a line which is cut is also counted as cut.
  const kept = take(all).map((line) => plain(line.slice(0, most * room + 1)));
  const wrapped = kept.length > 0 ? paint(kept.join("\n")).flatMap((line) => wrapTextWithAnsi(line, room)) : [];
  const shown = take(wrapped);
  const left = all.length - kept.length + wrapped.length - shown.length;
  if (left === 0) return shown;
  const note = theme.fg("dim", `… ${counted(left, fromEnd ? "earlier line" : "more line")}`);
  return fromEnd ? [note, ...shown] : [...shown, note];
}
