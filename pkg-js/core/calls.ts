// A tool call as the engine analyses it.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { ToolCall } from "../engine.ts";

/** Pi's tools that change no file. A codemode script can do so only through calls, which are checked one by one. */
export const READERS = new Set(["read", "grep", "find", "ls", "codemode", "tool_search"]);
const KNOWN_TOOLS = new Set(["bash", "powershell", "write", "edit"]);

type Request = { toolName: string; input: unknown };

export function callOf(pi: ExtensionAPI, event: Request): ToolCall {
  const prefix: unknown = pi.getSettings().shellCommandPrefix;
  const { toolName, input } = throughGateway(event);
  const tool = KNOWN_TOOLS.has(toolName) ? undefined : pi.getAllTools().find(({ name }) => name === toolName);
  const isFileTool = toolName === "write" || toolName === "edit";
  return {
    tool: toolName,
    // Half a surrogate pair is no JSON to the engine.
    input: JSON.stringify(isFileTool ? { path: (input as { path?: unknown }).path } : input, (_key, value) =>
      typeof value === "string" ? value.toWellFormed() : value,
    ),
    readOnly: READERS.has(toolName) || tool?.annotations?.readOnlyHint === true,
    shellPrefix: typeof prefix === "string" ? prefix : undefined,
  };
}

/** pi-mcp-adapter's one tool, `mcp`, stands for any of its servers' tools, and for actions such as `install`. */
export function throughGateway({ toolName, input }: Request): Request {
  if (toolName !== "mcp") return { toolName, input };
  const { tool, args = {}, action } = input as Record<string, unknown>;
  if (typeof action === "string") return { toolName: `mcp_${action}`, input };
  if (typeof tool !== "string") return { toolName, input };
  try {
    return { toolName: `mcp__${tool}`, input: typeof args === "string" ? JSON.parse(args) : args };
  } catch {
    return { toolName: `mcp__${tool}`, input: {} };
  }
}
