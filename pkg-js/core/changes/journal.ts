// The order of calls and restores, as entries of Pi's session, so that it follows resume, fork and `/tree`.
import type { ExtensionAPI, SessionEntry } from "@earendil-works/pi-coding-agent";
import type { ChangeRecord, JournalEntry } from "../../engine.ts";
import { textOf } from "../../pi/messages.ts";
import type { Project } from "./project.ts";

const JOURNAL = "toolflow-changes";
const VERSION = 1;
const PROMPT_START = 200;

export function append({ pi }: { pi: ExtensionAPI }, entry: JournalEntry): void {
  pi.appendEntry(JOURNAL, { version: VERSION, ...entry });
}

/** Returns its id. */
export function storeRecord({ blobs }: Project, record: Partial<ChangeRecord>): string {
  const whole: ChangeRecord = { version: VERSION, changes: [], left: [], discarded: [], ...record, time: Date.now() };
  return blobs.write(Buffer.from(JSON.stringify(whole)));
}

/** The engine checks the shape of each. */
export function journalEntryOf(entry: SessionEntry): JournalEntry | undefined {
  if (entry.type === "message" && entry.message.role === "user") {
    return { kind: "prompt", text: textOf(entry.message.content).slice(0, PROMPT_START).toWellFormed() };
  }
  const data = entry.type === "custom" && entry.customType === JOURNAL ? Object(entry.data) : undefined;
  return data?.version === VERSION ? data : undefined;
}

export function journalOf(entries: SessionEntry[]): JournalEntry[] {
  return entries.flatMap((entry) => journalEntryOf(entry) ?? []);
}
