// Brings an index up to date with the project. Git finds what changed; what it would not record is kept beside it.
import { accessSync, constants, readdirSync, type Stats } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { type Git, isIgnoreFile } from "./git.ts";

const MAX_FILE_BYTES = 64 << 20;
const MAX_NEW_BYTES = 2 * 2 ** 30;
/** Git compares times in whole seconds, so it can miss a change of mode this soon after another change. */
const RECENT_MS = 2000;
/** From this many files on, one pack is written much faster than an object for each. */
const PACK_FROM = 200;
/** How many files are looked at before the terminal gets a turn. */
const SLICE = 1000;

/** The project's files at one moment. A stored format: see docs/architecture.md before changing it. */
export interface Checkpoint {
  format: 1 | 2;
  tree: string;
  /** A file's mode is git's, less these bits, unless `modes` has it. */
  umask: number;
  modes: [string, number][];
  /** Every folder, with its mode. */
  folders: [string, number][];
  /** Files that are too large, or cannot be read. */
  skipped: string[];
  /** Only in format 2. */
  ignored?: Ignored[];
}

/** An ignored file or folder: its path, and its inode and birth time if the file system records that. */
export type Ignored = [path: string, identity: string];

export function isCheckpoint(read: Checkpoint | undefined): read is Checkpoint {
  if (read?.format !== 1 && read?.format !== 2) return false;
  const arePairs = (list: unknown, type: string) =>
    Array.isArray(list) && list.every((pair) => typeof pair?.[0] === "string" && typeof pair[1] === type);
  const hasLists = arePairs(read.modes, "number") && arePairs(read.folders, "number") && Array.isArray(read.skipped);
  return (
    hasLists && arePairs(read.ignored ?? [], "string") && /^\w{40,}$/.test(read.tree) && Number.isInteger(read.umask)
  );
}

/** What one scan leaves for the next. */
export interface Scanned {
  checkpoint: Checkpoint;
  recent: string[];
  /** Ignored files that the project's repository tracks, and those of them that are missing. */
  forced: string[];
  absent: string[];
}

export interface Scan {
  index: string;
  earlier: Scanned | undefined;
  maxFiles: number;
  /** The ignore rules, or what the project tracks, may differ from last time. */
  rulesChanged: boolean;
  /** Files to record even if they are ignored. */
  also: string[];
}

export class TooLarge extends Error {}

export const usualMode = (isExecutable: boolean, umask: number) => (isExecutable ? 0o777 : 0o666) & ~umask;

