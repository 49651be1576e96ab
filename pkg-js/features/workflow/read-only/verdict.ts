// A read-only phase's verdict on a call before it runs.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { throughGateway } from "../../../core/calls.ts";
import type { Call, Refusal } from "../../../core/stages.ts";
import type { Flow } from "../flow.ts";

export function readOnlyVerdict(flow: Flow, call: Call, ctx: ExtensionContext): Refusal | undefined {
  const { task, host } = flow;
  const name = throughGateway(call).toolName;
  // A tool behind a gateway is not registered, so only its name tells what it does.
  const unknown = { name, readOnly: name === call.toolName ? false : undefined, isOwn: false, canAsk: ctx.hasUI };
  const tool = flow.tools().find((tool) => tool.name === name) ?? unknown;
  return task && host.policy.verdict({ readOnly: { analysis: call.analysis(), tool, task } }, ctx);
}
