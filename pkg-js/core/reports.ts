// A command's answer as an entry in the chat. Pi sends no custom entry to the model, in a request or for compaction.
import { stripVTControlCharacters } from "node:util";
import type { EntryRenderer, ExtensionAPI, ExtensionContext, Theme } from "@earendil-works/pi-coding-agent";
import { visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import type { Line, Report, Tone } from "../engine.ts";
import { print, warn } from "../pi/output.ts";
import { counted, fit, plain } from "../ui/lines.ts";
import { withNarrowTables } from "../ui/table.ts";

export const REPORT_ENTRY = "toolflow-report";
const VERSION = 1;
const MARGIN = /^ *(?:(?:[!-]|[█▒·]+) )?/;
const SPAN_END = "\n\0";

type Masking = { pi: ExtensionAPI; pipeline: { maskText(text: string, ctx: ExtensionContext): string } };

/** A stored format. */
type Stored = Report & { version: typeof VERSION };

export async function showReport(pi: ExtensionAPI, ctx: ExtensionContext, { lines }: Report): Promise<void> {
  if (ctx.mode === "tui") pi.appendEntry<Stored>(REPORT_ENTRY, { version: VERSION, lines });
  else await print(ctx, lines.map(({ spans }) => spans.map(([, text]) => text).join("")).join("\n"));
}

/** For a report that quotes files or output, since it goes into the session file. */
export function showMasked({ pi, pipeline }: Masking, ctx: ExtensionContext, { lines }: Report): Promise<void> {
  // As one text, so that a key of many lines is seen whole.
  const whole = lines.flatMap(({ spans }) => spans.map(([, text]) => text.replaceAll("\0", ""))).join(SPAN_END);
  const texts = pipeline.maskText(whole, ctx).split(SPAN_END).values();
  const masked = (line: Line): Line => ({
    ...line,
    spans: line.spans.map(([tone]) => [tone, texts.next().value ?? ""]),
  });
  return showReport(pi, ctx, { lines: lines.map(masked) });
}

/** For an answer that will be needed again. Pi's next notice would take its place, and a resume would lose it. */
export function printToStay(pi: ExtensionAPI, ctx: ExtensionContext, text: string): Promise<void> {
  return showReport(pi, ctx, { lines: text.split("\n").map((line) => ({ spans: [["plain", line]] })) });
}

/** Stored in every mode, since any session may be resumed in the terminal. Only there does the entry show by itself. */
export function warnToStay(pi: ExtensionAPI, ctx: ExtensionContext, text: string): void {
  if (ctx.mode !== "tui") warn(ctx, text);
  const lines = text.split("\n").map((line): Line => ({ spans: [["warning", line]] }));
  pi.appendEntry<Stored>(REPORT_ENTRY, { version: VERSION, lines });
}

export const drawReport: EntryRenderer<Stored> = ({ data }, { expanded, keyHint }, theme) => {
  if (data?.version !== VERSION) return undefined;
  // A run of folded lines stands as their number.
  const shown: (Line | number)[] = [];
  for (const line of data.lines) {
    if (expanded || !line.folded) shown.push(line);
    else shown.push(typeof shown.at(-1) === "number" ? (shown.pop() as number) + 1 : 1);
  }
  const hint = (hidden: number) =>
    `${theme.fg("muted", `… ${counted(hidden, "line")},`)} ${keyHint("app.tools.expand", "to expand")}`;
  function layOut(room: number): string[] {
    try {
      return withNarrowTables(shown, room).flatMap((line) =>
        typeof line === "number" ? wrapTextWithAnsi(hint(line), room) : wrapped(line, theme, room),
      );
    } catch {
      // An error in a frame would end Pi.
      return [theme.fg("muted", "This report is damaged in the session file. Run its command again.")];
    }
  }
  let drawn: { width: number; lines: string[] } | undefined;
  return {
    render(width) {
      if (drawn?.width !== width)
        drawn = { width, lines: layOut(Math.max(1, width - 1)).map((line) => fit(` ${line}`, width)) };
      return drawn.lines;
    },
    invalidate() {},
  };
};

/** What wraps stays clear of the line's indent, bullet or bar. */
function wrapped(line: Line, theme: Theme, width: number): string[] {
  const text = painted(line, theme);
  if (visibleWidth(text) <= width) return [text];
  const margin = MARGIN.exec(stripVTControlCharacters(text))?.[0].length ?? 0;
  if (margin === 0 || margin > width / 2) return wrapTextWithAnsi(text, width);
  let left = margin;
  const [head, body]: [Line, Line] = [{ spans: [] }, { spans: [] }];
  for (const [tone, span] of line.spans) {
    const safe = plain(span);
    head.spans.push([tone, safe.slice(0, left)]);
    body.spans.push([tone, safe.slice(left)]);
    left = Math.max(0, left - safe.length);
  }
  return wrapTextWithAnsi(painted(body, theme), width - margin).map(
    (part, at) => (at === 0 ? painted(head, theme) : " ".repeat(margin)) + part,
  );
}

function painted({ spans }: Line, theme: Theme): string {
  const paint = (tone: Tone, text: string) =>
    tone === "plain" ? text : tone === "title" ? theme.bold(text) : theme.fg(tone, text);
  return spans.map(([tone, text]) => paint(tone, plain(text))).join("");
}
