// What ToolFlow has made of this session's results. It lives in their `details`, which Pi stores and never sends.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type DigestRecord, lastLogNumber, type RunRecord, recordsOf } from "../../core/digests.ts";
import type { Findings } from "../../engine.ts";

export class History {
  /** The digests on the current branch, oldest first. */
  readonly digests: DigestRecord[] = [];
  /** The highest number that a log of this session has had, on any branch. Numbers are never reused. */
  lastNumber = 0;
  readonly #findings = new Map<string, Findings | undefined>();

  constructor({ sessionManager }: ExtensionContext) {
    for (const record of recordsOf(sessionManager.getBranch())) this.add(record);
    this.lastNumber = lastLogNumber(sessionManager.getEntries());
  }

  add({ key, findings, digest }: RunRecord): void {
    this.#findings.set(key, findings);
    if (digest) this.digests.push(digest);
    this.lastNumber = Math.max(this.lastNumber, digest?.number ?? 0);
  }

  lastFindings(key: string): Findings | undefined {
    return this.#findings.get(key);
  }
}
