// Which tools get compact rows.
import * as sdk from "@earendil-works/pi-coding-agent";
import type { Display } from "../../core/display.ts";
import type { OutputMode, ToolOverride } from "../../engine.ts";

export const BUILT_IN = new Map<string, (cwd: string) => Pick<sdk.ToolRenderers, never>>([
  ["read", sdk.createReadToolDefinition],
  ["bash", sdk.createBashToolDefinition],
  ["powershell", sdk.createPowerShellToolDefinition],
  ["edit", sdk.createEditToolDefinition],
  ["write", sdk.createWriteToolDefinition],
  ["grep", sdk.createGrepToolDefinition],
  ["find", sdk.createFindToolDefinition],
  ["ls", sdk.createLsToolDefinition],
]);
const pisOwn = new Map<string, sdk.ToolRenderers | undefined>();

/** Returns nothing for a tool that keeps `others`, the renderers that it would have without ToolFlow. */
export function outputModeOf(
  tool: string,
  others: sdk.ToolRenderers | undefined,
  display: Display,
): OutputMode | undefined {
  if (!display.enabled) return undefined;
  const chosen = BUILT_IN.has(tool)
    ? display.registerToolOverrides.get(tool)
    : lookUp(tool, display.customToolOverrides);
  if (chosen) return chosen.enabled ? chosen.outputMode : undefined;
  return hasOwnRenderer(tool, others) ? undefined : "summary";
}

function lookUp(tool: string, overrides: Map<string, ToolOverride>): ToolOverride | undefined {
  const matches = (pattern: string) =>
    new RegExp(`^${pattern.replace(/[^\w*]/g, "\\$&").replace(/\*+/g, ".*")}$`).test(tool);
  return overrides.get(tool) ?? [...overrides].find(([pattern]) => pattern.includes("*") && matches(pattern))?.[1];
}

function hasOwnRenderer(tool: string, others: sdk.ToolRenderers | undefined): boolean {
  // Pi gives every MCP tool the same generic renderers.
  if (tool.startsWith("mcp__") || !(others?.renderCall || others?.renderResult)) return false;
  if (!pisOwn.has(tool)) pisOwn.set(tool, BUILT_IN.get(tool)?.("."));
  const own = pisOwn.get(tool);
  // Pi makes its shell renderers afresh for each row, so only their source tells them from an extension's.
  return `${others.renderCall}` !== `${own?.renderCall}` || `${others.renderResult}` !== `${own?.renderResult}`;
}
