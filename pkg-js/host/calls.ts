// A tool call as the engine analyses it.
import type { ExtensionAPI, ToolCallEvent } from "@earendil-works/pi-coding-agent";
import type { ToolCall } from "../engine.ts";

/** Pi's tools that change no file. A codemode script can do so only through calls, which are checked one by one. */
export const READERS = new Set(["read", "grep", "find", "ls", "codemode", "tool_search"]);
const KNOWN_TOOLS = new Set(["bash", "powershell", "write", "edit"]);

/** `prefix` is Pi's `shellCommandPrefix`. */
export function callOf(pi: ExtensionAPI, { toolName, input }: ToolCallEvent, prefix: unknown): ToolCall {
  const tool = KNOWN_TOOLS.has(toolName) ? undefined : pi.getAllTools().find(({ name }) => name === toolName);
  const isFileTool = toolName === "write" || toolName === "edit";
  return {
    tool: toolName,
    // Half a surrogate pair is no JSON to the engine.
    input: JSON.stringify(isFileTool ? { path: (input as { path?: unknown }).path } : input, (_key, value) =>
      typeof value === "string" ? value.toWellFormed() : value,
    ),
    readOnly: tool?.annotations?.readOnlyHint === true,
    shellPrefix: typeof prefix === "string" ? prefix : undefined,
  };
}
