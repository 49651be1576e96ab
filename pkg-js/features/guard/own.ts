// The protected files that the agent's own calls have made, as those calls left them. In doubt a file is not among them.
import type { Stats } from "node:fs";
import { posix } from "node:path";
import { statsOf } from "../../core/disk.ts";
import { isSameVersion, stampOf, type Version, versionOf } from "../../core/versions.ts";
import type { Actors, Guard, Watched } from "../../engine.ts";
import { mayComeFromGit } from "./git.ts";

/** How far the file system's clock may lag behind ours. */
const TICK_MS = 10;
/** A write that comes later than this, in a long call, may be the user's. */
const PROMPT_MS = 2000;

export interface Memory {
  file: Watched;
  version: Version | undefined;
  /** It was the agent's own when it was remembered. */
  isOwn?: boolean;
}

/** Calls that overlapped, and the protected files before them. */
export interface Calls {
  startedAt: number;
  actors: Actors[];
  named: Set<string>;
  before: Map<string, Memory>;
}

export function isUnchanged({ file, version }: Memory): boolean {
  return isSameVersion(version, version?.content ? versionOf(file.path, version) : stampOf(file.path));
}

export class Own {
  readonly #guard: () => Guard;
  /** By unit: a file, or a whole `.git`. */
  readonly #units = new Map<string, Memory[]>();

  constructor(guard: () => Guard) {
    this.#guard = guard;
  }

  /** Looks at the disk, since the user may have changed it at any time. That ends the claim for good. */
  has(unit: string): boolean {
    const memories = this.#units.get(unit);
    if (memories?.every(isUnchanged)) return true;
    this.#units.delete(unit);
    return false;
  }

  /** Takes in what the calls have made, and what they have done to the agent's own. `files` are all that exist now. */
  update(files: Watched[], calls: Calls): void {
    const isCandidate = ({ path, protectedAs, isNoisy }: Watched) =>
      path === protectedAs && !isNoisy && (calls.before.get(path)?.isOwn ?? true);
    for (const [unit, members] of Map.groupBy(files.filter(isCandidate), ({ unit }) => unit)) {
      const earlier = members.map(({ path }) => calls.before.get(path)).find(Boolean);
      if (earlier && this.has(unit)) continue;
      const stats = statsOf(unit);
      if (!stats || !(earlier ? this.#isEdited(earlier, stats, calls) : this.#isMade(unit, stats, calls))) continue;
      const read = (file: Watched) => ({ file, version: file.isKept ? versionOf(file.path) : stampOf(file.path) });
      this.#units.set(unit, members.map(read));
    }
  }

  #isEdited({ file, version }: Memory, stats: Stats, calls: Calls): boolean {
    const path = file.unit;
    // Somebody else's file may have been moved into its place.
    if (path === file.path && !isSameEntry(version?.stats, stats) && !isBorn(stats, calls)) return false;
    const isNamed = calls.named.has(path) && stats.mtimeMs - calls.startedAt < PROMPT_MS;
    return this.#guard().isAgentsWork({ path, isNamed, isInNewFolder: false }, calls.actors);
  }

  #isMade(path: string, stats: Stats, calls: Calls): boolean {
    const before = [...calls.before.values()];
    const renamed = before.find(({ version }) => isSameEntry(version?.stats, stats));
    if (renamed) return renamed.isOwn === true && isSameVersion(renamed.version, versionOf(path));
    // A file that was moved here, or that the inventory had not met yet, is older than the call.
    if (!isBorn(stats, calls)) return false;

    const isPrompt = stats.mtimeMs - stats.birthtimeMs < PROMPT_MS;
    const isNamed = isPrompt && calls.named.has(path);
    const isInNewFolder = isPrompt && isBorn(statsOf(posix.dirname(path)), calls);
    if (!this.#guard().isAgentsWork({ path, isNamed, isInNewFolder }, calls.actors)) return false;
    if (stats.isDirectory())
      return !before.some(({ file, isOwn }) => !isOwn && file.path !== file.unit && !statsOf(file.unit));

    // A move may be a copy and a deletion, as it is between file systems.
    const content = versionOf(path)?.content;
    const isItsSource = ({ file, version, isOwn }: Memory) =>
      !isOwn && content && version?.content?.equals(content) && !statsOf(file.path);
    // A stash that was popped is in no history.
    const isStashChanged = before.some((one) => one.file.path.endsWith("/refs/stash") && !isUnchanged(one));
    const isGitSuspect = !isNamed && (isStashChanged || calls.actors.some(({ git }) => git));
    return !before.some(isItsSource) && (isInNewCheckout(path, calls) || !mayComeFromGit(path, isGitSuspect));
  }
}

function isBorn(stats: Stats | undefined, calls: Calls): boolean {
  return stats !== undefined && stats.birthtimeMs >= calls.startedAt - TICK_MS;
}

function isSameEntry(a: Stats | undefined, b: Stats): boolean {
  return a?.ino === b.ino && a.dev === b.dev && a.birthtimeMs === b.birthtimeMs;
}

/** In a clone or a worktree that the calls made, git's files are new copies and restore nothing. */
function isInNewCheckout(path: string, calls: Calls): boolean {
  for (let folder = posix.dirname(path); folder !== "/"; folder = posix.dirname(folder)) {
    const git = statsOf(`${folder}/.git`);
    if (git) return isBorn(git, calls) && isBorn(statsOf(folder), calls);
  }
  return false;
}
