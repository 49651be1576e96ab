// One state of a file: remembering it, telling whether it still holds, and putting it back.
import {
  chmodSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  rmdirSync,
  rmSync,
  type Stats,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { posix } from "node:path";
import { statsOf, toNative } from "./disk.ts";

const MAX_FILE_BYTES = 64 << 20;

/** What `lstat` said, which shows a later change without a read. */
export interface Stamp {
  stats: Stats;
  /** It was changed so recently that another change could fall in the same tick of the file system's clock. */
  isFresh: boolean;
}

export interface Version extends Stamp {
  /** The file's bytes or the link's target. Missing for anything else, or if it is too large or unreadable. */
  content?: Buffer;
}

export function stampOf(path: string): Stamp | undefined {
  const stats = statsOf(path);
  const tick = stats && stats.ctimeMs % 1000 === 0 ? 2000 : 20;
  return stats && { stats, isFresh: Math.abs(Date.now() - stats.ctimeMs) < tick };
}

export function isSameStamp(a: Stamp | undefined, b: Stamp | undefined): boolean {
  if (!a || !b) return a === b;
  const [x, y] = [a.stats, b.stats];
  return x.ctimeMs === y.ctimeMs && x.mtimeMs === y.mtimeMs && x.size === y.size && x.ino === y.ino;
}

/** The file as it is now. `known` itself is returned, without a read, if it still holds. */
export function versionOf(path: string, known?: Version): Version | undefined {
  const stamp = stampOf(path);
  if (!stamp) return undefined;
  if (known && !known.isFresh && isSameStamp(known, stamp)) return known;
  try {
    if (stamp.stats.isSymbolicLink()) return { ...stamp, content: readlinkSync(toNative(path), "buffer") };
    const isReadable = stamp.stats.isFile() && stamp.stats.size <= MAX_FILE_BYTES;
    return isReadable ? { ...stamp, content: readFileSync(toNative(path)) } : stamp;
  } catch {
    return stamp;
  }
}

export function isSameVersion(a: Version | undefined, b: Version | undefined): boolean {
  if (a === b) return true;
  if (!a || !b) return false;
  const [x, y] = [a.stats, b.stats];
  // The kind of entry, and whether its owner may read and run it.
  const nature = 0o170500;
  if ((x.mode & nature) !== (y.mode & nature)) return false;
  if (a.content && b.content) return a.content.equals(b.content);
  // Not the ctime, which even a chmod that changes nothing moves.
  return !a.content && !b.content && x.mtimeMs === y.mtimeMs && x.size === y.size && x.ino === y.ino;
}

/** Writes no temporary file, which would leave the content in the project under a name that git does not ignore. */
export function restore(path: string, { stats, content }: Version): void {
  if (!content) throw new Error("its content was not remembered");
  for (let folder = posix.dirname(path); folder !== posix.dirname(folder); folder = posix.dirname(folder)) {
    if (statsOf(folder)?.isSymbolicLink()) throw new Error(`${folder} has become a link`);
  }
  const file = toNative(path);
  mkdirSync(toNative(posix.dirname(path)), { recursive: true });
  const present = statsOf(path);
  // The same file is written in place, for the sake of its other names and of whatever has it mounted.
  const isSameFile = stats.isFile() && present?.isFile() && present.ino === stats.ino && (present.mode & 0o200) !== 0;
  if (present?.isDirectory()) rmdirSync(file);
  else if (!isSameFile) rmSync(file, { force: true });
  if (stats.isSymbolicLink()) {
    symlinkSync(content, file);
    return;
  }
  writeFileSync(file, content, { mode: 0o600, flag: isSameFile ? "w" : "wx" });
  chmodSync(file, stats.mode & 0o7777);
}
