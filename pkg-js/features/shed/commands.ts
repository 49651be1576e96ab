// `/toolflow shed` and `/toolflow keep`.
import { existsSync } from "node:fs";
import { PINS_ENTRY, type Pins } from "../../core/context/records.ts";
import { toEngine, toNative } from "../../core/disk.ts";
import type { Host } from "../../core/host.ts";
import { pathOf } from "../../core/reads.ts";
import { print } from "../../pi/output.ts";
import { shortPath } from "../../ui/lines.ts";
import { shedLine } from "./line.ts";

export function addCommands({ commands, context, pi }: Host): void {
  commands.add({
    name: "shed",
    description: "Take what the model has finished with out of its context now",
    async run(_argument, ctx) {
      await ctx.waitForIdle();
      const record = context.replace(ctx, { reason: "shed", isAsked: true });
      if (!record) await print(ctx, "Nothing to shed: the model may still need all that it has.");
      else if (ctx.mode !== "tui") await print(ctx, shedLine(record));
    },
  });

  commands.add({
    name: "keep",
    argument: "[path]",
    description: "Never shed a file or folder; again to release it; alone, list them",
    async run(argument, ctx) {
      const { pins } = context.branch(ctx);
      const shown = (pin: string) => shortPath(toNative(pin), ctx.cwd) || ".";
      if (!argument) return print(ctx, pins.length > 0 ? `Kept: ${pins.map(shown).join(", ")}` : "No file is kept.");
      const spellings = [argument, argument.replace(/^@?(["']?)(.+)\1$/, "$2")].map((it) => pathOf(it, ctx.cwd));
      const path = spellings.find((it) => pins.includes(toEngine(it)) || existsSync(it));
      if (path === undefined) throw new Error("there is no such file or folder.");
      const pin = toEngine(path);
      const wasKept = pins.includes(pin);
      pi.appendEntry<Pins>(PINS_ENTRY, {
        version: 1,
        paths: wasKept ? pins.filter((it) => it !== pin) : [...pins, pin],
      });
      await print(
        ctx,
        wasKept ? `${shown(pin)} may be shed again.` : `What the model reads of ${shown(pin)} stays in its context.`,
      );
    },
  });
}
