// The list of templates, with its search and the preview of the highlighted one.
import type { Theme } from "@earendil-works/pi-coding-agent";
import { Input, visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { FilteredList } from "../../ui/filtered-list.ts";
import { cell, fit, oneLine, plain } from "../../ui/lines.ts";
import { contentOf, type Template } from "./library.ts";

/** From this width on, the preview is beside the list. */
const SIDE_BY_SIDE = 110;
const ORIGIN_WIDTH = 8;

export class Picker extends FilteredList<Template> {
  constructor(templates: Template[]) {
    const textOf = ({ name, description, origin }: Template) => ({ name, description: `${description} ${origin}` });
    super(templates, textOf, new Input({ prompt: "/" }));
  }

  /** Exactly `height` lines. */
  render(theme: Theme, width: number, height: number): string[] {
    const rows = (count: number, line: (row: number) => string) =>
      Array.from({ length: Math.max(0, count) }, (_, row) => line(row));
    if (width >= SIDE_BY_SIDE) {
      const left = width >> 1;
      const preview = this.#preview(theme, width - left - 3, height);
      const list = this.#list(theme, left, height);
      return rows(
        height,
        (row) => `${cell(list[row] ?? "", left)} ${theme.fg("borderMuted", "│")} ${preview[row] ?? ""}`,
      );
    }
    const listHeight = height < 4 ? height : Math.min(this.size, Math.ceil(height / 2));
    const preview = this.#preview(theme, width, height - listHeight - 1);
    const list = this.#list(theme, width, listHeight);
    const lines = [
      ...rows(listHeight, (row) => list[row] ?? ""),
      theme.fg("borderMuted", "─".repeat(width)),
      ...preview,
    ];
    return rows(height, (row) => lines[row] ?? "");
  }

  #list(theme: Theme, width: number, height: number): string[] {
    if (!this.current) return [theme.fg("muted", "  No template matches.")];
    contentOf(this.current);
    const visible = this.visible(height);
    const room = width - 2 - ORIGIN_WIDTH;
    const longest = Math.max(...visible.map(({ name }) => visibleWidth(oneLine(name))));
    const nameWidth = Math.min(Math.max(longest, 14) + 2, Math.max(16, room >> 1), room);
    return visible.map((template) => {
      const isCurrent = template === this.current;
      const name = cell(fit(oneLine(template.name), nameWidth - 1), nameWidth);
      const about = template.content?.problem
        ? theme.fg("error", "✗ broken")
        : theme.fg("muted", oneLine(template.description));
      const start = isCurrent ? theme.bold(theme.fg("accent", `→ ${name}`)) : `  ${name}`;
      return start + cell(about, room - nameWidth) + theme.fg("dim", template.origin.padStart(ORIGIN_WIDTH));
    });
  }

  #preview(theme: Theme, width: number, height: number): string[] {
    if (!this.current) return [];
    const { body, problem } = contentOf(this.current);
    if (problem)
      return wrapTextWithAnsi(
        `${theme.fg("error", oneLine(`Cannot be used: ${problem}`))}\n${theme.fg("dim", oneLine(this.current.path))}`,
        width,
      );
    return previewOf(body, theme, width, height);
  }
}

export function previewOf(body: string, theme: Theme, width: number, height: number): string[] {
  if (height < 1) return [];
  const start = plain(body.slice(0, width * (height + 1)))
    .split("\n", height + 1)
    .join("\n");
  const marked = start.replace(/\$(?:\{[\d@A][^}\n]*\}|\d+|@|ARGUMENTS)/g, (blank) => theme.fg("accent", blank));
  const lines = wrapTextWithAnsi(marked, width);
  if (lines.length <= height) return lines;
  return [...lines.slice(0, height - 1), fit(`${lines[height - 1]} ${theme.fg("dim", "…")}`, width)];
}
