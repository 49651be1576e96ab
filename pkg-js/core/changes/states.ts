// One state of a path: what `lstat` says of it, and the id of its content.
import { hash } from "node:crypto";
import { fstatSync, lstatSync, readdirSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import type { PathClass, Version } from "../../engine.ts";
import { composed, orNothing, toNative } from "../disk.ts";

/** In a name that is not UTF-8, each byte past ASCII stands as this code point plus the byte. */
const ESCAPED_BYTE = 0x10ff00;
const ESCAPED_BYTES = /[\u{10ff80}-\u{10ffff}]/u;
/** An id that starts with this stands for a size and a time, since the content was not read. */
const UNREAD = "~";

const DATABASE = /(\.(db|sqlite3?|duckdb)|-wal|-shm)$/i;

export interface FileState {
  version: Version;
  class: PathClass;
  /** The protected link that leads here. */
  protectedAs?: string | undefined;
  stamp: Pick<Stats, "ctimeMs" | "mtimeMs" | "size" | "ino">;
  /** It changed so recently that another change could fall in the same tick of the file system's clock. */
  isFresh: boolean;
  /** Only for what is held in memory. */
  content?: Uint8Array | undefined;
}

export interface Difference {
  path: string;
  before: FileState | undefined;
  after: FileState | undefined;
}

/** As Node's file functions take it. */
export function native(path: string): string | Buffer {
  if (!ESCAPED_BYTES.test(path)) return toNative(path);
  const bytes = (letter: string) =>
    ESCAPED_BYTES.test(letter) ? Buffer.of((letter.codePointAt(0) ?? 0) - ESCAPED_BYTE) : Buffer.from(letter);
  return Buffer.concat([...path].map(bytes));
}

export function lstat(path: string): Stats | undefined {
  return orNothing(() => lstatSync(native(path), { throwIfNoEntry: false }));
}

/** A subfolder's name ends with a slash. Undefined if the folder is closed to us. */
export function namesOf(folder: string): string[] | undefined {
  const entries = orNothing(() => readdirSync(native(folder), { withFileTypes: true }));
  const names = entries?.map((entry) => composed(entry.name) + (entry.isDirectory() ? "/" : ""));
  if (!names?.some((name) => name.includes("\uFFFD"))) return names;
  const escaped = (name: Buffer) =>
    String.fromCodePoint(...[...name].map((byte) => (byte < 0x80 ? byte : ESCAPED_BYTE + byte)));
  return orNothing(() => readdirSync(native(folder), { withFileTypes: true, encoding: "buffer" }))?.map((entry) => {
    const name = Buffer.from(`${entry.name}`).equals(entry.name) ? `${entry.name}` : escaped(entry.name);
    return name + (entry.isDirectory() ? "/" : "");
  });
}

export const childOf = (folder: string, name: string) => `${folder === "/" ? "" : folder}/${name.replace(/\/$/, "")}`;
export const isWithin = (folder: string, path: string) => path === folder || path.startsWith(childOf(folder, ""));

/** How far a file's time may lag behind our clock. Some file systems keep only whole or even seconds. */
export const tickOf = (time: number) => (time % 1000 === 0 ? 2000 : 20);

export const isTrace = (pathClass: PathClass) => pathClass === "gitTrace" || pathClass === "gitCache";
export const isFolder = (state: FileState | undefined) => state?.version.id === "";
export const isUnread = ({ version }: FileState) => version.id.startsWith(UNREAD);

export function hasStamp({ stamp }: FileState, other: FileState["stamp"]): boolean {
  const { ctimeMs, mtimeMs, size, ino } = other;
  return stamp.ctimeMs === ctimeMs && stamp.mtimeMs === mtimeMs && stamp.size === size && stamp.ino === ino;
}

/** The path as it is now, with its content unread. `known` itself is returned if it still holds. A pipe counts as nothing. */
export function stateOf(path: string, pathClass: PathClass, known?: FileState): FileState | undefined {
  const stats = lstat(path);
  if (stats && known && !known.isFresh && hasStamp(known, stats)) return known;
  const kind = stats?.isDirectory() ? "folder" : stats?.isSymbolicLink() ? "link" : stats?.isFile() && "file";
  if (!stats || !kind) return undefined;
  const { ctimeMs, mtimeMs, size, ino } = stats;
  // Not the ctime, which even a chmod that changes nothing moves.
  const id = kind === "folder" && !isTrace(pathClass) ? "" : `${UNREAD}${size}-${mtimeMs}-${ino}`;
  const version: Version = { kind, id, mode: stats.mode & 0o7777, owner: [stats.uid, stats.gid] };
  if (kind === "file" && stats.nlink > 1) version.inode = `${ino}`;
  const isFresh = Math.abs(Date.now() - ctimeMs) < tickOf(ctimeMs);
  return {
    version,
    class: pathClass,
    protectedAs: known?.protectedAs,
    stamp: { ctimeMs, mtimeMs, size, ino },
    isFresh,
  };
}

/** A file's bytes or a link's target, if they can be read. */
export function contentOf(path: string, { version, stamp }: FileState): Buffer | undefined {
  // Closing a file drops every lock that this process has on it, which would corrupt another extension's database.
  const isOpenHere = (fd: string) => orNothing(() => fstatSync(Number(fd)).ino) === stamp.ino;
  if (DATABASE.test(path) && orNothing(() => readdirSync("/dev/fd"))?.some(isOpenHere)) return undefined;
  return orNothing(() => (version.kind === "link" ? readlinkSync(native(path), "buffer") : readFileSync(native(path))));
}

/** The same as git's, so that what a repository has already need not be stored. */
export function idOf(content: Uint8Array): string {
  return hash("sha1", Buffer.concat([Buffer.from(`blob ${content.length}\0`), content]));
}

export function isSameVersion(a: Version | undefined, b: Version | undefined): boolean {
  return a?.id === b?.id && a?.kind === b?.kind && a?.mode === b?.mode && `${a?.owner}` === `${b?.owner}`;
}