export async function scan(git: Git, { index, earlier, maxFiles, rulesChanged, also }: Scan): Promise<Scanned> {
  const folders = new Map(earlier?.checkpoint.folders);
  const [dirty, others] = await Promise.all([
    git.list(["diff-files", "-z", "--name-status", "--no-renames"], { index }),
    git.list(["ls-files", "-z", "--others", "--directory", "--exclude-standard"], { index }),
    inSlices([...folders.keys()], (path) => {
      const stats = git.stats(path);
      // What is reached through a link is not in the project. A folder comes before all that it holds.
      const isReached = !path.includes("/") || folders.has(path.slice(0, path.lastIndexOf("/")));
      if (stats?.isDirectory() && isReached) folders.set(path, stats.mode & 0o7777);
      else folders.delete(path);
    }),
  ]);
  const [changed, gone] = [new Set(others.filter((path) => !path.endsWith("/"))), new Set<string>()];
  for (let at = 0; at < dirty.length; at += 2) (dirty[at] === "D" ? gone : changed).add(dirty[at + 1] as string);

  // A folder that takes a file's place is in neither list.
  const tracked = dirty.filter((_, at) => at % 2 === 1);
  const replaced = tracked.filter((path) => git.stats(path)?.isDirectory() && isInFolders(path, folders));
  const ignored = await git.ignored(replaced);
  const fresh = others.filter((path) => path.endsWith("/")).map((path) => path.slice(0, -1));
  await walk(git, [...fresh, ...replaced.filter((path) => !ignored.has(path))], changed, folders, maxFiles);

  let forced = earlier?.forced ?? [];
  const rereadsRules = !earlier || rulesChanged || [...changed, ...gone].some(isIgnoreFile);
  if (rereadsRules) {
    const [anyway, nowIgnored, ignoredFolders] = await Promise.all([
      git.trackedAnyway(),
      git.list(["ls-files", "-z", "-ci", "--exclude-standard"], { index }),
      git.ignored([...folders.keys()]),
    ]);
    forced = anyway;
    const kept = new Set([...forced, ...also]);
    for (const path of nowIgnored.filter((path) => !kept.has(path))) {
      gone.add(path);
      changed.delete(path);
    }
    for (const path of ignoredFolders) folders.delete(path);
  }
  const isUnlinked = (path: string) => foldersAbove(path).every((folder) => git.stats(folder)?.isDirectory());
  const wanted = [...(rereadsRules ? forced : (earlier?.absent ?? [])), ...also];
  for (const path of wanted.filter((path) => git.stats(path) && isUnlinked(path))) {
    changed.add(path);
    gone.delete(path);
  }

  const umask = earlier?.checkpoint.umask ?? process.umask();
  const modes = new Map(earlier?.checkpoint.modes);
  const [recent, skipped, added]: [string[], string[], string[]] = [[], [], []];
  let bytes = 0;
  await inSlices([...new Set([...changed, ...(earlier?.recent ?? [])])], (path) => {
    if (gone.has(path)) return;
    const stats = git.stats(path);
    const isEntry = stats && (stats.isFile() || stats.isSymbolicLink());
    if (changed.has(path)) {
      if (!isEntry || !isKeepable(git, path, stats)) {
        if (isEntry) skipped.push(path);
        gone.add(path);
        return;
      }
      added.push(path);
      bytes += stats.size;
    }
    const mode = stats?.isFile() ? stats.mode & 0o7777 : undefined;
    if (mode === undefined || mode === usualMode((mode & 0o100) !== 0, umask)) modes.delete(path);
    else modes.set(path, mode);
    if (stats && Date.now() - stats.ctimeMs < RECENT_MS) recent.push(path);
  });
  if (bytes > MAX_NEW_BYTES) throw new TooLarge(`it has more than ${MAX_NEW_BYTES / 2 ** 30} GB that is not ignored`);
  for (const path of gone) modes.delete(path);

  if (gone.size > 0) await git.run(["update-index", "--force-remove", "-z", "--stdin"], { index, input: [...gone] });
  if (added.length > 0) {
    const config = added.length >= PACK_FROM ? ["core.bigFileThreshold=1"] : [];
    // In the index's own order, since each entry out of order moves all those after it.
    const input = added.sort();
    await git.run(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], { index, input, config });
  }
  const isSame = earlier && gone.size + added.length === 0;
  const tree = isSame ? earlier.checkpoint.tree : (await git.run(["write-tree", "--missing-ok"], { index })).trim();
  return {
    checkpoint: { format: 1, tree, umask, modes: [...modes], folders: [...folders], skipped },
    recent,
    forced,
    absent: forced.filter((path) => gone.has(path) || !git.stats(path)),
  };
}

/** From the top down. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

function isInFolders(path: string, folders: Map<string, number>): boolean {
  return foldersAbove(path).every((folder) => folders.has(folder));
}

/** Git would list neither empty folders nor what a nested repository holds, and could not stop at a limit. */
async function walk(git: Git, start: string[], files: Set<string>, folders: Map<string, number>, maxFiles: number) {
  for (let level = start; level.length > 0; ) {
    const found = new Map<string, boolean>();
    await inSlices(level, (folder) => {
      try {
        const entries = readdirSync(git.file(folder), { withFileTypes: true, encoding: "buffer" });
        folders.set(folder, (git.stats(folder)?.mode ?? 0o755) & 0o7777);
        for (const entry of entries) found.set(`${folder}/${entry.name.toString("latin1")}`, entry.isDirectory());
        found.delete(`${folder}/.git`);
      } catch {
        // It is gone again, or closed to us as it is to git.
      }
    });
    const ignored = await git.ignored([...found.keys()]);
    level = [];
    for (const [path, isFolder] of found) {
      if (ignored.has(path)) continue;
      if (isFolder) level.push(path);
      else files.add(path);
    }
    if (files.size > maxFiles || folders.size > maxFiles) break;
  }
  if (files.size <= maxFiles && folders.size <= maxFiles) return;
  throw new TooLarge(`it has more than ${maxFiles.toLocaleString("en")} files that are not ignored`);
}

function isKeepable(git: Git, path: string, stats: Stats): boolean {
  try {
    if (stats.isFile()) accessSync(git.file(path), constants.R_OK);
    return stats.size <= MAX_FILE_BYTES;
  } catch {
    return false;
  }
}

async function inSlices(paths: string[], visit: (path: string) => void): Promise<void> {
  for (const [at, path] of paths.entries()) {
    if (at % SLICE === 0) await setImmediate();
    visit(path);
  }
}
