// What ToolFlow has made of this session's results. It lives in their `details`, which Pi stores and never sends.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type DigestRecord, type RunRecord, recordsOf } from "../../core/digests.ts";
import type { Findings } from "../../engine.ts";

export class History {
  /** The digests on the current branch, oldest first. */
  readonly digests: DigestRecord[] = [];
  readonly #findings = new Map<string, Findings | undefined>();

  constructor({ sessionManager }: ExtensionContext) {
    for (const record of recordsOf(sessionManager.getBranch())) this.add(record);
  }

  add({ key, findings, digest }: RunRecord): void {
    this.#findings.set(key, findings);
    if (digest) this.digests.push(digest);
  }

  lastFindings(key: string): Findings | undefined {
    return this.#findings.get(key);
  }
}
