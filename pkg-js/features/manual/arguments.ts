// A tool's arguments: mapped by the engine, then prepared and validated as Pi does for the model's.
import { type ToolCall, validateToolArguments } from "@earendil-works/pi-ai";
import type { ToolInfo } from "@earendil-works/pi-coding-agent";
import type { Arguments, Engine, Fault, TypedArguments } from "../../engine.ts";
import { messageOf } from "../../pi/output.ts";
import type { Tool } from "../../pi/reach.ts";

export type Input = ToolCall["arguments"];
export type Checked = { input: Input; fault?: undefined } | { fault: Fault };

/** Reads what was typed against one tool's schema. */
export type Signature = (typed: TypedArguments) => Arguments;

export function signatureOf(engine: Engine, { parameters }: Pick<ToolInfo, "parameters">): Signature {
  const { properties } = parameters as { properties?: object };
  return (typed) => engine.toolArguments(JSON.stringify(parameters), Object.keys(properties ?? {}), typed);
}

export function check(tool: Tool, { json = "{}", fault }: Arguments): Checked {
  return fault ? { fault } : validate(tool, JSON.parse(json));
}

export function validate(tool: Tool, given: unknown): Checked {
  try {
    const prepared = (tool.prepareArguments?.(given) ?? given) as Input;
    return { input: validateToolArguments(tool, { type: "toolCall", id: "", name: tool.name, arguments: prepared }) };
  } catch (error) {
    // Pi lists them as `  - edits.0.oldText: why`, and then repeats the arguments.
    const faults = messageOf(error).match(/(?<=^ {2}- ).+/gm);
    return { fault: { field: faults?.[0].split(/[.:]/)[0], message: faults?.join("; ") ?? messageOf(error) } };
  }
}
