// What features that digest logs share: feeding the engine, and the record that a result carries in its `details`.
import { closeSync, openSync, readSync } from "node:fs";
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import type { Digester, Findings, Saving } from "../engine.ts";
import { runSliced, type Steps } from "../ui/sliced.ts";
import { isLogPath } from "./store/archive.ts";

const CHUNK_BYTES = 256 * 1024;
export const TITLE_LENGTH = 200;
// Shared by parallel calls: each chunk is read and fed with no pause between.
const chunk = Buffer.allocUnsafeSlow(CHUNK_BYTES);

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

export function recordOf(details: unknown): RunRecord | undefined {
  const record = (details as { toolflow?: RunRecord } | undefined)?.toolflow;
  return record?.version === RECORD_VERSION && isSound(record) ? record : undefined;
}

/** Checked without the engine, since rows are drawn from records. */
function isSound({ digest, findings }: RunRecord): boolean {
  const areCounts = (...values: unknown[]) => values.every((it) => Number.isSafeInteger(it) && Number(it) >= 0);
  if (digest !== undefined) {
    if (typeof digest?.title !== "string" || !isLogPath(digest.archive)) return false;
    const { logLines, logBytes, baselineBytes, baselineTokens, sentBytes, sentTokens } = digest.saving ?? {};
    if (!areCounts(digest.number, logLines, logBytes, baselineBytes, baselineTokens, sentBytes, sentTokens))
      return false;
  }
  if (!findings) return true;
  const { failures, testsRun, testsSkipped, areTests, finished, passed, digested } = findings;
  const are = (type: string, values: unknown) => Array.isArray(values) && values.every((it) => typeof it === type);
  return (
    are("string", failures) &&
    are("boolean", [areTests, finished, passed, digested]) &&
    areCounts(testsRun, testsSkipped, findings.fingerprint ?? 0, findings.streak ?? 0)
  );
}

export function recordsOf(entries: SessionEntry[]): RunRecord[] {
  return entries.flatMap((entry) =>
    entry.type === "message" && entry.message.role === "toolResult" ? (recordOf(entry.message.details) ?? []) : [],
  );
}

export function digestsOf(entries: SessionEntry[]): DigestRecord[] {
  return recordsOf(entries).flatMap(({ digest }) => digest ?? []);
}

export function feedFile(digester: Digester, path: string): Promise<void> {
  return runSliced(feeding(digester, path));
}

function* feeding(digester: Digester, path: string): Steps<void, void> {
  const file = openSync(path, "r");
  try {
    for (let length = readSync(file, chunk); length > 0; length = readSync(file, chunk)) {
      digester.feed(chunk.subarray(0, length));
      yield;
    }
  } finally {
    closeSync(file);
  }
}
