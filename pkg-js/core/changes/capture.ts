// The state of given files and folders, wherever they are, without a scan of the project.
import { posix } from "node:path";
import type { PathClass } from "../../engine.ts";
import { KEPT, keepContent, type Unread, withinLimits } from "./contents.ts";
import type { Project } from "./project.ts";
import { childOf, type FileState, isFolder, isTrace, isUnread, lstat, namesOf, stateOf } from "./states.ts";

/** Past this, the rest of a folder is not looked at. */
const MAX_ENTRIES = 100_000;

/** How much is taken at a path: a folder with all in it, only the entry itself, or that even if it is build output. */
export type Reach = "deep" | "shallow" | "exact";

export interface Captured {
  /** Only what exists. */
  states: Map<string, FileState>;
  isComplete: boolean;
  /** Something was left out as build output. */
  hasSkipped: boolean;
}

/** Every content is in the store afterwards, as far as the limits allow, but that of a protected file only if `storesAll`. */
export function capture(project: Project, paths: Map<string, Reach>, storesAll = false): Captured {
  const { tree, blobs } = project;
  const states = new Map<string, FileState>();
  const unread: Unread[] = [];
  const folders: string[] = [];
  let hasSkipped = false;

  function take(folder: string, names: string[], reachOf: (path: string) => Reach | undefined): void {
    const classes = project.classify(folder, names);
    for (const [at, name] of names.entries()) {
      const path = childOf(folder, name);
      const [known, reach] = [tree.states.get(path), reachOf(path)];
      const pathClass = known?.class ?? classes[at] ?? "project";
      const isSkipped = pathClass === "disposable" && reach !== "exact";
      hasSkipped ||= isSkipped;
      if (isSkipped || states.has(path)) continue;
      // An ignored file that a scan only holds in memory would be lost if Pi were killed during the call.
      const mayStayHeld = known?.content && pathClass === "protected" && !storesAll;
      const isKept = known && !isUnread(known) && (mayStayHeld || blobs.touch(known.version.id, known.stamp.size));
      const state = stateOf(path, contentClass(pathClass), isKept ? known : undefined);
      if (!state) continue;
      states.set(path, state);
      if (isFolder(state) && reach === "deep") folders.push(path);
      else if (isUnread(state)) unread.push([path, state]);
    }
  }

  const realFolders = new Map<string, boolean>([["/", true]]);
  /** What is reached through a link is another file. */
  const isReal = (folder: string): boolean => {
    if (!realFolders.has(folder))
      realFolders.set(folder, isReal(posix.dirname(folder)) && !lstat(folder)?.isSymbolicLink());
    return realFolders.get(folder) === true;
  };
  for (const [folder, group] of Map.groupBy(paths.keys(), (path) => posix.dirname(path))) {
    const names = group.flatMap((path) => {
      const stats = isReal(folder) ? lstat(path) : undefined;
      return stats ? posix.basename(path) + (stats.isDirectory() ? "/" : "") : [];
    });
    take(folder, names, (path) => paths.get(path));
  }
  for (const folder of folders) if (states.size < MAX_ENTRIES) take(folder, namesOf(folder) ?? [], () => "deep");

  const fitting = new Set(withinLimits(unread, "store").fitting.slice(0, storesAll ? undefined : KEPT.files));
  for (const file of unread) {
    const [path, state] = file;
    const known = tree.states.get(path);
    if (fitting.has(file)) keepContent(file, state.class === "protected" && !storesAll ? "protected" : "store", blobs);
    // Git may have it all the same.
    else if (known && stateOf(path, known.class, known) === known) states.set(path, known);
  }
  return { states, isComplete: states.size < MAX_ENTRIES, hasSkipped };
}

function contentClass(pathClass: PathClass): PathClass {
  return isTrace(pathClass) || pathClass === "disposable" ? "onDemand" : pathClass;
}

/** The protected files and git's traces as they are now. What `earlier` has is not read again if it still holds. */
export function captureGuarded({ tree, blobs }: Project, paths: Iterable<string>, earlier: Map<string, FileState>) {
  const states = new Map<string, FileState>();
  for (const path of paths) {
    const known = earlier.get(path) ?? tree.states.get(path);
    const state = known && stateOf(path, known.class, known);
    if (!state) continue;
    const isToRead =
      state !== known && state.class === "protected" && isUnread(state) && state.stamp.size <= KEPT.fileBytes;
    if (isToRead) keepContent([path, state], "protected", blobs);
    states.set(path, state);
  }
  return states;
}
