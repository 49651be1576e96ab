import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { READERS } from "../../core/calls.ts";
import type { Host } from "../../core/host.ts";
import type { Call } from "../../core/stages.ts";
import { judge } from "./after.ts";
import { addCommands } from "./commands.ts";

interface PiSettings {
  toolflow?: { guard?: { enabled?: unknown } };
}

export function register(host: Host): void {
  const { pi } = host;
  let settings: PiSettings | undefined;
  const piSettings = () => (settings ??= pi.getSettings() as PiSettings);
  // Read without the engine, so that the switch still works when the engine does not.
  const isOff = () => piSettings().toolflow?.guard?.enabled === false;

  function verdict(call: Call, ctx: ExtensionContext) {
    if (READERS.has(call.toolName) || isOff()) return undefined;
    const refusal = host.policy.verdict({ guard: call.analysis() }, ctx);
    host.debug?.("guard", { tool: call.toolName, verdict: refusal ? "refuse" : "allow", rule: refusal?.rule });
    return refusal;
  }

  pi.on("session_start", () => {
    settings = undefined;
  });
  host.pipeline.add({ name: "the guard", verdict });
  host.changes.policies.push({
    judge: async (compared, asker) =>
      isOff() ? undefined : judge(compared, asker, host.phase.current?.readOnly === true),
  });
  addCommands(host);
}
