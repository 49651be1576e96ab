// The mounted tools and a decision, as plain text.
import type { Decision, ToolRow } from "../../../engine.ts";
import { oneLine, plainCell, shortName } from "../../../ui/lines.ts";

export type Listed = ToolRow & { isMounted: boolean };

export interface Overview {
  tools: Listed[];
  whyOff: string | undefined;
}

const WIDEST_NAME = 48;

export const tokensOf = (tools: { tokens: number }[]) =>
  `~${tools.reduce((sum, { tokens }) => sum + tokens, 0).toLocaleString("en")}`;

export function headline({ tools }: Overview): string {
  const mounted = tools.filter(({ isMounted }) => isMounted);
  return `${mounted.length} of ${tools.length} extra tools mounted: ${tokensOf(mounted)} of ${tokensOf(tools)} tokens`;
}

/** Why the tool is mounted, or why not. */
export function standing({ isMounted, available, reason, exposure, description }: Listed): string {
  if (isMounted) return reason ?? "on by your choice or another extension's";
  if (!available) return "off in this phase, switched off, or past the cost limit";
  return exposure === "codemode" ? `codemode: ${description}` : description;
}

function table(rows: { name: string; tokens: number; note: string }[]): string[] {
  const width = Math.min(WIDEST_NAME, Math.max(...rows.map(({ name }) => shortName(name).length)));
  return rows.map(
    (row) => `  ${plainCell(shortName(row.name), width)} ${tokensOf([row]).padStart(7)}  ${oneLine(row.note)}`,
  );
}

export function overviewText(overview: Overview): string {
  if (overview.whyOff) return overview.whyOff;
  const mounted = overview.tools.filter(({ isMounted }) => isMounted);
  const rows = table(mounted.map((tool) => ({ ...tool, note: standing(tool) })));
  return [
    headline(overview),
    ...rows,
    "/toolflow tools pin <tool or server> keeps one mounted; unpin lets it go.",
  ].join("\n");
}

export function decisionText({ tools, added, strategy }: Decision, overview: Overview, problems: string[]): string {
  const unmounted = new Set(overview.tools.filter(({ isMounted }) => !isMounted).map(({ name }) => name));
  const state = (name: string) => {
    if (overview.whyOff || added.includes(name)) return "";
    return unmounted.has(name) ? " (not worth its cost now)" : " (already there)";
  };
  const count = `${tools.length} ${tools.length === 1 ? "tool" : "tools"}`;
  return [
    tools.length === 0
      ? "This needs no extra tool: it names none, matches no rule and has no cue for one."
      : `This calls for ${count}, ${tokensOf(tools)} tokens, by the ${strategy} strategy:`,
    ...table(tools.map((tool) => ({ ...tool, note: tool.reason + state(tool.name) }))),
    ...(overview.whyOff ? [overview.whyOff] : []),
    ...problems.map((problem) => `Skipped: ${problem}`),
  ].join("\n");
}
