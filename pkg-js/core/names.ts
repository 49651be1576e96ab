// The names under which ToolFlow's own work stands in a session. They are stored, so they cannot change.
import type { SessionEntry } from "@earendil-works/pi-coding-agent";

export const END_TOOL = "end_phase";
export const LOADER = "mount_tools";
/** The section of the system prompt that lists the unmounted tools. */
export const INDEX_SECTION = "more_tools";
/** The type of the message that opens a phase. */
export const BRIEF = "toolflow-phase";
/** The type of the entries that hold a `Mark`. */
export const MARK = "toolflow-ledger";

/** A stored format: what the ledger could not tell from the transcript. Text and schemas are in estimated tokens. */
export interface Mark {
  version: 1;
  refused?: true;
  restores?: number;
  /** What was added to a tool's result. */
  added?: number;
  /** The schemas withheld from now on, and those declared on ToolFlow's account. */
  schemas?: [number, number];
}

export function markIn(entry: SessionEntry): Mark | undefined {
  const mark = entry.type === "custom" && entry.customType === MARK ? (entry.data as Mark | undefined) : undefined;
  return mark?.version === 1 ? mark : undefined;
}
