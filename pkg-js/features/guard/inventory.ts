// Where the project's protected files are. It is kept up between calls, so that no call waits for a walk but the first.
import { posix } from "node:path";
import { runSliced, type Steps } from "../../core/sliced.ts";
import { isSameStamp, type Stamp, stampOf } from "../../core/versions.ts";
import type { Folder, Guard, Watched } from "../../engine.ts";

export const MAX_FOLDERS = 50_000;
/** So many folders from the top are looked at again before every call, along with those that hold protected files. */
const NEAR_FOLDERS = 48;
/** The longest that a walk keeps Pi from anything else. */
const SLICE_MS = 2;

interface Surveyed extends Folder {
  stamp: Stamp;
}

export class Inventory {
  readonly #guard: () => Guard;
  /** From the top down. */
  readonly #folders = new Map<string, Surveyed>();
  /** The folders that hold protected files. */
  readonly #holding = new Map<string, Watched[]>();
  readonly #suspects = new Set<string>();
  #walk: Promise<void> | undefined;
  readonly #closing = new AbortController();
  hasWalked = false;
  isCutShort = false;
  /** The last look found more new folders than it had time for. */
  isBehind = false;

  constructor(guard: () => Guard) {
    this.#guard = guard;
  }

  /** Walks the whole project in slices, listing only the folders that have changed. */
  refresh(): Promise<void> {
    this.#walk ??= runSliced(this.#walkAll(), { signal: this.#closing.signal, sliceMs: SLICE_MS }).finally(() => {
      this.#walk = undefined;
    });
    return this.#walk;
  }

  /** As `refresh`, but never content with a walk that began earlier. */
  async refreshAnew(): Promise<void> {
    await this.#walk;
    await this.refresh();
  }

  close(): void {
    this.#closing.abort();
  }

  /** Says that a protected file may have appeared at or under a path. */
  suspect(path: string): void {
    let folder = posix.dirname(path);
    while (!this.#folders.has(folder) && folder !== posix.dirname(folder)) folder = posix.dirname(folder);
    if (this.#folders.has(folder)) this.#suspects.add(folder);
  }

  /** The protected files, after a look at the places where new ones are likely. */
  files(): Watched[] {
    const pending = new Set([...this.#folders.keys().take(NEAR_FOLDERS), ...this.#holding.keys(), ...this.#suspects]);
    this.#suspects.clear();
    const limit = pending.size + 4 * NEAR_FOLDERS;
    for (const folder of pending) {
      const known = this.#folders.get(folder);
      const now = this.#survey(folder);
      if (now === known) continue;
      for (const inner of now?.folders ?? []) if (!this.#folders.has(inner) && pending.size < limit) pending.add(inner);
    }
    this.isBehind = pending.size >= limit;
    return [...this.#holding.values()].flat();
  }

  *#walkAll(): Steps<void, void> {
    const reached = new Set([this.#guard().root()]);
    for (const folder of reached) {
      for (const inner of this.#survey(folder)?.folders ?? []) if (reached.size < MAX_FOLDERS) reached.add(inner);
      yield;
    }
    // What `files` has added meanwhile stays, and what is gone goes.
    for (const folder of this.#folders.keys()) if (!reached.has(folder)) this.#survey(folder);
    this.isCutShort = reached.size >= MAX_FOLDERS;
    this.hasWalked = true;
  }

  #survey(folder: string): Surveyed | undefined {
    const [known, stamp] = [this.#folders.get(folder), stampOf(folder)];
    if (known && !known.stamp.isFresh && isSameStamp(known.stamp, stamp)) return known;
    const now = stamp?.stats.isDirectory() ? { ...this.#guard().survey(folder), stamp } : undefined;
    if (now) this.#folders.set(folder, now);
    else this.#folders.delete(folder);
    if (now?.files.length) this.#holding.set(folder, now.files);
    else this.#holding.delete(folder);
    return now;
  }
}
