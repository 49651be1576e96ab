// Where a checkout's HEAD is, and what is staged in it.
import type { FileChange, Version } from "../../engine.ts";
import type { Checkout } from "./checkout.ts";
import { git, gitDiff, gitList, objectSizes } from "./git.ts";
import { lstat } from "./states.ts";

export const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
/** Whenever HEAD moves or something is staged, one of these changes. */
const TRACES = ["index", "HEAD", "logs/HEAD", "reftable/tables.list"];
const IN_PROGRESS = ["MERGE_HEAD", "rebase-merge", "rebase-apply"];
const REFLOG_ENTRIES = 200;
export const UNMERGED = "unmerged";

export interface GitState {
  traces: string;
  head: string | undefined;
  /** Of the files that a switch, a merge or a reset writes, and a commit does not. */
  switchTraces: string;
  /** The latest first, each as `<commit> <time> <what was done>`. */
  reflog: string[];
  /** The entries of the index that differ from HEAD. One that stages a deletion has mode 0. */
  staged: Map<string, Version>;
  isMerging: boolean;
}

const states = new WeakMap<Checkout, GitState>();

/** Git is asked only if it has worked since the last time. */
export async function gitStateOf(checkout: Checkout): Promise<GitState> {
  const { root, gitFolder } = checkout;
  const stampsOf = (names: string[]) =>
    names
      .map((name) => lstat(`${gitFolder}/${name}`))
      .flatMap((stats) => [stats?.mtimeMs, stats?.size, stats?.ino])
      .join();
  const traces = stampsOf(TRACES);
  const known = states.get(checkout);
  if (known?.traces === traces) return known;
  const lines = async (...args: string[]) => (await gitList(root, ["log", "-z", ...args, "HEAD", "--"])) ?? [];
  const stagedOn = (base: string) => gitDiff(root, ["diff-index", "--cached", "--ita-invisible-in-index", base]);
  const [[head], reflog, onHead] = await Promise.all([
    lines("-1", "--format=%H"),
    lines("-g", `-${REFLOG_ENTRIES}`, "--date=unix", "--format=%H %gd %gs"),
    stagedOn("HEAD"),
  ]);
  const staged = new Map<string, Version>();
  for (const { name, from, to, mode, status } of head ? onHead : await stagedOn(EMPTY_TREE)) {
    const id = status === "U" ? UNMERGED : (to ?? (mode === 0 ? from : undefined));
    if (id) staged.set(checkout.pathOf(name), { kind: "file", id, mode, owner: [0, 0] });
  }
  const isMerging = IN_PROGRESS.some((name) => lstat(`${gitFolder}/${name}`));
  const state = { traces, head, switchTraces: stampsOf(["HEAD", "ORIG_HEAD"]), reflog, staged, isMerging };
  states.set(checkout, state);
  return state;
}

/** Sets entries of the index, all or none. This is the only thing that a rollback writes in a `.git` that stays. */
export async function restage(checkout: Checkout, steps: FileChange[]): Promise<void> {
  const { root, commonFolder } = checkout;
  const { head } = await gitStateOf(checkout);
  const listing = (head && (await gitList(root, ["ls-tree", "-r", "-z", head]))) || [];
  const inHead = new Map(listing.map((item) => [checkout.pathOf(item.slice(item.indexOf("\t") + 1)), item]));
  const wanted = steps.flatMap(({ after }) => (after?.mode ? after.id : []));
  const existing = await objectSizes(commonFolder, wanted);
  if (!wanted.every((id) => existing.has(id))) throw new Error("git has pruned what was staged");
  const entries = steps.map(({ path, before, after }) => {
    const { id = "", mode = 0 } = after ?? { ...before, mode: 0 };
    return `${(!after && inHead.get(path)) || `${mode.toString(8)} ${id}\t${path.slice(root.length + 1)}`}\0`;
  });
  if (!(await git(root, ["update-index", "-z", "--index-info"], { input: entries.join("") }))) {
    throw new Error("git could not write its index");
  }
}
