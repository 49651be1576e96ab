import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Host } from "../../core/host.ts";
import { messageOf } from "../../pi/output.ts";
import { record, showStatement } from "./book.ts";
import { Schemas } from "./schemas.ts";

/** A session's line is written this often while it runs, so that a crash loses little, and when it ends. */
const WRITE_EVERY_MS = 300_000;

export function register(host: Host): void {
  const { pi } = host;
  const schemas = new Schemas(host);
  let isBehind = false;
  let writtenAt = performance.now();

  function safely(ctx: ExtensionContext, work: () => void): undefined {
    try {
      work();
    } catch (error) {
      host.recover(error);
      host.warnOnce(ctx, "ledger", `the savings could not be recorded (${messageOf(error)}).`);
    }
  }

  async function write(ctx: ExtensionContext): Promise<void> {
    // Until the engine has been needed, ToolFlow has neither saved nor cost a token.
    if (!isBehind || !host.hasEngine) return;
    [isBehind, writtenAt] = [false, performance.now()];
    safely(ctx, () => record(host, ctx));
  }

  // Pi sends a system message whenever the declared tools or the prompt change.
  pi.on("message_end", ({ message }, ctx) =>
    message.role === "system" ? safely(ctx, () => schemas.mark(ctx)) : undefined,
  );
  pi.on("turn_end", (_event, ctx) => {
    isBehind = true;
    // After the hook, so that the next request does not wait. A session that has ended meanwhile throws.
    if (performance.now() - writtenAt > WRITE_EVERY_MS) setImmediate(() => write(ctx).catch(() => {}));
  });
  pi.on("session_shutdown", (_event, ctx) => write(ctx));

  host.commands.add({
    name: "stats",
    description: "Show what ToolFlow saved and cost",
    run: async (_argument, ctx) => showStatement(host, ctx),
  });
}
