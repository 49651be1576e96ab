// The viewer's lines, in the user's theme.
import type { Theme } from "@earendil-works/pi-coding-agent";
import { sliceByColumn, truncateToWidth, visibleWidth } from "@earendil-works/pi-tui";
import type { Search } from "./search.ts";
import type { Position, Row } from "./viewport.ts";

/** The most useful first: a narrow screen drops the last. */
const HINTS = [
  ["q", "close"],
  ["h", "keys"],
  ["/", "search"],
  [":", "line"],
  ["n/N", "next/previous"],
  ["g/G", "start/end"],
  ["w", "wrap"],
  ["space/b", "page"],
] as const;

const DIFF_TONES = [
  [/^diff /, "accent"],
  [/^(@@|(---|\+\+\+) (a\/|b\/|\/dev\/null))/, "dim"],
  [/^\+/, "toolDiffAdded"],
  [/^-/, "toolDiffRemoved"],
] as const;

export interface Look {
  digits: number;
  /** Of the text, without the line numbers. */
  width: number;
  shift: number;
  search: Search | undefined;
  /** The match or line that was last jumped to. */
  current: Position | undefined;
  isDiff: boolean;
}

export function paintRows(
  theme: Theme,
  rows: Row[],
  { digits, width, shift, search, current, isDiff }: Look,
): string[] {
  const pieces = new Set(rows.map(({ piece }) => piece));
  const matches = new Map([...pieces].map((piece) => [piece, search?.matchesIn(piece) ?? []]));
  return rows.map(({ piece, line, index, text }, row) => {
    let [painted, done] = ["", 0];
    for (const match of matches.get(piece) ?? []) {
      const [from, to] = [Math.max(0, match.from - index), match.to - index];
      if (to <= 0 || from >= text.length) continue;
      // As Pi's own search shows its matches.
      const isCurrent = piece.start === current?.piece.start && match.from === current.index;
      const style = isCurrent ? { bold: true, inverse: true } : { underline: true };
      painted += text.slice(done, from);
      painted += theme.style(text.slice(from, to), { fg: "searchMatchText", bg: "searchMatchBg", ...style });
      done = to;
    }
    painted += text.slice(done);
    const tone = isDiff && piece.startsLine && DIFF_TONES.find(([start]) => start.test(piece.text))?.[1];
    if (tone) painted = theme.fg(tone, painted);

    const goesOn = index > 0 || !piece.startsLine;
    const number = (goesOn && row > 0 ? "" : `${line}`).padStart(digits) + (goesOn ? "↪" : " ");
    const gutter = line === current?.line ? theme.style(number, { fg: "accent", bold: true }) : theme.fg("dim", number);
    const shown = shift > 0 ? sliceByColumn(painted, shift, width + 2, true) : painted;
    return gutter + truncateToWidth(shown, width, theme.fg("dim", "›"));
  });
}

export function paintHeader(theme: Theme, title: string, place: string, width: number): string {
  const name = truncateToWidth(title, Math.max(0, width - visibleWidth(place) - 2), "…", true);
  return `${theme.style(name, { fg: "accent", bold: true })}  ${theme.fg("muted", place)}`;
}

export function paintHints(theme: Theme, width: number): string {
  const hints = HINTS.map(([key, does]) => `${theme.fg("dim", key)} ${theme.fg("muted", does)}`);
  while (hints.length > 1 && visibleWidth(hints.join("  ")) > width) hints.pop();
  return hints.join("  ");
}

/** In as many columns as a low screen needs. */
export function paintKeyTable(theme: Theme, table: { does: string; keys: string[] }[], height: number): string[] {
  const labelWidth = Math.max(...table.map(({ does }) => does.length)) + 2;
  const entries = table.map(({ does, keys }) => theme.fg("muted", does.padEnd(labelWidth)) + keys.join(" "));
  const columnWidth = Math.max(...entries.map(visibleWidth)) + 3;
  return entries.slice(0, height).map((_, row) => {
    const cells = entries.filter((_, index) => index % height === row);
    return cells
      .map((cell) => truncateToWidth(cell, columnWidth, "", true))
      .join("")
      .trimEnd();
  });
}
