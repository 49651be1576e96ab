// An extension that shows, in Pi's footer, how many milliseconds the session took to start. It loads last.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function uptime(pi: ExtensionAPI): void {
  pi.on("session_start", (_event, ctx) => ctx.ui.setStatus("uptime", `[after ${Math.round(performance.now())}]`));
}
