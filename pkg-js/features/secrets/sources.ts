// Finds the project's files of secrets, and has the engine read each again when it changes.
import { statSync } from "node:fs";
import { orNothing, toNative } from "../../core/disk.ts";
import type { Steps } from "../../core/sliced.ts";
import type { SecretListing, SecretSource } from "../../engine.ts";

/** The search goes outwards from the root, and ends here. */
const MAX_FOLDERS = 20_000;
/** For a home folder or the root of a disk, which are no project. */
export const MAX_FOLDERS_OUTSIDE_PROJECT = 200;
/** So many folders, the nearest first, are checked for every result. All are checked for every prompt. */
const NEAR_FOLDERS = 24;
/** File systems round their times, so what changed this recently can change again and keep its stamp. */
const TIME_GRAIN_MS = 20;

export class Sources {
  readonly #learn: (source: SecretSource) => SecretListing;
  readonly #maxFolders: number;
  /** Each with its stamp when it was last read. */
  readonly #files = new Map<string, string | undefined>();
  readonly #folders = new Map<string, string | undefined>();
  /** Those that have never been listed. */
  readonly #pending = new Set<string>();

  constructor(learn: (source: SecretSource) => SecretListing, roots: string[], maxFolders = MAX_FOLDERS) {
    this.#learn = learn;
    this.#maxFolders = maxFolders;
    for (const root of roots) this.#add(root);
    this.#readEnvironment();
  }

  /** Lists the folders that are new. Any number of these may be under way. */
  *explore(): Steps<void, void> {
    for (const folder of this.#pending) {
      this.#checkFolder(folder);
      yield;
    }
  }

  /** Brings up to date what a call is likely to have changed. */
  refresh(): void {
    for (const folder of this.#folders.keys().take(NEAR_FOLDERS)) this.#checkFolder(folder);
    for (const folder of this.#pending) this.#checkFolder(folder);
    for (const [file, stamp] of this.#files) {
      const now = stampOf(file);
      if (now === stamp && now !== undefined) continue;
      this.#files.set(file, now);
      this.#learn({ file });
    }
  }

  /** The same for everything, since the user may have changed anything between two prompts. */
  *refreshAll(): Steps<void, void> {
    this.#readEnvironment();
    for (const folder of this.#folders.keys()) {
      this.#checkFolder(folder);
      yield;
    }
  }

  #add(folder: string): void {
    if (this.#folders.has(folder) || this.#folders.size >= this.#maxFolders) return;
    this.#folders.set(folder, undefined);
    this.#pending.add(folder);
  }

  #checkFolder(folder: string): void {
    const now = stampOf(folder);
    this.#pending.delete(folder);
    if (now === this.#folders.get(folder) && now !== undefined) return;
    this.#folders.set(folder, now);
    const { files, folders } = this.#learn({ folder });
    for (const file of files) if (!this.#files.has(file)) this.#files.set(file, undefined);
    for (const inner of folders) this.#add(inner);
  }

  #readEnvironment(): void {
    this.#learn({ environment: Object.entries(process.env as Record<string, string>).sort() });
  }
}

/** Changes whenever the file does, or the names in the folder. Undefined while that cannot be relied on. */
function stampOf(path: string): string | undefined {
  const stats = orNothing(() => statSync(toNative(path), { throwIfNoEntry: false }));
  if (!stats) return "missing";
  return Math.abs(Date.now() - stats.ctimeMs) < TIME_GRAIN_MS
    ? undefined
    : `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
}
