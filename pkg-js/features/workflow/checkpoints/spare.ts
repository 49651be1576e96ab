// Files that look new since a checkpoint, but were there then and ignored. A rollback must not delete them.
import type { Stats } from "node:fs";
import { posix } from "node:path";
import type { Git } from "./git.ts";
import type { Change } from "./restore.ts";
import { type Checkpoint, foldersAbove, type Ignored } from "./scan.ts";

/** What a file or folder keeps when it is moved or edited. A birth time tells it from a later user of its inode. */
const identityOf = (stats: Stats | undefined) => (stats?.birthtimeMs ? `${stats.ino}@${stats.birthtimeMs}` : "");

/** The topmost ignored files and folders, given the index that `checkpoint` was made from. */
export async function listIgnored(git: Git, index: string, { folders }: Checkpoint): Promise<Ignored[]> {
  const listed = await git.list(["ls-files", "-z", "-oi", "--directory", "--exclude-standard"], { index });
  // Git also lists a folder that merely holds nothing else.
  const known = new Set(folders.map(([path]) => path));
  const paths = listed.map((path) => path.replace(/\/$/, "")).filter((path) => !known.has(path));
  return paths.map((path) => [path, identityOf(git.stats(path))]);
}

/** `takenAt` is when `target` was kept. */
export async function olderFiles(git: Git, target: Checkpoint, now: Checkpoint, changes: Change[], takenAt: number) {
  const added = changes.filter(({ kind }) => kind === "A").map(({ path }) => path);
  if (added.length === 0) return [];
  const { ignored = [] } = target;
  const paths = new Set(ignored.map(([path]) => path));
  const identities = new Set(ignored.map(([, identity]) => identity).filter(Boolean));
  // An editor's save makes a new file, and some file systems record no birth. Then the name is all that is left.
  const vanished = new Set([...paths].filter((path) => !git.stats(path)).map((path) => posix.basename(path)));
  const wasIgnored = (path: string) =>
    paths.has(path) || vanished.has(posix.basename(path)) || identities.has(identityOf(git.stats(path)));
  const spared = new Set(added.filter((path) => [...foldersAbove(path), path].some(wasIgnored)));

  // Any other file from before the checkpoint has been moved in, unless it is one of the checkpoint's own.
  const own = new Set(changes.map(({ earlier }) => earlier?.object));
  const older = changes.filter(({ kind, path, object }) => {
    const birth = kind === "A" && !own.has(object) && git.stats(path)?.birthtimeMs;
    return birth && birth < takenAt;
  });
  const renames = ["diff-tree", "-r", "-z", "-M", "--diff-filter=R", "--name-only", target.tree, now.tree];
  const renamed = new Set(older.length > 0 ? await git.list(renames) : []);
  for (const { path } of older) if (!renamed.has(path)) spared.add(path);
  return [...spared];
}
