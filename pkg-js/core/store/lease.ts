// Which logs are in use. Beside the logs, each session that needs some has a file `<session>.lease`, which names the
// sessions that wrote them and, while it is open, its process. The file's time is that of the session's last use.
import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Kept } from "../../engine.ts";
import { keptIn, readRecord, writeWhole } from "./files.ts";

const VERSION = 1;
/** With the drafts that a killed Pi left. */
const LEASE_NAME = /^\w+\.lease(\.draft-[\w-]+)?$/;
/** If Pi is killed, the logs seem at most this much older than they are. */
const RENEW_AFTER_MS = 3_600_000;

/** A stored format. */
interface Stored {
  version: number;
  sessions: string[];
  pid?: number;
}

export class Lease {
  readonly folder: string;
  readonly sessions = new Set<string>();
  readonly #file: string;
  #written: { at: number; sessions: number } | undefined;

  constructor(folder: string, session: string) {
    this.folder = folder;
    this.#file = join(folder, `${session}.lease`);
  }

  get isDue(): boolean {
    const { at = 0, sessions = 0 } = this.#written ?? {};
    return this.sessions.size > sessions || (sessions > 0 && Date.now() - at > RENEW_AFTER_MS);
  }

  /** It will be written again, as it must be if its file has gone with the folder. */
  forget(): void {
    this.#written = undefined;
  }

  drop(session: string): void {
    this.sessions.delete(session);
    this.forget();
    if (this.sessions.size === 0) rmSync(this.#file, { force: true });
  }

  renew(): void {
    this.#write(process.pid);
    this.#written = { at: Date.now(), sessions: this.sessions.size };
  }

  release(): void {
    this.#write(undefined);
  }

  #write(pid: number | undefined): void {
    writeWhole(this.#file, JSON.stringify({ version: VERSION, sessions: [...this.sessions], pid } satisfies Stored));
  }
}

/** The logs, each as young as the last use of a session that needs it, and the leases, which expire with them. */
export async function withLeases(logs: Kept[], sessionOf: (path: string) => string, own: Lease): Promise<Kept[]> {
  const leases = await keptIn(own.folder, LEASE_NAME);
  const open = new Set(own.sessions);
  const idleSeconds = new Map<string, number>();
  for (const lease of leases) {
    const stored = readRecord<Stored>(lease.path, (it) => it.version === VERSION && Array.isArray(it.sessions));
    // It takes no room to speak of, so only its age removes it.
    Object.assign(lease, { bytes: 0, inUse: isRunning(stored?.pid) });
    for (const session of stored?.sessions ?? []) {
      if (lease.inUse) open.add(session);
      idleSeconds.set(session, Math.min(lease.ageSeconds, idleSeconds.get(session) ?? Infinity));
    }
  }
  // Youngest first, which decides among the logs of one session.
  for (const log of logs.sort((a, b) => a.ageSeconds - b.ageSeconds)) {
    log.inUse = open.has(sessionOf(log.path));
    log.ageSeconds = Math.min(log.ageSeconds, idleSeconds.get(sessionOf(log.path)) ?? Infinity);
  }
  return [...logs, ...leases];
}

function isRunning(pid: number | undefined): boolean {
  try {
    // Signal 0 only asks whether there is such a process.
    return pid !== undefined && pid > 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
}
