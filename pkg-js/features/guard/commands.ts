// `/toolflow allow`, `disallow` and `displaced`.
import { relative } from "node:path";
import type { Host } from "../../core/host.ts";
import { Displaced } from "../../core/store/displaced.ts";
import { print } from "../../pi/output.ts";

const MAX_LISTED = 50;

export function addCommands(host: Host): void {
  host.commands.add({
    name: "allow",
    argument: "<path>",
    description: "Lift the guard from a path for this session",
    async run(argument, ctx) {
      if (!host.settings.guard?.enabled)
        return print(ctx, "The guard is switched off by toolflow.guard.enabled in settings.json.");
      const { policy } = host;
      if (argument) return print(ctx, `The guard is lifted from ${policy.allow(argument, ctx)} for this session.`);
      if (policy.allowed.size === 0) throw new Error("name a file or folder, as in /toolflow allow .env");
      await print(ctx, `The guard is lifted from: ${[...policy.allowed.keys()].join(", ")}`);
    },
  });

  host.commands.add({
    name: "disallow",
    description: "Guard everything again",
    async run(_argument, ctx) {
      host.policy.allowed.clear();
      await print(ctx, "Nothing is lifted from the guard now.");
    },
  });

  host.commands.add({
    name: "displaced",
    description: "List the kept versions of overwritten files",
    async run(_argument, ctx) {
      const all = new Displaced(host.changes.project(ctx).repository).list();
      const rows = all.slice(0, MAX_LISTED).map(({ time, path, reason, copy }) => {
        return `${new Date(time).toLocaleString()}  ${relative(ctx.cwd, path)}, ${reason}\n  ${copy}`;
      });
      if (all.length > MAX_LISTED) rows.push(`${all.length - MAX_LISTED} older ones are in the same folder.`);
      if (all.length > 0) rows.unshift("Newest first. To have a version back, copy it over the file.");
      await print(ctx, rows.join("\n") || "No version of this project's files has been displaced.");
    },
  });
}
