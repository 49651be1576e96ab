// The one line that tells the user of a shed.
import type { EntryRenderer } from "@earendil-works/pi-coding-agent";
import { type Replacement, replacementOf } from "../../core/context/records.ts";
import { counted, fit } from "../../ui/lines.ts";

const thousands = (tokens: number) => (tokens < 1000 ? `${Math.round(tokens)}` : `${Math.round(tokens / 1000)}k`);

export function shedLine({ saved, tokensBefore, calls, results, bodies, reasoning, trigger }: Replacement): string {
  const parts = [
    calls > 0 && counted(calls, "old call"),
    results > 0 && counted(results, "result"),
    bodies > 0 && counted(bodies, "edit body", "edit bodies"),
    reasoning > 0 && "old reasoning",
  ];
  const why = trigger === "compaction" ? " in place of a compaction" : "";
  return `Shed ~${thousands(saved)} of ${thousands(tokensBefore)} tokens${why}: ${parts.filter(Boolean).join(", ")}`;
}

export const drawShed: EntryRenderer = (entry, _options, theme) => {
  const record = replacementOf(entry);
  if (record?.reason !== "shed") return undefined;
  return { render: (width) => [fit(theme.fg("dim", ` ${shedLine(record)}`), width)], invalidate() {} };
};
