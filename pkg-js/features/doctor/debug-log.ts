// The opt-in log of decisions, a JSON object a line. What features give it is names and verdicts, never content.
import { chmodSync, renameSync, statSync } from "node:fs";
import { type ExtensionContext, VERSION } from "@earendil-works/pi-coding-agent";
import { droppedErrors } from "../../core/disk.ts";
import type { Host } from "../../core/host.ts";
import { appendLines, storePath } from "../../core/store/files.ts";
import { messageOf } from "../../pi/output.ts";
import { oneLine } from "../../ui/lines.ts";

const FORMAT = 1;
/** Past this, the log takes the place of the one before it. */
const MAX_BYTES = 1 << 20;
const LONGEST_TEXT = 120;
const LONGEST_LIST = 100;

/** Sets `host.debug`, and returns what ends the logging. */
export function openDebugLog(host: Host, ctx: ExtensionContext): () => void {
  const { pi } = host;
  const session = ctx.sessionManager.getSessionId().slice(-8);
  host.debug = (topic, facts) => {
    try {
      append(JSON.stringify({ v: FORMAT, at: new Date(), session, topic, ...facts }, bounded));
    } catch (error) {
      host.debug = undefined;
      host.warnOnce(ctx, "debug log", `the debug log could not be written (${messageOf(error)}).`);
    }
  };
  host.debug("session", { pi: VERSION, mode: ctx.mode, phase: host.phase.current?.name });

  const noteDropped = (error: unknown) => host.debug?.("dropped error", { code: Object(error).code });
  droppedErrors.subscribe(noteDropped);

  let declared = new Set<string>();
  const listeners = [
    // The reason is left out, since it quotes the prompt.
    pi.events.on("tool-router:tool-selected", (data) => {
      const { name, source } = data as { name: string; source: string };
      host.debug?.("routing", { tool: name, source });
    }),
    pi.on("turn_start", () => {
      const now = new Set(pi.getActiveTools());
      const [mounted, unmounted] = [[...now.difference(declared)], [...declared.difference(now)]];
      if (mounted.length + unmounted.length > 0) host.debug?.("tools", { mounted, unmounted });
      declared = now;
    }),
    host.phase.onChange(({ phase, restored }) =>
      host.debug?.("phase", { name: phase?.name ?? "none", readOnly: phase?.readOnly, restored }),
    ),
  ];
  return () => {
    host.debug = undefined;
    droppedErrors.unsubscribe(noteDropped);
    for (const stop of listeners) stop();
  };
}

function append(line: string): void {
  const path = storePath("debug");
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isFile() && stats.mode & 0o077) chmodSync(path, 0o600);
  if (stats && stats.size + Buffer.byteLength(line) > MAX_BYTES) renameSync(path, `${path}.1`);
  appendLines(path, [line]);
}

function bounded(_key: string, value: unknown): unknown {
  if (typeof value === "string") return oneLine(value).slice(0, LONGEST_TEXT);
  if (!Array.isArray(value) || value.length <= LONGEST_LIST) return value;
  return [...value.slice(0, LONGEST_LIST), `and ${value.length - LONGEST_LIST} more`];
}
