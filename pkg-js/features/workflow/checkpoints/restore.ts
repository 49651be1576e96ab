// What differs between two checkpoints, and putting the project back as one of them has it.
import { randomUUID } from "node:crypto";
import { chmodSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmdirSync, rmSync, unlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf } from "../../../pi/output.ts";
import { fromBytes, type Git, isIgnoreFile } from "./git.ts";
import { type Checkpoint, foldersAbove, usualMode } from "./scan.ts";
import { olderFiles } from "./spare.ts";
import type { Store } from "./store.ts";

const [LINK, EXECUTABLE] = ["120000", "100755"];

export interface Change {
  path: string;
  /** Added, deleted or modified since the earlier checkpoint. */
  kind: "A" | "D" | "M";
  /** Git's mode and object for the earlier version. Missing if there was none, or if only permissions differ. */
  earlier?: { mode: string; object: string };
  /** Git's object for the later version. Missing if there is none, or if only permissions differ. */
  object?: string;
}

export interface Plan {
  target: Checkpoint;
  /** All that carrying it out would replace. */
  now: Checkpoint;
  changes: Change[];
  /** Folders that differ by themselves: empty ones that came or went, and those with another mode. */
  folders: string[];
  /** Files that one of the checkpoints could not hold, and which stay as they are. */
  skipped: string[];
  /** Files that look new but are older than the target, and which stay too. */
  older: string[];
}

export const describe = ({ kind, path }: Change) => `${kind} ${shown(path)}`;

/** Quoted if it could be misread. */
export function shown(path: string): string {
  const name = fromBytes(path);
  return /\p{Cc}/u.test(name) ? JSON.stringify(name) : name;
}

export async function changesBetween(git: Git, from: Checkpoint, to: Checkpoint): Promise<Change[]> {
  const changes = new Map<string, Change>();
  const raw =
    from.tree === to.tree ? [] : await git.list(["diff-tree", "-r", "-z", "--no-renames", from.tree, to.tree]);
  for (let at = 0; at < raw.length; at += 2) {
    const [mode = "", , object = "", later, status] = (raw[at] as string).slice(1).split(" ");
    const path = raw[at + 1] as string;
    const kind = status === "A" || status === "D" ? status : "M";
    const earlier = kind === "A" ? undefined : { mode, object };
    changes.set(path, { path, kind, earlier, object: kind === "D" ? undefined : later });
  }
  const [before, after] = [new Map(from.modes), new Map(to.modes)];
  for (const path of [...before.keys(), ...after.keys()]) {
    if (before.get(path) !== after.get(path) && !changes.has(path)) changes.set(path, { path, kind: "M" });
  }
  return [...changes.values()];
}

/** `takenAt` is when a checkpoint that was kept was taken. The store is sure to hold both sides of each change. */
export async function planRestore(store: Store, target: Checkpoint, takenAt?: number): Promise<Plan> {
  const verified = async () => {
    const plan = await compare(store, target, takenAt);
    await store.git.verify(plan.changes.flatMap(({ earlier, object }) => [earlier?.object ?? [], object ?? []].flat()));
    return plan;
  };
  // Whatever the project still has can be stored anew.
  return verified().catch(() => store.repair().then(verified, verified));
}

async function compare(store: Store, target: Checkpoint, takenAt: number | undefined): Promise<Plan> {
  const { git } = store;
  const isForRollback = takenAt !== undefined;
  let now = await store.take({ isForRollback });
  let changes = await changesBetween(git, target, now);
  // A file that has become ignored only looks deleted, and must be saved before it is overwritten.
  const hidden = changes.filter(({ kind, path }) => kind === "D" && git.stats(path)?.isDirectory() === false);
  if (hidden.length > 0) {
    now = await store.take({ also: hidden.map(({ path }) => path), isForRollback });
    changes = await changesBetween(git, target, now);
  }
  // And one that was ignored then only looks new.
  const added = changes.filter(({ kind }) => kind === "A").map(({ path }) => path);
  const haveRulesChanged = added.length > 0 && changes.some(({ path }) => isIgnoreFile(path));
  const wasIgnored = haveRulesChanged ? await ignoredAt(git, target, added) : new Set();
  const skipped = new Set([...target.skipped, ...now.skipped]);
  changes = changes.filter(({ path }) => !skipped.has(path) && !wasIgnored.has(path));
  const older = new Set(isForRollback ? await olderFiles(git, target, now, changes, takenAt) : []);
  changes = changes.filter(({ path }) => !older.has(path));

  const [before, after] = [new Map(target.folders), new Map(now.folders)];
  const implied = new Set(changes.flatMap(({ path }) => foldersAbove(path)));
  const differs = (folder: string) => {
    if (before.has(folder) && after.has(folder)) return before.get(folder) !== after.get(folder);
    // One that has become ignored is still there.
    const isThere = () => foldersAbove(`${folder}/`).every((path) => git.stats(path)?.isDirectory());
    return !implied.has(folder) && (before.has(folder) ? !isThere() : isEmpty(git, folder));
  };
  const folders = [...new Set([...before.keys(), ...after.keys()])].filter(differs);
  return { target, now, changes, folders, skipped: [...skipped], older: [...older] };
}

