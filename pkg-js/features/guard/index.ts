import type { ExtensionContext, ToolCallEvent } from "@earendil-works/pi-coding-agent";
import { callOf, READERS } from "../../core/calls.ts";
import type { Host } from "../../core/host.ts";
import type { Account } from "../../engine.ts";
import { messageOf, warn } from "../../pi/output.ts";
import { addCommands } from "./commands.ts";
import { MAX_FOLDERS } from "./inventory.ts";
import { Project } from "./project.ts";

/** The inventory is brought up to date while the model thinks, once for a burst of calls. */
const REFRESH_DELAY_MS = 200;

interface PiSettings {
  toolflow?: { guard?: { enabled?: unknown } };
  shellCommandPrefix?: unknown;
}

export function register(host: Host): void {
  const { pi } = host;
  let project: Project | undefined;
  let pendingRefresh: NodeJS.Timeout | undefined;
  /** What the model has yet to be told. */
  const untold: string[] = [];
  const projectOf = (ctx: ExtensionContext) => (project ??= new Project(host, ctx.cwd));
  let settings: PiSettings | undefined;
  const piSettings = () => (settings ??= pi.getSettings() as PiSettings);
  // Read without the engine, so that the switch still works when the engine does not.
  const isOff = () => piSettings().toolflow?.guard?.enabled === false;

  function scheduleRefresh(ctx: ExtensionContext, delay: number): void {
    const { inventory } = projectOf(ctx).watch;
    pendingRefresh ??= setTimeout(async () => {
      pendingRefresh = undefined;
      // A walk that fails here is tried again by the next call, which can say so.
      await inventory.refresh().catch((error) => host.recover(error));
    }, delay).unref();
  }

  async function check(event: ToolCallEvent, ctx: ExtensionContext): Promise<string | undefined> {
    const { guard, watch } = projectOf(ctx);
    const verdict = guard.check(callOf(pi, event, piSettings().shellCommandPrefix));
    host.debug?.("guard", {
      tool: event.toolName,
      verdict: verdict.kind,
      rule: "rule" in verdict ? verdict.rule : undefined,
    });
    if (verdict.kind === "refuse") return verdict.reason;
    if (verdict.kind === "watch") await watch.begin(event.toolCallId, verdict.actors, verdict.created);
    if (watch.inventory.isCutShort) {
      host.warnOnce(ctx, "inventory", `only the top ${MAX_FOLDERS} folders of this project are checked after a call.`);
    }
    return undefined;
  }

  /** Without an id, ends every call that is still open. */
  async function finish(id: string | undefined, ctx: ExtensionContext, mayAsk = true): Promise<void> {
    const watch = project?.watch;
    const accounts: (Account | undefined)[] = [];
    const toBoth = (text: string) => ({ model: text, user: text, restored: 0 });
    if (watch?.isOpen(id)) {
      try {
        accounts.push(await watch.end(id, ctx, mayAsk));
      } catch (error) {
        host.recover(error);
        const cause = messageOf(error);
        accounts.push(toBoth(`ToolFlow's guard could not check the protected files after this call (${cause}).`));
      }
      scheduleRefresh(ctx, REFRESH_DELAY_MS);
    }
    const news = [...accounts, ...(watch?.rescue.save() ?? []).map(toBoth)].filter((one) => one !== undefined);
    if (news.length === 0) return;
    host.debug?.("guard", { verdict: "protected files changed" });
    warn(ctx, news.map(({ user }) => user).join("\n"));
    untold.push(...news.map(({ model }) => model));
    const restores = accounts[0]?.restored;
    if (restores) host.mark({ restores });
  }

  function reset(): void {
    clearTimeout(pendingRefresh);
    project?.watch.inventory.close();
    [project, pendingRefresh, settings] = [undefined, undefined, undefined];
  }

  pi.on("session_start", reset);
  // The first walk starts with the first prompt, and runs while the model answers.
  pi.on("agent_start", (_event, ctx) => (isOff() ? undefined : scheduleRefresh(ctx, 0)));

  pi.on("tool_call", async (event, ctx) => {
    if (READERS.has(event.toolName) || isOff()) return undefined;
    try {
      const reason = await check(event, ctx);
      return reason === undefined ? undefined : host.refuse(reason);
    } catch (error) {
      host.recover(error);
      const cause = `could not check this call (${messageOf(error)})`;
      host.warnOnce(ctx, "guard", `the guard ${cause}, so it was refused.`);
      return { block: true, reason: `ToolFlow's guard ${cause}, so nothing ran. Try it again in a simpler form.` };
    }
  });

  pi.on("tool_result", async (event, ctx) => {
    await finish(event.toolCallId, ctx);
    // The model never sees a nested call's result, so the news waits for that of the outer call.
    if (event.parentToolCallId || untold.length === 0) return undefined;
    return host.withNote(event, untold.splice(0).join("\n"));
  });

  // A call that another extension refuses, or that is aborted before it starts, has no result.
  pi.on("tool_execution_end", (event, ctx) => finish(event.toolCallId, ctx));
  pi.on("turn_end", async (_event, ctx) => {
    await finish(undefined, ctx);
    if (untold.length === 0) return;
    pi.sendMessage(
      { customType: "toolflow-guard", content: untold.splice(0).join("\n"), display: false },
      { triggerTurn: false },
    );
  });
  pi.on("session_shutdown", async (_event, ctx) => {
    await finish(undefined, ctx, false);
    reset();
  });

  addCommands(host, projectOf);
}
