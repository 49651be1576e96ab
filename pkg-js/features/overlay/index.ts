// `/toolflow` with no argument.
import type { Host } from "../../core/host.ts";
import type { Library } from "./library.ts";

export function register(host: Host): void {
  const loadedAt = Date.now();
  let library: Library | undefined;
  let code: Promise<typeof import("./open.ts")> | undefined;
  const load = () => (code ??= import("./open.ts"));

  host.commands.setBare(async (ctx, help) => {
    const { Library, open } = await load();
    library ??= new Library(host.pi, loadedAt);
    await open(host, library, ctx, help);
  });

  // The code loads while the command is being typed, so that neither start-up nor Enter waits for it.
  host.pi.on("session_start", (_event, ctx) => {
    if (ctx.mode !== "tui") return;
    const stop = ctx.ui.onTerminalInput(() => {
      if (!ctx.ui.getEditorText().startsWith("/t")) return undefined;
      stop();
      // If it fails, the command says so.
      load().catch((error) => host.recover(error));
      return undefined;
    });
  });
}
