// The text of Pi's messages and tools, as the model gets it.
import type { SessionProjection, ToolInfo } from "@earendil-works/pi-coding-agent";

export type Message = SessionProjection["messages"][number];

export function textOf(content: string | { type: string; text?: string }[]): string {
  if (typeof content === "string") return content;
  const [first] = content;
  return content.length === 1 ? (first?.text ?? "") : content.flatMap(({ text }) => text ?? []).join("\n");
}

export function declarationOf(tool: Pick<ToolInfo, "name" | "description" | "parameters">): string {
  return JSON.stringify({ name: tool.name, description: tool.description, parameters: tool.parameters });
}

export function callText(call: { name: string; arguments: unknown }): string {
  return `${call.name}${JSON.stringify(call.arguments)}`;
}
