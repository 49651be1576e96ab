// Git's own state around calls that must not change it. The engine says whose work a difference is, by git's trace.
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import type { RefState, RepositoryFinding } from "../../engine.ts";
import { orNothing, toNative } from "../disk.ts";
import type { Call } from "../stages.ts";
import type { Checkout } from "./checkout.ts";
import { git, gitList } from "./git.ts";
import { EMPTY_TREE, type GitState, gitStateOf, UNMERGED } from "./git-state.ts";
import type { Project } from "./project.ts";
import { isWithin, lstat } from "./states.ts";

/** Besides a merge and a rebase, which `GitState` tells. */
const IN_PROGRESS = ["CHERRY_PICK_HEAD", "REVERT_HEAD", "sequencer", "BISECT_LOG"];
/** Editors fetch by themselves, and the stash is a list. */
const OTHER_REFS = /^refs\/(remotes\/|prefetch\/|stash$)/;
/** So many entries in a row tell where the earlier reflog begins. */
const MATCHED_ENTRIES = 3;

export interface RepositoryDifference extends RepositoryFinding {
  /** Whether a path is part of what git did, and so must stay if git's state does. */
  covers(path: string): boolean;
  /** All of it, or else it throws. */
  undo(): Promise<{ stashesLeft: number }>;
}

export class RepositoryWatch {
  readonly #project: Project;
  readonly #states = new Map<Checkout, GitState>();
  #top: { checkout: Checkout; refs: RefState; index: Buffer | undefined } | undefined;
  #traceFolder: string | undefined;
  readonly #removePrefixes: (() => void)[] = [];

  private constructor(project: Project) {
    this.#project = project;
  }

  static async start(project: Project): Promise<RepositoryWatch> {
    const watch = new RepositoryWatch(project);
    const { checkouts } = project.tree;
    for (const checkout of checkouts.values()) watch.#states.set(checkout, await gitStateOf(checkout));
    const checkout = checkouts.get(project.root);
    const index = checkout && orNothing(() => fs.readFileSync(toNative(`${checkout.gitFolder}/index`)));
    if (checkout) watch.#top = { checkout, refs: await refStateOf(checkout), index };
    return watch;
  }

