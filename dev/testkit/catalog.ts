// The invented servers of tests/routing/catalog.jsonl, as an extension's tools.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { ExtensionAPI, ToolDefinition } from "@earendil-works/pi-coding-agent";

export interface CatalogTool {
  server: string;
  name: string;
  description: string;
  annotations: { readOnlyHint: boolean };
  inputSchema: ToolDefinition["parameters"];
}

export const CATALOG: CatalogTool[] = readFileSync(
  join(import.meta.dirname, "../../tests/routing/catalog.jsonl"),
  "utf8",
)
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

/** `mcp__forge__get_issue` for `forge/get_issue`. */
export const fullName = (name: string) => name.replace(/^(\w+)\//, "mcp__$1__");

/** Each tool answers with its own name, or fails when its `text` is "fail". */
export function install(pi: ExtensionAPI, tools = CATALOG, more: Partial<ToolDefinition> = {}): void {
  for (const { server, name, description, annotations, inputSchema } of tools) {
    pi.registerTool({
      ...{ name: fullName(`${server}/${name}`), label: name, description, annotations, parameters: inputSchema },
      namespace: { name: `mcp__${server}` },
      async execute(_id, input) {
        if ((input as { text?: string }).text === "fail") throw new Error(`${name} is down`);
        return { content: [{ type: "text", text: `ran ${name}` }], details: {} };
      },
      ...more,
    });
  }
}

export default (pi: ExtensionAPI) => install(pi);
