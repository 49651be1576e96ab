// What ToolFlow has made of this session's results. It lives in their `details`, which Pi stores and never sends.
import type { ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import type { Findings, Saving } from "../../engine.ts";

export const RECORD_VERSION = 1;

/** A stored format: see docs/architecture.md before changing it. */
export interface RunRecord {
  version: typeof RECORD_VERSION;
  /** The tool and its input, hashed: equal for runs of the same command. */
  key: string;
  findings?: Findings;
  digest?: DigestRecord;
}

export interface DigestRecord {
  /** The start of the command, or the tool's name. */
  title: string;
  /** Relative to the project. */
  archive: string;
  number: number;
  saving: Saving;
}

export class History {
  /** The digests on the current branch, oldest first. */
  readonly digests: DigestRecord[] = [];
  /** The highest number that a log of this session has had, on any branch. Numbers are never reused. */
  lastNumber: number;
  readonly #findings = new Map<string, Findings | undefined>();

  constructor({ sessionManager }: ExtensionContext) {
    for (const record of recordsOf(sessionManager.getBranch())) this.add(record);
    this.lastNumber = digestsOf(sessionManager.getEntries()).reduce((last, { number }) => Math.max(last, number), 0);
  }

  add({ key, findings, digest }: RunRecord): void {
    this.#findings.set(key, findings);
    if (digest) this.digests.push(digest);
  }

  lastFindings(key: string): Findings | undefined {
    return this.#findings.get(key);
  }
}

export function digestsOf(entries: SessionEntry[]): DigestRecord[] {
  return recordsOf(entries).flatMap(({ digest }) => digest ?? []);
}

function recordsOf(entries: SessionEntry[]): RunRecord[] {
  return entries.flatMap((entry) => {
    if (entry.type !== "message" || entry.message.role !== "toolResult") return [];
    const record = (entry.message.details as { toolflow?: RunRecord } | undefined)?.toolflow;
    return record?.version === RECORD_VERSION ? [record] : [];
  });
}
