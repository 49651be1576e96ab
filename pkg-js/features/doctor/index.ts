import type { Host } from "../../core/host.ts";

export function register(host: Host): void {
  const { pi } = host;
  host.commands.add({
    name: "doctor",
    description: "Check the installation and the settings",
    run: async (_argument, ctx) => (await import("./examine.ts")).examine(host, ctx),
  });
  host.commands.add({
    name: "display",
    description: "Show the display options in force",
    run: async (_argument, ctx) => (await import("./examine.ts")).examineDisplay(host, ctx),
  });

  let closeLog: (() => void) | undefined;
  pi.on("session_start", async (_event, ctx) => {
    closeLog?.();
    const { toolflow } = pi.getSettings() as { toolflow?: { debug?: unknown } };
    const isLogging = toolflow?.debug === true || host.display.options.debug;
    closeLog = isLogging ? (await import("./debug-log.ts")).openDebugLog(host, ctx) : undefined;
    // With the name taken twice, `/toolflow doctor` would go to the model as a prompt.
    if (pi.getCommands().some(({ name }) => name === "toolflow:1"))
      (await import("./extensions.ts")).tellName(host, ctx);
  });
}
