// A command's answer as an entry in the chat. Pi sends no custom entry to the model, in a request or for compaction.
import type { EntryRenderer, ExtensionAPI, ExtensionContext, Theme } from "@earendil-works/pi-coding-agent";
import { wrapTextWithAnsi } from "@earendil-works/pi-tui";
import type { Line, Report, Tone } from "../engine.ts";
import { counted, fit, plain } from "../ui/lines.ts";
import { print } from "./output.ts";

export const REPORT_ENTRY = "toolflow-report";
const VERSION = 1;

/** A stored format. */
type Stored = Report & { version: typeof VERSION };

export async function showReport(pi: ExtensionAPI, ctx: ExtensionContext, { lines }: Report): Promise<void> {
  if (ctx.mode === "tui") pi.appendEntry<Stored>(REPORT_ENTRY, { version: VERSION, lines });
  else await print(ctx, lines.map(({ spans }) => spans.map(([, text]) => text).join("")).join("\n"));
}

export const drawReport: EntryRenderer<Stored> = ({ data }, { expanded, keyHint }, theme) => {
  if (data?.version !== VERSION) return undefined;
  const texts: string[] = [];
  let hidden = 0;
  for (const [index, line] of data.lines.entries()) {
    if (expanded || !line.folded) texts.push(painted(line, theme));
    else if (data.lines[index + 1]?.folded) hidden++;
    else {
      texts.push(
        `${theme.fg("muted", `… ${counted(hidden + 1, "line")},`)} ${keyHint("app.tools.expand", "to expand")}`,
      );
      hidden = 0;
    }
  }
  let drawn: { width: number; lines: string[] } | undefined;
  return {
    render(width) {
      if (drawn?.width !== width) {
        const wrapped = texts.flatMap((text) => wrapTextWithAnsi(text, Math.max(1, width - 1)));
        drawn = { width, lines: wrapped.map((line) => fit(` ${line}`, width)) };
      }
      return drawn.lines;
    },
    invalidate() {},
  };
};

function painted({ spans }: Line, theme: Theme): string {
  const paint = (tone: Tone, text: string) =>
    tone === "plain" ? text : tone === "title" ? theme.bold(text) : theme.fg(tone, text);
  return spans.map(([tone, text]) => paint(tone, plain(text))).join("");
}
