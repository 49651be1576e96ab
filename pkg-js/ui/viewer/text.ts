// From a log's bytes to rows that cannot act on the terminal. Unlike a digest, it hides only escape sequences.
import { visibleWidth } from "@earendil-works/pi-tui";

// No sequence reaches past its line, so one that is never ended cannot swallow the rest of the log.
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const ESCAPE_SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])/g;
/** Controls, and the marks that reorder text or break a line. */
const UNSAFE = /[^\P{Cc}\t]|[\u2028-\u202e\u2066-\u2069]/gu;
const CONTROL_PICTURES = 0x2400;
const TAB_STOP = 8;
const graphemes = new Intl.Segmenter();

export function decode(bytes: Buffer): string {
  const text = bytes.toString();
  return text.includes("\x1b") ? text.replace(ESCAPE_SEQUENCE, "") : text;
}

/** One line, with its controls made visible. Text that a progress bar painted over stays, before a ␍. */
export function printable(line: string): string {
  return (line.endsWith("\n") ? line.trimEnd() : line)
    .replace(/^[\r\ufeff]+/, "")
    .replace(UNSAFE, (mark) => (mark < " " ? String.fromCharCode(CONTROL_PICTURES + mark.charCodeAt(0)) : "\ufffd"));
}

export function expandTabs(line: string): string {
  const cells = line.split("\t");
  const last = cells.pop();
  return cells.map((cell) => cell + " ".repeat(TAB_STOP - (visibleWidth(cell) % TAB_STOP))).join("") + last;
}

/** The index at which each row starts. pi-tui's wrapping drops spaces and gives no indexes, which matches need. */
export function rowStarts(line: string, width: number): number[] {
  if (/^[ -~]*$/.test(line))
    return Array.from({ length: Math.ceil(line.length / width) || 1 }, (_, row) => row * width);
  const starts = [0];
  let used = 0;
  for (const { segment, index } of graphemes.segment(line)) {
    const cells = visibleWidth(segment);
    if (used > 0 && used + cells > width) {
      starts.push(index);
      used = 0;
    }
    used += cells;
  }
  return starts;
}
