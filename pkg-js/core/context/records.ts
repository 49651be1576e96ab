// What the context leaves in the session, and how a stub is known.
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import type { ReplacedCounts, ShedTrigger } from "../../engine.ts";
import type { Message } from "../../pi/messages.ts";

/** As in `src/context/item.rs`. */
export const MARKER = "[toolflow-shed:";
export const REPLACEMENT_ENTRY = "toolflow-context";
export const PINS_ENTRY = "toolflow-pins";

/** A stored format: one batch of changes to history. Pi's `context_edit` entries follow it. */
export interface Replacement extends ReplacedCounts {
  version: 1;
  reason: "shed" | "handOff" | "staleReasoning";
  trigger?: ShedTrigger | undefined;
  /** Estimated tokens of the conversation, and how many fewer it has now. */
  tokensBefore: number;
  saved: number;
  /** The log, and the entries of the results that it has. */
  archive?: string | undefined;
  archived?: string[];
  /** The files whose reads went, and those whose writes and edits did. */
  files: string[];
  changed?: string[];
}

/** A stored format: all the files and folders that are pinned from here on. */
export interface Pins {
  version: 1;
  paths: string[];
}

const areStrings = (values: unknown) => Array.isArray(values) && values.every((it) => typeof it === "string");

export function replacementOf(entry: SessionEntry): Replacement | undefined {
  if (entry.type !== "custom" || entry.customType !== REPLACEMENT_ENTRY) return undefined;
  const { version, saved, tokensBefore, files, changed = [], archived = [] } = Object(entry.data) as Replacement;
  const isSound = [saved, tokensBefore].every(Number.isFinite) && [files, changed, archived].every(areStrings);
  return version === 1 && isSound ? (entry.data as Replacement) : undefined;
}

export function pinsOf(entry: SessionEntry): string[] | undefined {
  if (entry.type !== "custom" || entry.customType !== PINS_ENTRY) return undefined;
  const { version, paths } = Object(entry.data) as Pins;
  return version === 1 && areStrings(paths) ? paths : undefined;
}

export function isStub(message: Message): boolean {
  const first = message.role === "toolResult" ? message.content[0] : undefined;
  return first?.type === "text" && first.text.startsWith(MARKER);
}
