// What `/tool` answers with: the tools, one tool's fields, or a run's output.
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ToolInfo } from "@earendil-works/pi-coding-agent";
import { getImageDimensions } from "@earendil-works/pi-tui";
import type { Field, Line, Report, Tone } from "../../engine.ts";
import { inert, messageOf } from "../../pi/output.ts";
import { counted, oneLine } from "../../ui/lines.ts";
import type { Input } from "./arguments.ts";
import type { Outcome, Result } from "./run.ts";

interface Room {
  lines: number;
  characters: number;
}

/** How much of each end of the output is stored in the session. Together they hold all that one of Pi's tools gives. */
const STORED: Room = { lines: 1050, characters: 30_000 };
/** And how much shows while the chat is collapsed. */
const UNFOLDED: Room = { lines: 10, characters: 1000 };
const LONGEST_CALL = 300;
const LONGEST_SUMMARY = 100;

const STATUS: Record<Outcome["status"], [Tone, string]> = {
  done: ["success", "✓ done in"],
  failed: ["error", "✗ failed after"],
  aborted: ["warning", "■ aborted after"],
  abandoned: ["warning", "■ aborted, but it may still be running, after"],
};

const line = (...spans: [Tone, string][]): Line => ({ spans });
const cut = (text: string, most: number) => (text.length > most ? `${text.slice(0, most).toWellFormed()}…` : text);

export const summaryOf = ({ description }: Pick<ToolInfo, "description">) =>
  cut(oneLine(`${description ?? ""}`), LONGEST_SUMMARY);

export const callText = (input: Input) => cut(oneLine(JSON.stringify(input)), LONGEST_CALL);

export const duration = (milliseconds: number) =>
  milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;

export const aboutField = (field: Field) =>
  oneLine(field.takes + (field.default ? `, default ${field.default}` : "") + (field.isRequired ? ", required" : ""));

export function listing(tools: ToolInfo[], active: Set<string>, connecting: string[]): Report {
  const rows = tools.map((tool) =>
    line(
      ["accent", oneLine(tool.name)],
      ["muted", `${active.has(tool.name) ? "" : " (inactive)"}  ${summaryOf(tool)}`],
    ),
  );
  const more = connecting.length > 0 ? [line(["muted", `Still connecting: ${connecting.join(", ")}`])] : [];
  const head = `${counted(tools.length, "tool")}. Run one with /tool <name> [arguments], or add --help for its fields.`;
  return { lines: [line(["title", head]), ...rows, ...more] };
}

export function usageOf(name: string, fields: Field[]): string {
  return ["/tool", name, ...fields.map(({ name, isRequired }) => (isRequired ? `<${name}>` : `[${name}]`))].join(" ");
}

export function help(tool: ToolInfo, fields: Field[]): Report {
  const rows = fields.map((field) =>
    line(["accent", `  ${field.name}`], ["muted", ` (${aboutField(field)}) `], ["plain", oneLine(field.description)]),
  );
  return { lines: [line(["title", usageOf(tool.name, fields)]), line(["plain", oneLine(tool.description)]), ...rows] };
}

export function textOf({ content = [], details, structuredContent }: Result): string {
  const parts = content.map((block) => {
    if (block.type !== "image") return block.text;
    const size = getImageDimensions(block.data, block.mimeType);
    const bytes = counted(Buffer.byteLength(block.data, "base64"), "byte");
    return `[image: ${block.mimeType}, ${size ? `${size.widthPx}×${size.heightPx}, ` : ""}${bytes}]`;
  });
  if (parts.length === 0 && structuredContent !== undefined) parts.push(JSON.stringify(structuredContent, null, 2));
  const { diff } = (details ?? {}) as { diff?: unknown };
  if (typeof diff === "string") parts.push(diff);
  return inert(parts.join("\n").replace(/\r\n?/g, "\n")).trimEnd();
}

/** `isStored` says that the report goes into the session, where it must not grow without bound. */
export function outcomeReport(name: string, input: Input, outcome: Outcome, isStored: boolean): Report {
  const text = textOf(outcome.result);
  const [tone, status] = STATUS[outcome.status];
  const [head, middle, tail] = isStored ? ends(text, STORED) : [text, "", ""];
  const kept = middle ? `${head}\n[${counted(middle.length, "character")} left out]\n${tail}` : text;
  const body = (isStored ? ends(kept, UNFOLDED) : [kept]).flatMap((part, at) =>
    (part ? part.split("\n") : []).map((text) => ({ ...line(["plain", text]), ...(at === 1 && { folded: true }) })),
  );
  return {
    lines: [
      line(["title", `/tool ${name} `], ["muted", callText(input)]),
      ...(text ? body : [line(["muted", "(no output)"])]),
      ...(middle ? [line(["muted", save(text)])] : []),
      line([tone, `${status} ${duration(outcome.milliseconds)}`]),
    ],
  };
}

/** The start, the middle and the end of the text, cut between lines where it can be. The middle may be empty. */
function ends(text: string, { lines, characters }: Room): [string, string, string] {
  const whole = (parts: string[]) => (text.length > characters && parts.length > 1 ? parts.slice(0, -1) : parts);
  const head = whole(text.slice(0, characters).split("\n")).slice(0, lines).join("\n");
  const tail = whole(text.slice(-characters).split("\n").reverse()).slice(0, lines).reverse().join("\n");
  const middle = text.slice(head.length, text.length - tail.length).replace(/^\n|\n$/g, "");
  const isWorthCutting = middle.includes("\n") || middle.length > characters;
  return isWorthCutting ? [head.toWellFormed(), middle.toWellFormed(), tail.toWellFormed()] : [text, "", ""];
}

function save(text: string): string {
  try {
    const path = join(mkdtempSync(join(tmpdir(), "toolflow-tool-")), "output.txt");
    writeFileSync(path, `${text}\n`, { mode: 0o600 });
    return `All of the output is in ${path}`;
  } catch (error) {
    return `The whole output could not be saved: ${messageOf(error)}`;
  }
}
