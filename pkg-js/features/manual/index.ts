import type { Host } from "../../core/host.ts";
import type { ToolCommand } from "./command.ts";

export function register(host: Host): void {
  let command: Promise<ToolCommand> | undefined;
  const load = () => (command ??= import("./command.ts").then(({ ToolCommand }) => new ToolCommand(host)));
  host.addInspector("tool", {
    description: "Run any tool by hand. The model sees none of it",
    getArgumentCompletions: async (typed) => (await load()).complete(typed),
    handler: async (typed, ctx) => (await load()).run(typed, ctx),
  });
}
