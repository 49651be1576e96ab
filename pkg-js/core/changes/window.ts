// The time from the start of a call to its end. Calls that overlap share one window, which is compared when the last
// ends: any earlier, and the half-done work of a package manager or of git would pass for damage.
import { realpathSync } from "node:fs";
import { posix } from "node:path";
import type { Analysis, Effect } from "../../engine.ts";
import { orNothing, toEngine } from "../disk.ts";
import type { Call } from "../stages.ts";
import { capture, type Reach } from "./capture.ts";
import type { Checkout } from "./checkout.ts";
import { gitList } from "./git.ts";
import { type GitState, gitStateOf } from "./git-state.ts";
import type { Project } from "./project.ts";
import { childOf, type Difference, type FileState, isSameVersion, isWithin, lstat, native } from "./states.ts";

export interface Seen extends Difference {
  isNamed: boolean;
}

export function differencesBetween(before: Map<string, FileState>, after: Map<string, FileState>): Difference[] {
  return [...new Set([...before.keys(), ...after.keys()])].map((path) => ({
    path,
    before: before.get(path),
    after: after.get(path),
  }));
}

export class Window {
  readonly running = new Set<Call>();
  readonly analyses: Analysis[] = [];
  /** The paths that the calls are known to change. */
  readonly named = new Map<string, Reach>();
  readonly before = new Map<string, FileState>();
  readonly gitStates = new Map<Checkout, GitState>();
  startedAt = Date.now();
  /** Some call's effects are not all known, so the whole project is compared. */
  isScanned = false;
  hasOnlyChecks = true;
  #isComplete = true;
  readonly #project: Project;

  constructor(project: Project) {
    this.#project = project;
  }

  /** Remembers all that the call may change. */
  async add(call: Call): Promise<void> {
    const [project, analysis] = [this.#project, call.analysis()];
    const isListed = !analysis.opaque && analysis.gitChanges.length + analysis.packageWork.length === 0;
    const [sweeping, specific] = [true, false].map((is) =>
      analysis.effects.filter((it) => this.#isSweeping(it) === is),
    );
    if ((!isListed || sweeping?.length) && !this.isScanned) {
      await project.catchUp();
      for (const checkout of project.tree.checkouts.values()) {
        const state = await gitStateOf(checkout);
        await checkout.follow(state.head);
        this.gitStates.set(checkout, state);
      }
      this.isScanned = true;
    }
    const paths = new Map(specific?.flatMap((effect) => this.#pathsOf(effect, analysis.isExact)));
    for (const { command, folder } of analysis.stateChanges) {
      if (/^git (init|clone)$/.test(command) && !lstat(folder)) paths.set(topmostMissing(folder), "deep");
    }
    if (analysis.gitChanges.length > 0) for (const path of await this.#unwatchedWork()) paths.set(path, "shallow");
    const isCovered = (path: string) => foldersFrom(path).some((folder) => this.named.get(folder) === "deep");
    const added = new Map([...paths].filter(([path]) => !isCovered(path)));
    let captured = capture(project, added);
    // Only the first scan tells whether git tracks it all the same.
    if (captured.hasSkipped && !project.tree.hasScanned)
      captured = await project.catchUp().then(() => capture(project, added));
    const { states, isComplete } = captured;
    for (const [path, state] of states)
      if (!this.named.has(path) && !this.before.has(path)) this.before.set(path, state);
    for (const [path, reach] of added) this.named.set(path, reach);
    this.#isComplete &&= isComplete;
    this.running.add(call);
    this.hasOnlyChecks &&= call.origin === "toolflow";
    if (this.analyses.push(analysis) === 1) this.startedAt = Date.now();
  }

  /** `unnamed` are differences that were found without a scan. */
  async compare(unnamed: Difference[]): Promise<Seen[]> {
    const project = this.#project;
    const scanned = this.isScanned ? await project.tree.scan() : unnamed;
    const seen = new Map(scanned.map((difference) => [difference.path, { ...difference, isNamed: false }]));
    // A repository that a call has made is taken back whole or not at all, so all of it must be known.
    const named = new Map(this.named);
    for (const { path, before, after } of scanned) {
      const isInProject = project.tree.states.get(posix.dirname(path))?.class === "project";
      if (!before && after?.class === "gitFolder" && path.endsWith("/.git") && isInProject) named.set(path, "deep");
    }
    for (const difference of differencesBetween(this.before, capture(project, named).states)) {
      seen.set(difference.path, { ...difference, isNamed: this.#isComplete || difference.before !== undefined });
    }
    return [...seen.values()].filter(({ before, after }) => !isSameVersion(before?.version, after?.version));
  }

  /** A scan covers it at less cost than a copy of every file. */
  #isSweeping({ path, change, certainty }: Effect): boolean {
    const { root, home } = this.#project;
    const isInProject = isWithin(root, path) && this.#project.tree.isWhole;
    if (isWithin(path, home) || (change.kind === "mode" && change.deep && isInProject)) return true;
    return certainty === "doubtful" && (path === root || !isInProject) && lstat(path)?.isDirectory() === true;
  }

  #pathsOf({ path, change }: Effect, isExact: boolean): [string, Reach][] {
    if (change.kind === "mode") return [[path, change.deep ? "deep" : "shallow"]];
    const target = change.kind === "write" ? orNothing(() => toEngine(realpathSync.native(native(path)))) : undefined;
    const paths = [path, target, change.kind === "move" ? change.to : undefined].flatMap((path) => path ?? []);
    const deep = paths.map((path): [string, Reach] => [topmostMissing(path), "deep"]);
    return isExact ? [...deep, ...paths.map((path): [string, Reach] => [path, "exact"])] : deep;
  }

  /** In a project that is too large to scan, git still says what a command of its own could discard. */
  async #unwatchedWork(): Promise<string[]> {
    const { root, home, tree } = this.#project;
    const args = ["ls-files", "-z", "--modified", "--others", "--exclude-standard"];
    const names = tree.isWhole || isWithin(root, home) ? [] : await gitList(root, args);
    return names?.map((name) => childOf(root, name)) ?? [];
  }
}

/** The path itself, and each folder above it. */
function foldersFrom(path: string): string[] {
  return path === "/" ? [] : [path, ...foldersFrom(posix.dirname(path))];
}

/** The folders above a new file are made with it. */
function topmostMissing(path: string): string {
  const folder = posix.dirname(path);
  return folder === "/" || lstat(folder) ? path : topmostMissing(folder);
}