/** Returns the paths that could not be put back, each with the reason. Nothing outside the plan is ever removed. */
export async function restore(git: Git, { target, now, changes, folders }: Plan): Promise<Map<string, string>> {
  const failures = new Map<string, string>();
  const attempt = (path: string, work: (file: Buffer) => void) => {
    try {
      if (!failures.has(path)) work(git.file(path));
    } catch (error) {
      failures.set(path, (error as NodeJS.ErrnoException).code ?? messageOf(error));
    }
  };
  const [before, after] = [new Map(target.folders), new Map(now.folders)];
  const paths = [...changes.map(({ path }) => path), ...folders];
  const touched = [
    ...new Set([...paths.flatMap(foldersAbove), ...folders, ...paths.filter((it) => after.has(it))]),
  ].sort();
  const present = touched.filter((folder) => after.has(folder));

  for (const folder of present.filter((folder) => ((after.get(folder) ?? 0) & 0o700) !== 0o700)) {
    attempt(folder, (file) => chmodSync(file, (after.get(folder) ?? 0) | 0o700));
  }
  for (const { path } of changes.filter(({ kind }) => kind === "A")) attempt(path, unlinkSync);
  // One that still holds ignored files stays.
  for (const folder of present.toReversed()) {
    if (!before.has(folder) && isEmpty(git, folder)) attempt(folder, rmdirSync);
  }

  const refuseObstacles = (path: string) => {
    const obstacle = foldersAbove(path).find((folder) => git.stats(folder)?.isDirectory() === false);
    if (obstacle) throw new Error(`${shown(obstacle)} is in the way`);
  };
  const rewritten = changes.filter(({ earlier }) => earlier);
  for (const { path, kind } of rewritten) {
    attempt(path, () => {
      refuseObstacles(path);
      if (kind === "D" && git.stats(path)) throw new Error("something that is ignored is in the way");
    });
  }
  const clear = rewritten.filter(({ path }) => !failures.has(path));
  const entries = clear.map(({ path, earlier }) => `${earlier?.mode} ${earlier?.object}\t${path}`);
  const unwritten = await checkOut(git, entries, git.root);

  const modes = new Map(target.modes);
  for (const { path, earlier } of changes.filter(({ kind, earlier }) => kind !== "A" && earlier?.mode !== LINK)) {
    const isExecutable = earlier ? earlier.mode === EXECUTABLE : ((git.stats(path)?.mode ?? 0) & 0o100) !== 0;
    const mode = modes.get(path) ?? usualMode(isExecutable, target.umask);
    // Half of a private file is private too.
    if (git.stats(path)?.isFile()) attempt(path, (file) => chmodSync(file, mode));
  }
  for (const [path, reason] of unwritten) failures.set(path, reason);
  const kept = touched.filter((folder) => before.has(folder));
  for (const folder of kept) {
    attempt(folder, (file) => {
      refuseObstacles(`${folder}/`);
      if (!git.stats(folder)) mkdirSync(file);
    });
  }
  for (const folder of kept.toReversed()) {
    const mode = before.get(folder) as number;
    if (((git.stats(folder)?.mode ?? 0) & 0o7777) !== mode) attempt(folder, (file) => chmodSync(file, mode));
  }
  return failures;
}

function isEmpty(git: Git, folder: string): boolean {
  try {
    return readdirSync(git.file(folder)).length === 0;
  } catch {
    return false;
  }
}

/** `entries` are as `git ls-tree` prints them. Returns the paths that could not be written, each with the reason. */
async function checkOut(git: Git, entries: string[], workTree: string): Promise<[string, string][]> {
  if (entries.length === 0) return [];
  const index = randomUUID();
  try {
    await git.run(["update-index", "-z", "--index-info"], { index, input: entries });
    await git.run(["checkout-index", "--all", "--force"], { index, workTree });
    return [];
  } catch (error) {
    // Git goes on after a file that it cannot write, and so do we.
    const paths = entries.map((entry) => entry.slice(entry.indexOf("\t") + 1));
    const isIndexed = existsSync(git.indexFile(index));
    const wrong = isIndexed ? await git.list(["ls-files", "-z", "-m"], { index, workTree }).catch(() => paths) : paths;
    return wrong.map((path) => [path, messageOf(error)]);
  } finally {
    rmSync(git.indexFile(index), { force: true });
  }
}

/** Those of the paths that the checkpoint's own .gitignore files match. */
async function ignoredAt(git: Git, { tree }: Checkpoint, paths: string[]): Promise<Set<string>> {
  const folder = mkdtempSync(join(tmpdir(), "toolflow-rules-"));
  try {
    const entries = await git.list(["ls-tree", "-r", "-z", tree]);
    const [failure] = await checkOut(
      git,
      entries.filter((entry) => isIgnoreFile(entry.slice(entry.indexOf("\t") + 1))),
      folder,
    );
    if (failure) throw new Error(failure[1]);
    return await git.ignored(paths, folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
