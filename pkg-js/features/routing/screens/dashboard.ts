// `/tool-router-stats`: bars by tool, and what routing decided lately.
import type { Theme } from "@earendil-works/pi-coding-agent";
import { matchesKey } from "@earendil-works/pi-tui";
import type { Statistics, ToolRecord, ToolStatistics } from "../../../engine.ts";
import { oneLine, plainCell, shortName } from "../../../ui/lines.ts";
import { type Panel, type Screen, stepOf } from "../../../ui/panel.ts";

export type View = Statistics & { retentionDays: number; keepsRecords: boolean };
type Paint = Pick<Theme, "fg" | "bold">;

const PLAIN: Paint = { fg: (_colour, text) => text, bold: (text) => text };
const TEXT = { width: 100, tools: 40, recent: 10 };
/** Two lines of totals, the column titles, two gaps, the title of the decisions and the keys. */
const FRAME_ROWS = 7;
const FIGURE_WIDTH = 6;

const count = (number: number) => number.toLocaleString("en", number < 1e5 ? {} : { notation: "compact" });
const percent = (share: number) => `${Math.round(100 * share)}%`;
const duration = (ms: number) => (ms < 999.5 ? `${Math.round(ms)}ms` : `${(ms / 1000).toFixed(ms < 1e5 ? 1 : 0)}s`);
const money = (cost: number) => (cost >= 1000 ? count(Math.round(cost)) : cost.toFixed(cost < 0.01 ? 4 : 2));

const COLUMNS = [
  { title: "calls", colour: "accent", of: (tool: ToolStatistics) => tool.calls, show: count },
  { title: "success", colour: "success", of: (tool: ToolStatistics) => tool.successRate, show: percent, full: 1 },
  { title: "latency", colour: "warning", of: (tool: ToolStatistics) => tool.meanMs, show: duration },
  { title: "cost", colour: "error", of: (tool: ToolStatistics) => tool.cost, show: money },
] as const;

function bar(share: number, width: number): string {
  const eighths = share > 0 ? Math.max(1, Math.round(share * width * 8)) : 0;
  return ("█".repeat(eighths >> 3) + (eighths % 8 ? "▏▎▍▌▋▊▉".charAt((eighths % 8) - 1) : ""))
    .padEnd(width)
    .slice(0, width);
}

function totals(view: View, paint: Paint): string[] {
  const { calls, decisions, misses, retentionDays, keepsRecords, unreadable } = view;
  const notes = [!keepsRecords && "recording is off", unreadable > 0 && `unreadable records: ${count(unreadable)}`];
  const title = `Tool calls in the last ${retentionDays === 1 ? "day" : `${retentionDays} days`}: ${count(calls)}`;
  return [
    [paint.bold(title), ...notes.filter(Boolean)].join(" · "),
    decisions === 0
      ? "No routing decisions yet."
      : `The model had to mount by itself after ${count(misses)} of ${count(decisions)} decisions (${percent(misses / decisions)}).`,
  ];
}

function toolRows({ tools }: View, from: number, rows: number, width: number, paint: Paint): string[] {
  const barWidth = Math.max(0, Math.min(12, Math.floor((width - 26) / COLUMNS.length) - FIGURE_WIDTH - 2));
  const columnWidth = FIGURE_WIDTH + barWidth + 2;
  const nameWidth = Math.max(6, Math.min(44, width - COLUMNS.length * columnWidth));
  const fullBars = COLUMNS.map((column) =>
    "full" in column ? 1 : tools.reduce((most, tool) => Math.max(most, column.of(tool) ?? 0), 0),
  );
  const row = (tool: ToolStatistics) =>
    COLUMNS.map(({ of, show, colour }, at) => {
      const value = of(tool);
      const figure = (value === undefined ? "-" : show(value)).padStart(FIGURE_WIDTH);
      return ` ${figure} ${paint.fg(colour, bar((value ?? 0) / (fullBars[at] || 1), barWidth))}`;
    });
  const titles = COLUMNS.map(({ title }) => title.padStart(FIGURE_WIDTH + 1).padEnd(columnWidth));
  return [
    paint.fg("dim", plainCell("tool", nameWidth) + titles.join("")),
    ...tools.slice(from, from + rows).map((tool) => plainCell(shortName(tool.name), nameWidth) + row(tool).join("")),
  ];
}

function recentRows({ recent }: View, rows: number, paint: Paint): string[] {
  const row = ({ at, kind, strategy, tools }: ToolRecord) => {
    const time = new Date(at).toLocaleString("sv").slice(5, 16);
    const who = kind === "decision" ? (strategy ?? "") : kind === "fallback" ? kind : "by model";
    return `${paint.fg("dim", time)}  ${plainCell(who, 10)} ${oneLine(tools.map(shortName).join(", ")) || "no tool needed"}`;
  };
  return recent.length > 0 && rows > 0 ? ["", paint.bold("Recent decisions"), ...recent.slice(0, rows).map(row)] : [];
}

export function statisticsText(view: View): string {
  const rest = view.tools.length - TEXT.tools;
  const lines = [
    ...totals(view, PLAIN),
    ...(view.calls > 0 ? ["", ...toolRows(view, 0, TEXT.tools, TEXT.width, PLAIN)] : []),
    ...(rest > 0 ? [`and ${rest} more`] : []),
    ...recentRows(view, TEXT.recent, PLAIN),
  ];
  return lines.map((line) => line.trimEnd()).join("\n");
}

export class Dashboard implements Panel {
  readonly #screen: Screen;
  readonly #read: () => View;
  #view: View;
  #top = 0;
  #page = 1;

  constructor(screen: Screen, read: () => View) {
    this.#screen = screen;
    this.#read = read;
    this.#view = read();
  }

  refresh(): void {
    this.#view = this.#read();
  }

  paint(width: number, height: number): string[] {
    const { theme, keybindings } = this.#screen;
    const { tools, recent } = this.#view;
    const room = height - FRAME_ROWS;
    this.#page = Math.max(1, Math.min(tools.length, room - Math.min(recent.length, Math.floor(room / 3))));
    this.#top = Math.max(0, Math.min(this.#top, tools.length - this.#page));
    const place =
      tools.length > this.#page ? `↑↓ tools ${this.#top + 1}-${this.#top + this.#page} of ${tools.length} · ` : "";
    return [
      ...totals(this.#view, theme),
      "",
      ...toolRows(this.#view, this.#top, this.#page, width, theme),
      ...recentRows(this.#view, room - this.#page, theme),
      theme.fg("dim", `${place}updates while open · q or ${keybindings.getKeys("tui.select.cancel")[0]} to close`),
    ];
  }

  press(data: string): void {
    const { keybindings, close } = this.#screen;
    if (keybindings.matches(data, "tui.select.cancel") || matchesKey(data, "q")) close();
    this.#top += stepOf(data, keybindings, this.#page);
  }
}
