// Lines of a screen, made from text that must not act on the terminal.
import { homedir } from "node:os";
import { sep } from "node:path";
import { truncateToWidth, visibleWidth } from "@earendil-works/pi-tui";
import { inert } from "../pi/output.ts";

/** No terminal is this wide, and measuring a longer line would only cost time. */
const LONGEST_LINE = 2000;

/** Without controls, tabs, or the marks that reorder text. */
export function plain(text: string): string {
  return inert(text)
    .replace(/[\u2028-\u202e\u2066-\u2069\ufeff]/g, "")
    .replaceAll("\t", "   ");
}

export function oneLine(text: string): string {
  return plain(text.slice(0, LONGEST_LINE)).replace(/\s+/g, " ").trim();
}

export function fit(line: string, width: number): string {
  return visibleWidth(line) <= width ? line : truncateToWidth(line, Math.max(0, width), "…");
}

/** Exactly so wide. */
export function cell(line: string, width: number): string {
  const fitted = fit(line, width);
  return fitted + " ".repeat(Math.max(0, width - visibleWidth(fitted)));
}

/** Text from a tool or a file in exactly so many columns, with no escape codes. */
export function plainCell(text: string, width: number): string {
  return inert(cell(oneLine(text), width));
}

/** Fills lines with the parts, and breaks only between them. */
export function flow(parts: string[], separator: string, width: number): string[] {
  const lines: string[] = [];
  for (const part of parts) {
    const joined = `${lines.at(-1)}${separator}${part}`;
    if (lines.length > 0 && visibleWidth(joined) <= width) lines[lines.length - 1] = joined;
    else lines.push(fit(part, width));
  }
  return lines;
}

/** From the project or the home folder, where it lies in one. */
export function shortPath(path: string, cwd: string): string {
  if (path.startsWith(cwd + sep)) return path.slice(cwd.length + 1);
  return path.startsWith(homedir() + sep) ? `~${path.slice(homedir().length)}` : path;
}

/** `mcp__github__get_me` as `github/get_me`. */
export const shortName = (name: string) => name.replace(/^mcp__(.+?)__/, "$1/");

export function counted(number: number, noun: string, plural = `${noun}s`): string {
  return `${String(number).replace(/\B(?=(\d{3})+$)/g, ",")} ${number === 1 ? noun : plural}`;
}
