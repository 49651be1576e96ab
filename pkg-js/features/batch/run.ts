// Runs each item as a call of Pi's own tool, through every extension's hooks, and joins the results.
import {
  type AgentToolResult,
  DEFAULT_MAX_BYTES,
  DEFAULT_MAX_LINES,
  type ExtensionToolContext,
  truncateHead,
} from "@earendil-works/pi-coding-agent";
import { BATCH_TOOLS, type BatchItem, type BatchRecord } from "../../core/batch.ts";
import { textOf } from "../../pi/messages.ts";

interface Input {
  paths?: string[];
  offset?: number;
  limit?: number;
  edits?: { path: string; oldText: string; newText: string }[];
  queries?: { pattern: string; path?: string }[];
}

const MOST_ITEMS = 50;
const MOST_IMAGES = 8;
const LONGEST_LABEL = 200;
const LONGEST_ERROR = 500;
/** Set aside for each item's heading and for the notes under it. */
const FRAME = { bytes: 160, lines: 5 };

export async function runBatch(
  name: string,
  input: Input,
  signal: AbortSignal | undefined,
  ctx: ExtensionToolContext,
): Promise<AgentToolResult<{ batch: BatchRecord }>> {
  const tool = BATCH_TOOLS.get(name) ?? name;
  const calls = callsOf(tool, input);
  if (calls.length === 0 || calls.length > MOST_ITEMS) {
    throw new Error(`${name} takes 1 to ${MOST_ITEMS} items and was given ${calls.length}, so nothing ran.`);
  }
  const run = async ({ label, args }: (typeof calls)[number]) => {
    const { result, isError } = signal?.aborted ? ABORTED : await ctx.executeTool(tool, args);
    const text = textOf(result.content);
    const images = result.content.filter((block) => block.type === "image");
    const diff = (result.details as { diff?: string } | undefined)?.diff;
    return { label: label.replace(/\s+/g, " ").slice(0, LONGEST_LABEL).toWellFormed(), text, images, diff, isError };
  };
  // An edit may build on the one before.
  const outcomes = tool === "edit" ? await Array.fromAsync(calls, run) : await Promise.all(calls.map(run));

  const frames = outcomes.reduce((sum, { label }) => sum + Buffer.byteLength(label) + FRAME.bytes, 0);
  const maxBytes = fairShare(
    outcomes.map(({ text }) => Buffer.byteLength(text)),
    DEFAULT_MAX_BYTES - frames,
  );
  const maxLines = fairShare(
    outcomes.map(({ text }) => text.split("\n").length),
    DEFAULT_MAX_LINES - calls.length * FRAME.lines,
  );
  const failed = outcomes.filter(({ isError }) => isError).length;
  let text = failed > 0 ? `${failed} of ${calls.length} failed.` : "";
  const images: (typeof outcomes)[number]["images"] = [];
  const items = outcomes.map((outcome): BatchItem => {
    const { label, diff, isError } = outcome;
    text += `${text && "\n\n"}${isError ? "✗" : "✓"} ${label}\n`;
    const start = text.length;
    const { content, truncated, outputLines } = truncateHead(outcome.text, { maxBytes, maxLines });
    const wayOn =
      tool === "read"
        ? `Read on with offset=${Math.max(1, input.offset ?? 1) + outputLines}`
        : `Call ${tool} alone for the rest`;
    text += truncated ? `${content}\n[Cut to fit the batch. ${wayOn}.]` : content;
    if (images.length + outcome.images.length <= MOST_IMAGES) images.push(...outcome.images);
    else text += `\n[Image left out: a batch holds ${MOST_IMAGES}.]`;
    return {
      label,
      span: [start, text.length],
      ...(diff && { diff }),
      ...(isError && { error: outcome.text.slice(0, LONGEST_ERROR) }),
    };
  });
  return {
    content: [{ type: "text", text }, ...images],
    details: { batch: { version: 1, items } },
    isError: failed === calls.length,
  };
}

const ABORTED = {
  isError: true,
  result: { content: [{ type: "text", text: "Not run: aborted." }], details: undefined } as AgentToolResult<unknown>,
};

function callsOf(tool: string, { paths = [], offset, limit, edits = [], queries = [] }: Input) {
  if (tool === "read")
    return paths.map((path) => ({
      label: path,
      args: { path, ...(offset && { offset }), ...(limit && { limit }) } as object,
    }));
  if (tool === "edit")
    return edits.map(({ path, oldText, newText }) => ({
      label: path,
      args: { path, edits: [{ oldText, newText }] } as object,
    }));
  return queries.map((args) => ({
    label: args.path ? `${args.pattern} in ${args.path}` : args.pattern,
    args: args as object,
  }));
}

/** The largest cap under which the sizes add up to the budget, so that what small items leave goes to large ones. */
function fairShare(sizes: number[], budget: number): number {
  let left = budget;
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (sizes.length - index));
    if (size > share) return share;
    left -= size;
  }
  return budget;
}
