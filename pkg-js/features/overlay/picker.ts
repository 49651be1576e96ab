// The list of templates, with its search and the preview of the highlighted one.
import type { Theme } from "@earendil-works/pi-coding-agent";
import { fuzzyFilter, Input, visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { cell, fit, oneLine, plain } from "../../ui/lines.ts";
import { contentOf, type Template } from "./library.ts";

/** From this width on, the preview is beside the list. */
const SIDE_BY_SIDE = 110;
const ORIGIN_WIDTH = 8;
const SEARCHED_DESCRIPTION = 120;

export class Picker {
  readonly search = new Input({ prompt: "/" });
  readonly #all: Template[];
  #shown: Template[];
  #query = "";
  #index = 0;
  /** How many rows the list had when it was last drawn. */
  page = 1;

  constructor(templates: Template[]) {
    this.#all = templates;
    this.#shown = templates;
  }

  get current(): Template | undefined {
    return this.#shown[this.#index];
  }

  get position(): string {
    return `${this.current ? this.#index + 1 : 0}/${this.#shown.length}`;
  }

  /** A single step wraps round, and a longer one stops at the end. */
  move(step: number): void {
    const { length } = this.#shown;
    const next = Math.abs(step) === 1 ? (this.#index + step + length) % length : this.#index + step;
    this.#index = Math.max(0, Math.min(next || 0, length - 1));
  }

  /** Matches in the name come before those that need the description. */
  filter(): void {
    const query = this.search.getValue();
    if (query === this.#query) return;
    // A longer query can only match fewer.
    const matched = query.startsWith(this.#query) ? new Set(this.#shown) : undefined;
    const candidates = matched ? this.#all.filter((template) => matched.has(template)) : this.#all;
    const byName = new Set(fuzzyFilter(candidates, query, ({ name }) => name));
    const rest = candidates.filter((template) => !byName.has(template));
    const text = ({ name, description, origin }: Template) =>
      `${name} ${description.slice(0, SEARCHED_DESCRIPTION)} ${origin}`;
    [this.#shown, this.#query, this.#index] = [[...byName, ...fuzzyFilter(rest, query, text)], query, 0];
  }

  clearSearch(): void {
    this.search.setValue("");
    this.filter();
  }

  add(template: Template): void {
    this.clearSearch();
    this.#all.unshift(template);
    [this.#shown, this.#index] = [this.#all, 0];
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
    const listHeight = height < 4 ? height : Math.min(this.#all.length, Math.ceil(height / 2));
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
    this.page = height;
    if (!this.current) return [theme.fg("muted", "  No template matches.")];
    contentOf(this.current);
    const first = Math.max(0, Math.min(this.#index - (height >> 1), this.#shown.length - height));
    const visible = this.#shown.slice(first, first + height);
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
