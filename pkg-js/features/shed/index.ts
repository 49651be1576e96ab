// Sheds what the model has finished with, before a request and before a compaction.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { READERS } from "../../core/calls.ts";
import { MARKER, REPLACEMENT_ENTRY, replacementOf } from "../../core/context/records.ts";
import { toNative } from "../../core/disk.ts";
import type { Host } from "../../core/host.ts";
import { compactionLimit } from "../../pi/history.ts";
import { addCommands } from "./commands.ts";
import { drawShed } from "./line.ts";

/** The engine would shed nothing from a smaller context, so it is not loaded. */
const SMALL_CONTEXT_TOKENS = 20_000;
/** Pi's estimate of the context and ours can differ a little. */
const LIMIT_SHARE = 0.97;
const ARCHIVE = /toolflow[/\\]+runs/;
const REFUSAL =
  `This call holds "${MARKER}", which marks text that was taken out of your context and is no part of any file or ` +
  "command. Nothing was run. Write the real text in its place; read the file again if you need it.";

export function register(host: Host): void {
  const { pi, context } = host;
  /** Pi copies all its settings for each look, so this is looked up once a prompt. */
  let limit: number | undefined;

  function shed(ctx: ExtensionContext, isRequestNext: boolean): void {
    host.attempt(ctx, "shedding failed", () => {
      const { tokens } = context.branch(ctx);
      const isFull = limit !== undefined && tokens > LIMIT_SHARE * limit;
      if ((isFull || (isRequestNext && tokens >= SMALL_CONTEXT_TOKENS)) && host.settings.shed?.enabled)
        context.replace(ctx, { reason: "shed", isAsked: false, limit: isFull ? limit : undefined });
      if (isRequestNext) context.tellIfCacheLost(ctx);
    });
  }

  pi.on("before_agent_start", (_event, ctx) => {
    limit = compactionLimit(pi, ctx);
    shed(ctx, true);
  });
  pi.on("turn_end", (event, ctx) => {
    if (event.outcome === "completed") shed(ctx, event.toolResults.length > 0 || event.continue);
  });
  // Pi compacts for a smaller window as the next prompt starts, before any hook for that prompt.
  pi.on("model_select", (_event, ctx) => {
    limit = compactionLimit(pi, ctx);
    if (ctx.isIdle()) shed(ctx, false);
  });

  // Pi lists a summary's files from the calls that it still sees.
  pi.on("session_before_compact", ({ preparation: { fileOps }, branchEntries }) => {
    const start = branchEntries.findLastIndex(({ type }) => type === "compaction") + 1;
    for (const { files, changed = [] } of branchEntries.slice(start).flatMap((it) => replacementOf(it) ?? [])) {
      for (const file of files) fileOps.read.add(toNative(file));
      for (const file of changed) fileOps.edited.add(toNative(file));
    }
  });

  host.pipeline.add({
    name: "shedding",
    verdict({ toolName, input, origin }, ctx) {
      if (READERS.has(toolName) || origin === "toolflow" || !JSON.stringify(input).includes(MARKER)) return undefined;
      // Where nothing was ever shed, the model cannot have copied a stub.
      if (!ctx.sessionManager.getBranch().some(replacementOf)) return undefined;
      return { reason: REFUSAL, cause: "it holds a stub of shed text" };
    },
    watch({ input: { path, paths, command } }, ctx) {
      if (ARCHIVE.test(`${path} ${paths} ${command}`))
        host.attempt(ctx, "shed output could not be archived again", () => context.restoreArchive(ctx));
    },
  });
  pi.registerEntryRenderer(REPLACEMENT_ENTRY, drawShed);
  addCommands(host);
}
