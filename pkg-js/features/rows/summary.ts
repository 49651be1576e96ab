// A group's row, and the lines that stay under it while it is collapsed.
import type { Theme } from "@earendil-works/pi-coding-agent";
import { visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { BATCH_TOOLS } from "../../core/batch.ts";
import type { Display } from "../../core/display.ts";
import { counted, fit, oneLine, plain } from "../../ui/lines.ts";
import type { Call } from "./call.ts";
import type { Facts, Item } from "./facts.ts";

export interface Look {
  theme: Theme;
  display: Display;
  width: number;
}

const MOST_FAILURES = 3;
const PREVIEW_LINES = 5;
/** A call that ends sooner shows no progress, so that quick ones do not make the screen jump. */
const QUIET_MS = 1000;
const PROGRESS_CHARACTERS = 4000;
const DESTRUCTIVE = new Map<unknown, string>([
  ["delete", "deletes"],
  ["reset", "resets"],
  ["forcePush", "force-pushes"],
]);
const MOST_MARKS = 12;
/** An argument with less room than this is left out. */
const LEAST_ARGUMENT = 8;

export function summaryLine(group: Facts[], look: Look, spinner: string, hint: string): string {
  const { theme, display, width } = look;
  const kinds = [...Map.groupBy(group, ({ kind }) => kind[0]).values()];
  const counts = kinds.map((calls) => {
    const [label = "", noun = "", plural] = calls[0]?.kind ?? [];
    const items = calls.flatMap((facts) => facts.items);
    // A file counts once, however often and whichever of its lines were asked for.
    const files = items.map(({ argument }) => argument.replace(/^\.\/|:\d+(?:-\d+)?$/g, ""));
    const count = noun === "file" ? new Set(files).size : items.length;
    return `${theme.fg("toolTitle", theme.bold(label))} ${theme.fg("muted", counted(count, noun, plural))}${marksOf(calls, items, look)}`;
  });
  const tail =
    (display.showDiffSuffix ? changesOf(group, theme) : "") +
    (group.some(({ state }) => state === "unfinished") ? theme.fg("warning", " unfinished") : "");
  const lead = spinner && `${theme.fg("accent", spinner)} `;
  const head = fit(lead + counts.join(theme.fg("dim", " & ")), width - visibleWidth(tail));

  const { showArgOnSummary: when } = display;
  // While it runs, the argument says what is being waited for.
  const isShown = when === "always" || (when !== "never" && (kinds.length === 1 || spinner));
  const running = group.findLast(({ state }) => state === "running");
  // A mark of failure must not stand beside a call that passed.
  const failed = display.showErrorMark && group.findLast(({ items }) => items.at(-1)?.failure);
  const latest = running ?? (failed || group.at(-1));
  const argument = (isShown && latest?.items.at(-1)?.argument) || "";
  const free = width - visibleWidth(head + tail);
  const hintWidth = visibleWidth(hint) + 1;
  const hasHint = hint && free - hintWidth >= (argument ? Math.min(visibleWidth(argument) + 3, 3 * LEAST_ARGUMENT) : 0);
  const room = free - 3 - (hasHint ? hintWidth : 0);
  const fits = argument && room >= Math.min(LEAST_ARGUMENT, visibleWidth(argument));
  const shown = fits ? ` ${theme.fg("dim", "(")}${fit(theme.fg("accent", argument), room)}${theme.fg("dim", ")")}` : "";
  return head + shown + tail + (hasHint ? ` ${hint}` : "");
}

function marksOf(calls: Facts[], items: Item[], { theme, display }: Look): string {
  if (!display.showErrorMark) return "";
  const areBatches = calls.every(({ call, state }) => state === "done" && BATCH_TOOLS.has(call.tool));
  if (areBatches && items.length <= MOST_MARKS) return ` ${items.map((item) => markOf(item, theme)).join("")}`;
  const failed = items.filter(({ failure }) => failure).length;
  return failed > 0 ? theme.fg("error", failed > 1 ? ` ✗${failed}` : " ✗") : "";
}

export function markOf({ failure }: Item, theme: Theme): string {
  return failure ? theme.fg("error", "✗") : theme.fg("success", "✓");
}

export function changesOf(group: Facts[], theme: Theme): string {
  const sum = (side: "added" | "removed") => group.reduce((total, { changes }) => total + changes[side], 0);
  const [added, removed] = [sum("added"), sum("removed")];
  return added + removed > 0
    ? ` ${theme.fg("toolDiffAdded", `+${added}`)} ${theme.fg("toolDiffRemoved", `-${removed}`)}`
    : "";
}

export function notices(group: Facts[], look: Look): string[] {
  const { theme, display } = look;
  const failed = display.showErrorMark ? group.flatMap(({ items }) => items.filter(({ failure }) => failure)) : [];
  const earlier = failed.length - MOST_FAILURES;
  const preview = group.findLast(({ call }) => call.mode === "preview")?.items[0]?.output.trim() ?? "";
  return [
    ...(earlier > 0 ? [theme.fg("dim", `  ${counted(earlier, "earlier failure")}`)] : []),
    ...failed.slice(-MOST_FAILURES).flatMap((item) => failureLines(item, look)),
    ...group.flatMap((facts) => destructiveLines(facts, look, failed.slice(-MOST_FAILURES))),
    ...savingLines(group, look),
    ...group.filter(({ state }) => state === "running").flatMap((facts) => progressLines(facts, look)),
    ...(preview ? preview.split("\n", PREVIEW_LINES).map((line) => `  ${theme.fg("toolOutput", oneLine(line))}`) : []),
  ];
}

/** Whatever the preset, a command that destroys something is named. One that failed is named with its cause already. */
function destructiveLines({ call, items: [item] }: Facts, { theme, width }: Look, named: Item[]): string[] {
  const label = DESTRUCTIVE.get(call.outcome?.destructive);
  if (!label || !item || call.outcome?.refusal || named.includes(item)) return [];
  // The part that destroys may come last, so the command is wrapped and not cut.
  const lines = wrapTextWithAnsi(
    theme.fg("warning", `${label}: `) + theme.fg("muted", item.argument),
    Math.max(1, width - 4),
  );
  return lines
    .slice(0, PREVIEW_LINES)
    .map((line, index) => (index === 0 ? `  ${theme.fg("warning", "!")} ` : "    ") + line);
}

/** The last lines of a call that is still running, and for how long it has run. */
function progressLines({ call, items, kind }: Facts, look: Look): string[] {
  if (call.mode === "hidden" || elapsedOf(call) < QUIET_MS) return [];
  const output = kind[0] === "Shell" ? (items[0]?.output.slice(-PROGRESS_CHARACTERS).trimEnd() ?? "") : "";
  // A progress bar redraws its line after a carriage return.
  const lines = output ? output.split(/\r?\n/).map((line) => line.slice(line.lastIndexOf("\r") + 1)) : [];
  const tail = lines.slice(-PREVIEW_LINES).map((line) => `  ${look.theme.fg("toolOutput", plain(line))}`);
  return [...tail, elapsedLine(call, look)];
}

export function elapsedLine(call: Call, { theme }: Look): string {
  const seconds = Math.floor(elapsedOf(call) / 1000);
  return theme.fg("dim", `  running for ${seconds < 60 ? "" : `${Math.floor(seconds / 60)}m `}${seconds % 60}s`);
}

function elapsedOf({ startedAt = performance.now() }: Call): number {
  return performance.now() - startedAt;
}

/** One line if both fit. Otherwise neither is cut short for the other's sake. */
function failureLines(item: Item, { theme, width }: Look): string[] {
  const { cause = "", isRefusal } = item.failure ?? {};
  const what = `  ${markOf(item, theme)} ${theme.fg("muted", item.argument)}`;
  const why = isRefusal ? theme.fg("warning", `refused: ${cause}`) : theme.fg("error", cause);
  const line = `${what}${item.argument && "  "}${why}`;
  return visibleWidth(line) <= width || !item.argument ? [line] : [what, `    ${why}`];
}

export function savingLines(group: Facts[], { theme, width }: Look): string[] {
  const savings = group.flatMap(({ saving }) => saving ?? []);
  if (savings.length === 0) return [];
  const lines = counted(
    savings.reduce((sum, { logLines }) => sum + logLines, 0),
    "line",
  );
  const saved = savings.reduce((sum, it) => sum + Math.max(0, it.baselineTokens - it.sentTokens), 0);
  const long = `  ≡ ${lines} digested, ~${counted(saved, "token")} saved`;
  return [theme.fg("dim", long.length <= width ? long : long.replace(" digested", ""))];
}
