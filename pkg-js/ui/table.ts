// Narrows a report's tables for a small terminal, where a wrapped row would put its figures under the wrong titles.
import type { Line, Tone } from "../engine.ts";

type Mark = [Tone, string];

/**
 * A table is a run of lines with a `label`, and as wide as its first. What a row has past that is a note.
 * A number stands for folded lines, and does not end a table.
 */
export function withNarrowTables(lines: (Line | number)[], width: number): (Line | number)[] {
  const tables: Line[][] = [[]];
  for (const line of lines) {
    if (typeof line === "number") continue;
    if (line.label) tables.at(-1)?.push(line);
    else if (tables.at(-1)?.length) tables.push([]);
  }
  const redrawn = new Map<Line | number, Line[]>(tables.flatMap((table) => narrowed(table, width)));
  return lines.flatMap((line): (Line | number)[] => redrawn.get(line) ?? [line]);
}

/** Padding goes first, then the end of the labels. */
function narrowed(table: Line[], width: number): [Line, Line[]][] {
  const [from, to] = table[0]?.label ?? [0, 0];
  const rows = table.map(({ spans }) => spans.flatMap(([tone, text]) => [...text].map((it): Mark => [tone, it])));
  const columns = [...(rows[0]?.keys() ?? [])];
  const hasText = (row: Mark[], at: number) => (row[at]?.[1] ?? " ") !== " ";
  const isBlank = (at: number) => !rows.some((row) => hasText(row, at));
  let kept = columns;
  for (const gap of [2, 1]) {
    if (kept.length > width) kept = columns.filter((at) => !columns.slice(at, at + gap + 1).every(isBlank));
  }
  const label = kept.filter((at) => from <= at && at < to);
  const cut = label.splice(Math.max(0, label.length - (kept.length - width)));
  kept = kept.filter((at) => !cut.includes(at));

  return table.map((line, index) => {
    const row = rows[index] ?? [];
    const isCut = cut.some((at) => hasText(row, at));
    const cells = kept.flatMap((at): Mark[] => {
      const mark = row[at];
      return mark ? [isCut && at === label.at(-1) ? [mark[0], "…"] : mark] : [];
    });
    const note = row.slice(columns.length);
    const indent: Mark = ["plain", " ".repeat(from)];
    const parts =
      note.length === 0 || cells.length + note.length <= width ? [[...cells, ...note]] : [cells, [indent, ...note]];
    return [line, parts.map((marks) => ({ spans: joined(marks) }))];
  });
}

function joined(marks: Mark[]): Mark[] {
  const spans: Mark[] = [];
  for (const [tone, text] of marks) {
    const last = spans.at(-1);
    if (last?.[0] === tone) last[1] += text;
    else spans.push([tone, text]);
  }
  return spans;
}
