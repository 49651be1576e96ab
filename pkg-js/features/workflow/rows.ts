// How a phase's start and end look in the terminal.
import { getMarkdownTheme, type MessageRenderer, type Theme } from "@earendil-works/pi-coding-agent";
import { Container, Markdown, Text } from "@earendil-works/pi-tui";
import { inert } from "../../host/output.ts";
import type { BriefDetails } from "./context.ts";
import type { Request } from "./ending.ts";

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
  if (typeof summary === "string") row.addChild(new Markdown(inert(summary), 0, 0, getMarkdownTheme()));
  return row;
}
