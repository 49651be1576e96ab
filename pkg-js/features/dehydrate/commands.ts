// `/toolflow logs` and `reset`.
import { existsSync } from "node:fs";
import { formatSize } from "@earendil-works/pi-coding-agent";
import type { DigestRecord } from "../../core/digests.ts";
import type { Host } from "../../core/host.ts";
import { inert, print } from "../../pi/output.ts";

export function addCommands(host: Host, digests: () => DigestRecord[]): void {
  host.commands.add({
    name: "logs",
    argument: "[n]",
    description: "View the latest full log, or the nth latest",
    choices: () =>
      digests()
        .toReversed()
        .map((digest, index) => ({ value: `${index + 1}`, description: titleOf(digest) })),
    async run(argument, ctx) {
      const all = digests();
      if (all.length === 0) return print(ctx, "No log has been digested in this session yet.");
      const digest = /^\d*$/.test(argument) ? all[all.length - Number(argument || 1)] : undefined;
      if (!digest) throw new Error(`give a number from 1 (the latest log) to ${all.length}.`);
      const file = host.store.archive(ctx).resolve(digest.archive);
      if (!existsSync(file)) throw new Error(`the log of "${titleOf(digest)}" has been deleted.`);
      const { showLog } = await import("../../ui/viewer/show.ts");
      const { logLines: lines, logBytes: bytes } = digest.saving;
      await showLog(ctx, { file, title: titleOf(digest), lines, bytes });
    },
  });

  host.commands.addToReset("Delete the session's logs", async (ctx) => {
    const logs = await host.store.archive(ctx).clear();
    if (logs.length === 0) return "This session has no logs to delete.";
    const size = formatSize(logs.reduce((total, { bytes }) => total + bytes, 0));
    return `Deleted ${logs.length} ${logs.length === 1 ? "log" : "logs"} of this session (${size}).`;
  });
}

function titleOf({ title }: DigestRecord): string {
  return inert(title).replace(/\s+/g, " ");
}
