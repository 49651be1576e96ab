// Finds the project's files of secrets, and has the engine read each again when it changes.
import { statSync } from "node:fs";
import { orNothing, toNative } from "../../core/disk.ts";
import type { SecretListing, SecretSource } from "../../engine.ts";
import type { Steps } from "../../ui/sliced.ts";

/** The search goes outwards from the root, and ends here. */
const MAX_FOLDERS = 20_000;
/** For a home folder or the root of a disk, which are no project. */
export const MAX_FOLDERS_OUTSIDE_PROJECT = 200;
/** A larger file is data. */
const MAX_FILE_BYTES = 1 << 20;
/** So many folders and files, the nearest first, are checked for every result. All are checked for every prompt. */
const NEAR_FOLDERS = 16;
const NEAR_FILES = 32;
/** File systems round their times, so what changed this recently can change again and keep its stamp. */
const TIME_GRAIN_MS = 20;

type Kind = "file" | "folder";

export class Sources {
  readonly #learn: (source: SecretSource) => SecretListing;
  readonly #maxFolders: number;
  /** Each path with its stamp when it was last read. */
  readonly #stamps = { file: new Map<string, string | undefined>(), folder: new Map<string, string | undefined>() };
  readonly #unread = new Map<string, Kind>();

  constructor(learn: (source: SecretSource) => SecretListing, roots: string[], maxFolders = MAX_FOLDERS) {
    this.#learn = learn;
    this.#maxFolders = maxFolders;
    for (const root of roots) this.#add("folder", root);
    this.#readEnvironment();
  }

  /** Reads what is new. Any number of these may be under way. */
  *explore(): Steps<void, void> {
    for (const [path, kind] of this.#unread) yield this.#check(kind, path);
  }

  /** Brings up to date what a call is likely to have changed. */
  refresh(): void {
    for (const folder of this.#stamps.folder.keys().take(NEAR_FOLDERS)) this.#check("folder", folder);
    for (const file of this.#stamps.file.keys().take(NEAR_FILES)) this.#check("file", file);
    for (const [path, kind] of this.#unread) this.#check(kind, path);
  }

  /** The same for everything, since the user may have changed anything between two prompts. */
  *refreshAll(): Steps<void, void> {
    this.#readEnvironment();
    for (const kind of ["folder", "file"] as const) {
      for (const path of this.#stamps[kind].keys()) yield this.#check(kind, path);
    }
  }

  #add(kind: Kind, path: string): void {
    const stamps = this.#stamps[kind];
    if (stamps.has(path) || (kind === "folder" && stamps.size >= this.#maxFolders)) return;
    stamps.set(path, undefined);
    this.#unread.set(path, kind);
  }

  #check(kind: Kind, path: string): void {
    this.#unread.delete(path);
    const stats = orNothing(() => statSync(toNative(path), { throwIfNoEntry: false }));
    if (!stats || (kind === "file" && stats.size > MAX_FILE_BYTES)) return;
    const stamp = `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
    if (stamp === this.#stamps[kind].get(path)) return;
    this.#stamps[kind].set(path, Math.abs(Date.now() - stats.ctimeMs) < TIME_GRAIN_MS ? undefined : stamp);
    const { files, folders } = this.#learn(kind === "file" ? { file: path } : { folder: path });
    for (const file of files) this.#add("file", file);
    for (const folder of folders) this.#add("folder", folder);
  }

  #readEnvironment(): void {
    this.#learn({ environment: Object.entries(process.env as Record<string, string>).sort() });
  }
}
