import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { READERS } from "../../core/calls.ts";
import type { Host } from "../../core/host.ts";
import type { Call, Note } from "../../core/stages.ts";
import type { Account } from "../../engine.ts";
import { messageOf } from "../../pi/output.ts";
import { addCommands } from "./commands.ts";
import { MAX_FOLDERS } from "./inventory.ts";
import { Project } from "./project.ts";

/** The inventory is brought up to date while the model thinks, once for a burst of calls. */
const REFRESH_DELAY_MS = 200;

interface PiSettings {
  toolflow?: { guard?: { enabled?: unknown } };
}

export function register(host: Host): void {
  const { pi } = host;
  let project: Project | undefined;
  let pendingRefresh: NodeJS.Timeout | undefined;
  const projectOf = (ctx: ExtensionContext) => (project ??= new Project(host, ctx));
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

  function verdict(call: Call, ctx: ExtensionContext) {
    if (READERS.has(call.toolName) || isOff()) return undefined;
    const refusal = host.policy.verdict({ guard: call.analysis() }, ctx);
    host.debug?.("guard", { tool: call.toolName, verdict: refusal ? "refuse" : "allow", rule: refusal?.rule });
    return refusal;
  }

  async function watch(call: Call, ctx: ExtensionContext): Promise<void> {
    if (READERS.has(call.toolName) || isOff()) return;
    const { guard, watch } = projectOf(ctx);
    const watched = guard.watch(call.analysis());
    if (watched) await watch.begin(call.toolCallId, watched.actors, watched.created);
    if (watch.inventory.isCutShort) {
      host.warnOnce(ctx, "inventory", `only the top ${MAX_FOLDERS} folders of this project are checked after a call.`);
    }
  }

  async function compare({ toolCallId: id }: Call, ctx: ExtensionContext, mayAsk: boolean): Promise<Note[]> {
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
    if (news.length > 0) host.debug?.("guard", { verdict: "protected files changed" });
    return news;
  }

  function reset(): void {
    clearTimeout(pendingRefresh);
    project?.watch.inventory.close();
    [project, pendingRefresh, settings] = [undefined, undefined, undefined];
  }

  pi.on("session_start", reset);
  // The first walk starts with the first prompt, and runs while the model answers.
  pi.on("agent_start", (_event, ctx) => (isOff() ? undefined : scheduleRefresh(ctx, 0)));

  pi.on("session_shutdown", reset);

  host.pipeline.add({ name: "the guard", verdict, watch, compare });
  addCommands(host, projectOf);
}
