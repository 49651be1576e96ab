// What a row says of one call, taken from its arguments and its result alone.

import { BATCH_TOOLS, batchOf } from "../../core/batch.ts";
import { recordOf } from "../../core/digests.ts";
import type { Host } from "../../core/host.ts";
import type { LineChanges } from "../../core/outcome.ts";
import type { Saving } from "../../engine.ts";
import { textOf } from "../../pi/messages.ts";
import { oneLine, shortPath } from "../../ui/lines.ts";
import type { Call } from "./call.ts";
import { writtenLinesOf } from "./writes.ts";

export interface Facts {
  call: Call;
  kind: Kind;
  state: "running" | "done" | "unfinished";
  /** The call itself, or each item of a batch. */
  items: Item[];
  changes: LineChanges;
  saving?: Saving | undefined;
}

export interface Item {
  argument: string;
  output: string;
  diff?: string | undefined;
  failure?: { cause: string; isRefusal: boolean } | undefined;
}

export type Kind = [label: string, noun: string, plural?: string];

const KINDS = new Map<string, Kind>([
  ["bash", ["Shell", "command"]],
  ["powershell", ["Shell", "command"]],
  ["read", ["Read", "file"]],
  ["edit", ["Edit", "file"]],
  ["write", ["Write", "file"]],
  ["grep", ["Grep", "search", "searches"]],
  ["find", ["Find", "search", "searches"]],
  ["ls", ["List", "folder"]],
]);
const LONGEST_CAUSE = 500;
const MAIN_ARGUMENTS = ["command", "pattern", "query", "path", "url", "name"];
const STATUS = /^Command (?:exited with code (-?\d+)$|aborted$|timed out |terminated )/;
/** Notes that Pi or a digest put among the output. */
const NOTE = /^\[(?:Digest\. |Showing |\+\d+ alike)|^L\d+(?:-\d+)?:$|^Since the last run: |^\(no output\)$|^$/;

export function factsOf(call: Call, isLive: boolean, host: Host): Facts {
  const { tool, result, context, outcome } = call;
  const base = BATCH_TOOLS.get(tool) ?? tool;
  const text = textOf(result?.content ?? "");
  const describe = (args: unknown) => oneLine(argumentOf(base, args, context.cwd));
  const { diff, toolflowLines } = (result?.details ?? {}) as { diff?: unknown; toolflowLines?: LineChanges };
  const refusal = typeof outcome?.refusal === "string" && { cause: oneLine(outcome.refusal), isRefusal: true };
  const whole = {
    output: text,
    diff: typeof diff === "string" && base === "edit" ? diff : undefined,
    failure: context.isError ? refusal || failureOf(text, host) : undefined,
  };
  const listed = BATCH_TOOLS.has(tool) ? Object.values(context.args ?? {}).find(Array.isArray) : undefined;
  const items: Item[] =
    batchOf(result?.details)?.map(({ label, error, diff, span }) => ({
      argument: oneLine(label),
      output: text.slice(...span),
      diff,
      failure: error === undefined ? undefined : failureOf(error, host),
    })) ??
    (listed?.length && !result
      ? listed.map((item) => ({ argument: describe(item), output: "" }))
      : [{ argument: listed?.map(describe).join(", ") ?? describe(context.args), ...whole }]);

  const state = !context.isPartial ? "done" : isLive ? "running" : "unfinished";
  const diffs = items.map((item) => item.diff ?? "").join("\n");
  const changes =
    tool === "write" && state === "done" && !context.isError
      ? writtenLinesOf(context.args as { content?: unknown }, outcome?.lines ?? toolflowLines)
      : { added: diffs.match(/^\+/gm)?.length ?? 0, removed: diffs.match(/^-/gm)?.length ?? 0 };
  const kind = KINDS.get(base) ?? [oneLine(tool.replace(/^mcp__(.+?)__/, "$1/")), "call"];
  return { call, kind, state, items, changes, saving: recordOf(result?.details)?.digest?.saving };
}

/** The arguments may be incomplete, or not what the tool takes. */
function argumentOf(tool: string, args: unknown, cwd: string): string {
  const short = (path: string) => shortPath(path, cwd);
  if (typeof args === "string") return short(args);
  const fields = (args ?? {}) as Record<string, unknown>;
  const { pattern, path, offset, limit } = fields;
  if (typeof pattern === "string" && typeof path === "string") return `${pattern} in ${short(path)}`;
  if (typeof path === "string" && KINDS.has(tool)) {
    const first = Number(offset ?? 1);
    const isPart = tool === "read" && (offset || limit);
    return short(path) + (isPart ? `:${first}${limit ? `-${first + Number(limit) - 1}` : ""}` : "");
  }
  const values = [...MAIN_ARGUMENTS.map((name) => fields[name]), ...(KINDS.has(tool) ? [] : Object.values(fields))];
  const main = values.find((value) => typeof value === "string");
  return main ?? (KINDS.has(tool) || values.length === MAIN_ARGUMENTS.length ? "" : JSON.stringify(fields));
}

function failureOf(text: string, host: Host): Item["failure"] {
  const lines = text.split("\n").filter((line) => !NOTE.test(line.trim()));
  const [first = "failed", second = ""] = lines;
  const failure = (cause: string) => ({ cause: oneLine(cause).slice(0, LONGEST_CAUSE), isRefusal: false });
  // Pi says how a command ended after its output, and a digest says so first.
  const at = lines.findLastIndex((line) => STATUS.test(line));
  if (at < 0) return failure(first.trimEnd().endsWith(":") ? `${first} ${second}` : first);
  const [ending = ""] = lines.splice(at, 1);
  try {
    // After a time-out or an abort, the output is not the cause.
    return failure((STATUS.exec(ending)?.[1] && host.engine.cause(lines.join("\n"))) || ending);
  } catch (error) {
    // An error in a frame would end Pi.
    host.recover(error);
    return failure(ending);
  }
}
