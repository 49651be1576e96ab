// An extension that tells tmux.ts, in Pi's footer, when Pi has started and how many runs have settled.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function ready(pi: ExtensionAPI): void {
  let runs = 0;
  pi.on("session_start", (_event, ctx) => ctx.ui.setStatus("ready", `[ready ${runs}]`));
  pi.on("agent_settled", (_event, ctx) => ctx.ui.setStatus("ready", `[ready ${++runs}]`));
}
