// `/undo`, `/redo`, `/toolflow rollback` and `diff`, the line that sums a prompt up, and files that follow `/tree`.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Host } from "../../core/host.ts";

export function register(host: Host): void {
  const { pi, changes, commands } = host;
  commands.add({
    name: "rollback",
    argument: "[phase] [-- <path>…]",
    description: "Take back changes (also /undo, /redo)",
    run: async (argument, ctx) => (await import("./rollback.ts")).rollback(host, argument, ctx),
    choices: () => [...(changes.phases?.names() ?? []), "undo"].map((value) => ({ value })),
  });
  commands.add({
    name: "diff",
    argument: "[phase]",
    description: "Show the last prompt's changes, or the task's",
    run: async (argument, ctx) => (await import("./show.ts")).showDiff(host, argument, ctx),
  });
  pi.registerCommand("undo", {
    description: "Take back the file changes of the last prompt",
    handler: (typed, ctx) => commands.run(`rollback ${typed}`, ctx),
  });
  pi.registerCommand("redo", {
    description: "Bring back what the last /undo took back",
    handler: (typed, ctx) => commands.run(`rollback undo ${typed}`, ctx),
  });

  /** A task says itself what it has changed. */
  let isInTask = false;
  pi.on("agent_start", () => {
    isInTask ||= host.phase.current?.task !== undefined;
  });
  pi.on("agent_settled", async (_event, ctx) => {
    const made = changes.inRun.splice(0);
    const isToSum = made.length > 0 && !isInTask;
    isInTask = false;
    if (!isToSum) return;
    await host.attempt(ctx, "the changes could not be summed up", async () =>
      (await import("./show.ts")).sumUp(host, made, ctx),
    );
  });

  const offer = (from: string | null, to: string | null, ctx: ExtensionContext) =>
    host.attempt(ctx, "the files could not be taken along", async () =>
      (await import("./navigation.ts")).offer(host, from, to, ctx),
    );
  pi.on("session_tree", ({ oldLeafId, newLeafId }, ctx) => offer(oldLeafId, newLeafId, ctx));
  pi.on("session_before_fork", async ({ entryId, position }, ctx) => {
    const { sessionManager } = ctx;
    const to = position === "at" ? entryId : (sessionManager.getEntry(entryId)?.parentId ?? null);
    await offer(sessionManager.getLeafId(), to, ctx);
  });
}