  /** Has a bash call's git commands log themselves. Set in Pi's own environment, it would take in the user's too. */
  trace({ toolName, input }: Call): void {
    if (toolName !== "bash" || !this.#top) return;
    // With no trace, nothing in git counts as the call's work.
    this.#traceFolder ??= orNothing(() => fs.mkdtempSync(join(tmpdir(), "toolflow-git-")));
    if (!this.#traceFolder) return;
    const file = join(this.#traceFolder, "trace").replaceAll("'", "'\\''");
    const prefix = `export GIT_TRACE2_EVENT='${file}' GIT_TRACE2_EVENT_BRIEF=1 GIT_TRACE2_EVENT_NESTING=1; `;
    input.command = `${prefix}${input.command}`;
    this.#removePrefixes.push(() => Object.assign(input, { command: `${input.command}`.replace(prefix, "") }));
  }

  /** Ends the watch. */
  async compare(): Promise<RepositoryDifference | undefined> {
    for (const remove of this.#removePrefixes) remove();
    const folder = this.#traceFolder;
    const trace = (folder && orNothing(() => fs.readFileSync(join(folder, "trace"), "utf8"))) ?? "";
    if (folder) fs.rmSync(folder, { recursive: true, force: true });

    const [project, top] = [this.#project, this.#top];
    const [paths, nested] = [new Set<string>(), [] as string[]];
    let [logged, isRestaged] = [[] as string[], false];
    for (const [checkout, before] of this.#states) {
      const after = lstat(checkout.gitFolder) ? await gitStateOf(checkout) : before;
      if (after === before) continue;
      const restaged = restagedBetween(before, after);
      const range = [before.head ?? EMPTY_TREE, after.head ?? EMPTY_TREE];
      const moved = await gitList(checkout.root, ["diff-tree", "-r", "-z", "--name-only", ...range]);
      for (const path of [...restaged, ...(moved ?? []).map(checkout.pathOf)]) paths.add(path);
      if (checkout === top?.checkout) [logged, isRestaged] = [loggedBetween(before, after), restaged.length > 0];
      else if (before.head !== after.head || restaged.length > 0) nested.push(project.shown(checkout.root));
    }
    const none: RefState = { refs: [], inUse: [], stashes: [], isMidway: false };
    const before = top?.refs ?? none;
    const after = top && lstat(top.checkout.gitFolder) ? await refStateOf(top.checkout) : before;
    const root = toNative(project.root).replaceAll("\\", "/");
    if (JSON.stringify(before) === JSON.stringify(after) && !isRestaged && nested.length === 0) return undefined;
    const finding = project.ask("repository", { root, before, after, logged, isRestaged, nested, trace });
    if (finding.lines.length === 0) return undefined;

    for (const stash of new Set(before.stashes).symmetricDifference(new Set(after.stashes))) {
      const names = await gitList(project.root, [
        "stash",
        "show",
        "--include-untracked",
        "--name-only",
        "--no-renames",
        "-z",
        stash,
      ]);
      for (const name of names ?? []) paths.add(top?.checkout.pathOf(name) ?? name);
    }
    for (const path of paths) if (isWithin(project.root, posix.dirname(path))) paths.add(posix.dirname(path));
    return { ...finding, covers: (path) => paths.has(path), undo: () => this.#undo(after, finding) };
  }

  async #undo(after: RefState, { transaction, newStashes }: RepositoryFinding) {
    if (!this.#top) return { stashesLeft: 0 };
    const { checkout, refs: before, index } = this.#top;
    const run = (args: string[], input = "") => git(checkout.root, args, { input });
    const pointHead = ({ branch, head = "" }: RefState) =>
      run(branch ? ["symbolic-ref", "HEAD", branch] : ["update-ref", "--no-deref", "HEAD", head]);
    const isSwitched = before.branch !== after.branch || !before.branch;
    const [file, lock] = [toNative(`${checkout.gitFolder}/index`), toNative(`${checkout.gitFolder}/index.lock`)];
    // Git's own lock keeps other commands out, and the steps that can fail come before those that cannot.
    const descriptor = fs.openSync(lock, "wx");
    try {
      fs.writeFileSync(descriptor, index ?? "");
      const now = await refStateOf(checkout);
      if (now.head !== after.head || now.branch !== after.branch || now.stashes[0] !== after.stashes[0]) {
        throw new Error("it has changed again since");
      }
      if (isSwitched && !(await pointHead(before))) throw new Error("git could not set HEAD");
      if (transaction && !(await run(["update-ref", "--stdin"], transaction))) {
        if (isSwitched) await pointHead(after);
        throw new Error("git could not set its refs");
      }
    } catch (error) {
      fs.closeSync(descriptor);
      fs.rmSync(lock);
      throw error;
    }
    fs.closeSync(descriptor);
    // Git rereads the files whose entries are not older than the index, so an old time makes it trust none.
    fs.utimesSync(lock, 1, 1);
    fs.renameSync(lock, file);
    if (!index) fs.rmSync(file);
    let stashesLeft = newStashes;
    while (stashesLeft > 0 && (await run(["stash", "drop", "-q"]))) stashesLeft--;
    return { stashesLeft };
  }
}

async function refStateOf(checkout: Checkout): Promise<RefState> {
  const lines = async (...args: string[]) => `${(await git(checkout.root, args)) ?? ""}`.split("\n").filter(Boolean);
  const [{ head, isMerging, staged }, [branch], listing] = await Promise.all([
    gitStateOf(checkout),
    lines("symbolic-ref", "-q", "HEAD"),
    lines("for-each-ref", "--format=%(refname) %(objectname) %(worktreepath)"),
  ]);
  const all = listing.map((line) => line.split(" ") as [name: string, id: string, worktree: string]);
  const hasStash = all.some(([name]) => name === "refs/stash");
  const hasConflict = staged.values().some(({ id }) => id === UNMERGED);
  return {
    ...(head && { head }),
    ...(branch && { branch }),
    refs: all.filter(([name]) => !OTHER_REFS.test(name)).map(([name, id]) => [name, id]),
    inUse: all.filter(([name, , worktree]) => worktree && name !== branch).map(([name]) => name),
    stashes: hasStash ? await lines("rev-list", "--walk-reflogs", "refs/stash") : [],
    isMidway: isMerging || hasConflict || IN_PROGRESS.some((name) => lstat(`${checkout.gitFolder}/${name}`)),
  };
}

function restagedBetween({ staged: before }: GitState, { staged: after }: GitState): string[] {
  const differs = (path: string) => JSON.stringify(before.get(path)) !== JSON.stringify(after.get(path));
  return [...new Set([...before.keys(), ...after.keys()])].filter(differs);
}

/** The subjects of the new entries in HEAD's reflog. */
function loggedBetween({ reflog: before }: GitState, { reflog: after }: GitState): string[] {
  const isEarlier = (at: number) => before.slice(0, MATCHED_ENTRIES).every((line, next) => after[at + next] === line);
  const count = before.length > 0 ? after.findIndex((_, at) => isEarlier(at)) : after.length;
  return after.slice(0, Math.max(0, count)).map((line) => line.split(" ").slice(2).join(" "));
}
