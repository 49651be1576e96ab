// When the changed files were last changed, and when the agent could have done it.
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { READERS } from "../../core/calls.ts";
import type { Timeline } from "../../engine.ts";
import type { Git } from "./checkpoints/git.ts";
import { type Change, shown } from "./checkpoints/restore.ts";

/** A codemode script writes through calls that the session does not hold. */
const mayWrite = (tool: string) => tool === "codemode" || !READERS.has(tool);

export function timelineOf(git: Git, changes: Change[], entries: SessionEntry[]): Timeline {
  const files = changes.flatMap(({ path }): Timeline["files"] => {
    const stats = git.stats(path);
    return stats ? [[shown(path), stats.ctimeMs]] : [];
  });
  const calls: Timeline["calls"] = [];
  let open: [number, number] | undefined;
  for (const entry of entries) {
    if (entry.type !== "message") continue;
    const [{ message }, at] = [entry, Date.parse(entry.timestamp)];
    // A call that Pi was killed in has no result, and ended at some time before the next message.
    if (open && (message.role === "toolResult" || open[1] === open[0])) open[1] = at;
    if (message.role !== "assistant") continue;
    open = message.content.some((it) => it.type === "toolCall" && mayWrite(it.name)) ? [at, at] : undefined;
    if (open) calls.push(open);
  }
  return { files, calls };
}
