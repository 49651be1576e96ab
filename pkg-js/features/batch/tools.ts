// What the model is told of the batch tools. Together they must stay under 400 tokens.
import type { ToolDefinition } from "@earendil-works/pi-coding-agent";

const string = { type: "string" };
const number = { type: "number" };
const list = (items: object) => ({ type: "array", items });
const object = (properties: object, ...required: string[]) => ({ type: "object", properties, required });
const QUERIES = object({ queries: list(object({ pattern: string, path: string }, "pattern")) }, "queries");
const EDIT = object({ path: string, oldText: string, newText: string }, "path", "oldText", "newText");

const TOOLS: Record<string, [description: string, parameters: object]> = {
  read_files: [
    "Read several files. offset and limit apply to each.",
    object({ paths: list(string), offset: number, limit: number }, "paths"),
  ],
  edit_files: [
    "Make several edits, in order. Each oldText must match once. One that fails stops no other.",
    object({ edits: list(EDIT) }, "edits"),
  ],
  grep_files: ["Search file contents for several regexes.", QUERIES],
  find_files: ["Find files by several globs.", QUERIES],
};

export function definitionOf(name: string): ToolDefinition {
  const [description = "", parameters] = TOOLS[name] ?? [];
  return {
    name,
    label: name,
    description,
    parameters: parameters as ToolDefinition["parameters"],
    defaultActive: false,
    // A script can loop over the plain tools, and gets their results whole.
    exposure: "model-only",
    annotations: { readOnlyHint: name !== "edit_files" },
    execute: async (_id, input, signal, _onUpdate, ctx) =>
      (await import("./run.ts")).runBatch(name, input as object, signal, ctx),
  };
}
