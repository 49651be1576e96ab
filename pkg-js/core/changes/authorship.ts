// Who last changed what, as far as this Pi has seen. The engine says what is the agent's own, and this remembers it.
import { posix } from "node:path";
import type { Ownership, Version } from "../../engine.ts";
import {
  childOf,
  contentOf,
  type Difference,
  type FileState,
  hasStamp,
  idOf,
  isFolder,
  isSameVersion,
  lstat,
  namesOf,
  stateOf,
  tickOf,
} from "./states.ts";

/** So much of a folder is looked through for the work of others. */
const MOST_CHECKED = 20_000;

interface Edited {
  /** As a call or a restore last left it. */
  last: Version | undefined;
  /** What the agent found there, if that was not committed. */
  uncommitted: Version | undefined;
  isDiscarded?: boolean;
}

export class Authorship {
  /** When each file was last found changed while no call ran. */
  readonly byOthers = new Map<string, number>();
  readonly #own = new Map<string, FileState>();
  readonly #edited = new Map<string, Edited>();
  /** Every version that a call has left, by id and path, since a restore may bring any of them back. */
  readonly #leftByCalls = new Map<string, Edited>();
  /** When calls ran, in order. */
  readonly #calls: [start: number, end: number][] = [];

  /** Looks at the disk, since the user may have changed it at any time. That ends the claim for good. */
  isOwn(path: string): boolean {
    const own = this.#own.get(path);
    if (own && (isFolder(own) ? this.#holdsOnlyOwn(path) : isUnchanged(path, own))) return true;
    this.#own.delete(path);
    return false;
  }

  /** A `.git` counts as one file. */
  wasOwn({ path, before }: Difference): boolean {
    const repository = /^.*\/\.git(?=\/)/.exec(path)?.[0];
    if (repository) return this.#own.has(repository);
    return before !== undefined && this.#own.get(path)?.version.id === before.version.id;
  }

  /** The user's uncommitted version of a file, unless the user has been told that it is gone. */
  uncommitted({ path, before }: Difference, isCommitted: (version: Version) => boolean): Version | undefined {
    const edited = this.#edited.get(path);
    const isAsLeft = edited && edited.last?.id === before?.version.id;
    const found = isAsLeft ? edited.uncommitted : before?.version;
    const isGone = isAsLeft && edited.isDiscarded && found?.id !== before?.version.id;
    return found && !isGone && !isCommitted(found) ? found : undefined;
  }

  noteCalls(startedAt: number, endedAt: number, differences: Difference[], { own, foreign }: Ownership): void {
    this.#calls.push([startedAt, endedAt]);
    const claimed = new Set(own);
    for (const { path, after } of differences) {
      if (after && claimed.has(path)) this.#own.set(path, { ...after, content: undefined });
      else if (!isFolder(after)) this.#own.delete(path);
    }
    for (const path of foreign) this.#disown(path);
  }

  noteEdit(path: string, edited: Edited): void {
    this.#edited.set(path, edited);
    if (edited.last) this.#leftByCalls.set(edited.last.id + path, edited);
  }

  /** A version that no call is known to have left is the user's: their own, a merge, or one from before a resume. */
  noteRestore(path: string, last: Version | undefined): void {
    const known = last && this.#leftByCalls.get(last.id + path);
    this.#edited.set(path, { uncommitted: last, ...known, last });
  }

  /** A scan also finds what calls and restores have done since the one before. */
  noteOthers(differences: Difference[]): void {
    for (const { path, before, after } of differences) {
      const [edited, own] = [this.#edited.get(path), this.#own.get(path)];
      const isKnown = edited ? isSameVersion(edited.last, after?.version) : own && own.version.id === after?.version.id;
      const pathClass = (after ?? before)?.class;
      if (isKnown || isFolder(after) || pathClass === "gitCache") continue;
      this.#disown(path);
      const isProjects = pathClass === "project" || (pathClass === "protected" && !path.includes("/.git/"));
      if (after && isProjects) this.byOthers.set(path, after.stamp.ctimeMs + tickOf(after.stamp.ctimeMs));
    }
  }

  #disown(path: string): void {
    for (let entry = path; entry !== "/"; entry = posix.dirname(entry)) this.#own.delete(entry);
  }

  /** Programs fill a folder with more than is watched, so here the time of each file's last change decides. */
  #holdsOnlyOwn(top: string): boolean {
    const isInCall = (time: number) =>
      time <= (this.#calls.findLast(([start]) => start - tickOf(time) <= time)?.[1] ?? 0);
    const pending = [top];
    let checked = 0;
    for (const folder of pending) {
      for (const name of checked < MOST_CHECKED ? (namesOf(folder) ?? []) : []) {
        const path = childOf(folder, name);
        checked++;
        if (name.endsWith("/")) pending.push(path);
        else if (!path.endsWith("/.git/index") && !isInCall(lstat(path)?.ctimeMs ?? 0)) return false;
      }
    }
    return true;
  }
}

function isUnchanged(path: string, known: FileState): boolean {
  const now = stateOf(path, known.class);
  if (!now || now.version.kind !== known.version.kind) return false;
  if (!known.isFresh && hasStamp(known, now.stamp)) return true;
  const content = now.stamp.size === known.stamp.size && contentOf(path, now);
  return Boolean(content && idOf(content) === known.version.id);
}
