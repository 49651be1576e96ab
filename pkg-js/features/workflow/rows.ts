// How a phase's start and end look in the terminal.
import {
  getMarkdownTheme,
  type MessageRenderer,
  type Theme,
  type ToolRenderers,
} from "@earendil-works/pi-coding-agent";
import { type Component, Container, Markdown, Text } from "@earendil-works/pi-tui";
import { textOf } from "../../pi/messages.ts";
import { inert } from "../../pi/output.ts";
import { counted } from "../../ui/lines.ts";
import type { BriefDetails } from "./context.ts";
import type { PhaseRecord, Request } from "./ending.ts";

/** One line, which expands to what the model was told. */
export const briefRow: MessageRenderer<BriefDetails> = ({ content, details }, { expanded }, theme) => {
  const saved = details?.saved ? `  hand-off: ~${details.saved.toLocaleString("en")} fewer tokens` : "";
  const row = new Container();
  row.addChild(new Text(theme.fg("accent", theme.bold(inert(`⌬ ${details?.title}`))) + theme.fg("dim", saved), 1, 0));
  if (expanded && typeof content === "string") row.addChild(new Text(theme.fg("muted", inert(content)), 1, 0));
  return row;
};

/** The summary is shown whole: it is the plan or the verdict, and the user may be asked about it. */
export function endRow({ summary, sendBack }: Partial<Request>, theme: Theme): Container {
  const row = new Container();
  row.addChild(new Text(theme.fg("toolTitle", theme.bold(sendBack ? "send back" : "end phase")), 0, 0));
  if (typeof summary === "string") row.addChild(markdownWithPaths(inert(summary)));
  return row;
}

const UNFOLDED_LINES = 10;

/** Folded, it has each verdict with its cause. Expanded, it has all that the model was told. */
export const endResultRow: NonNullable<ToolRenderers["renderResult"]> = (result, { expanded }, theme, { keyHint }) => {
  const all = textOf(result.content).split("\n");
  const shown = expanded ? all : (verdictsIn(result.details) ?? all.slice(0, UNFOLDED_LINES));
  const lines = shown.map((line) => theme.fg("toolOutput", inert(line)));
  const more = `${theme.fg("muted", `… ${counted(all.length, "line")},`)} ${keyHint("app.tools.expand", "to expand")}`;
  return new Text([...lines, ...(all.length > shown.length ? [more] : [])].join("\n"), 0, 0);
};

function verdictsIn(details: unknown): string[] | undefined {
  const record = (details as { toolflowPhase?: PhaseRecord } | undefined)?.toolflowPhase;
  if (record?.version !== 1 || !Array.isArray(record.findings)) return undefined;
  // Where no check or finding holds the phase, only the text says what does.
  if (record.findings.length === 0 && (record.next === "continue" || record.next === "pause")) return undefined;
  const lines = record.findings.flatMap(({ isGood, text, cause }) => [
    `${isGood ? "✓" : "✗"} ${text}`,
    ...(cause ? [`  ${cause}`] : []),
  ]);
  return [record.headline, ...lines];
}

/** Markdown would take these for markup in `pkg/__init__.py`, `C:\src\.git` and globs, and show another path. */
const PATH_MARKS = /_|\\(?![|`])|(?<=\/\*?)\*|\*(?=\*?\/)/g;
const MARKS = "_\\*";
/** Noncharacters, one for each mark and as wide, which take their places while the text is laid out. */
const STAND_INS = "\ufdd0\ufdd1\ufdd2";

function markdownWithPaths(text: string): Component {
  const masked = text.replace(PATH_MARKS, (mark) => STAND_INS.charAt(MARKS.indexOf(mark)));
  const markdown = new Markdown(masked, 0, 0, getMarkdownTheme(), undefined, { renderLatex: false });
  const unmasked = (line: string) => line.replace(/[\ufdd0-\ufdd2]/g, (it) => MARKS.charAt(STAND_INS.indexOf(it)));
  return { render: (width) => markdown.render(width).map(unmasked), invalidate: () => markdown.invalidate() };
}
