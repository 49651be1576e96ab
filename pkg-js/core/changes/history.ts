// What git did during a call, as far as a rollback must know: the commits that HEAD went through, and what was staged.
import type { FileChange, GitMove, Left, Version } from "../../engine.ts";
import type { Checkout } from "./checkout.ts";
import { git, gitDiff, gitList, objectSizes } from "./git.ts";
import { lstat } from "./states.ts";

const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
/** Whenever HEAD moves or something is staged, one of these changes. */
const TRACES = ["index", "HEAD", "logs/HEAD", "reftable/tables.list"];
const IN_PROGRESS = ["MERGE_HEAD", "rebase-merge", "rebase-apply"];
const REFLOG_ENTRIES = 200;
const UNMERGED = "unmerged";
/** The reflog's words, and git's subcommands, for making a commit out of the agent's own changes. */
const COMMITTING = /^(commit|cherry-pick|revert|am)\b/;
const BRINGING = /^(pull|merge|rebase|switch|checkout)\b/;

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

/** The steps that took HEAD from one state to the other. Steps of one kind in a row are one. */
function stepsBetween(before: GitState, after: GitState, subcommands: string[]) {
  const isEarlier = (at: number) => before.reflog.slice(0, 3).every((line, next) => after.reflog[at + next] === line);
  const count = before.reflog.length > 0 ? after.reflog.findIndex((_, at) => isEarlier(at)) : after.reflog.length;
  let logged = after.reflog.slice(0, Math.max(0, count)).map((line) => line.split(" "));
  if (logged[0]?.[0] !== after.head) {
    // The user has switched the reflog off.
    const known = subcommands.find((name) => BRINGING.test(name) || name === "reset");
    logged = [[after.head ?? "", "", known ?? (before.switchTraces === after.switchTraces ? "commit" : "checkout")]];
  }
  const steps: { kind: "commit" | "reset" | "bring"; from: string; to: string }[] = [];
  for (const [to = "", , action = ""] of logged.reverse()) {
    const kind = COMMITTING.test(action) ? "commit" : action.startsWith("reset") ? "reset" : "bring";
    const last = steps.at(-1);
    if (last?.kind === kind) last.to = to;
    else steps.push({ kind, from: last?.to ?? before.head ?? EMPTY_TREE, to });
  }
  return steps.filter(({ from, to }) => to && from !== to);
}

/** `subcommands` are those that the calls are known to have run. */
export async function gitWorkBetween(checkout: Checkout, before: GitState, after: GitState, subcommands: string[]) {
  const moves = new Map<string, GitMove>();
  const steps = before.head === after.head ? [] : stepsBetween(before, after, subcommands);
  for (const [at, { kind, from, to }] of steps.entries()) {
    const followsCommit = steps.slice(0, at).some((step) => step.kind === "commit");
    for (const change of kind === "commit" ? [] : await gitDiff(checkout.root, ["diff-tree", from, to])) {
      const path = checkout.pathOf(change.name);
      const first = moves.get(path) ?? { path, followsCommit, ...(change.from && { from: change.from }) };
      moves.set(path, { ...first, to: change.to as string, isReset: kind === "reset" });
    }
  }
  const hasMoved = before.head !== after.head;
  const left: Left[] = hasMoved && before.head ? [{ path: checkout.root, reason: { headMoved: before.head } }] : [];
  if (steps.some(({ kind }) => kind === "bring") && moves.size > 0)
    left.push({ path: checkout.root, reason: "fromGit" });
  return { moves: [...moves.values()], left };
}

/** Call after `checkout.follow`. If HEAD has moved, only what was staged and did not reach a commit counts. */
export function stagingBetween(checkout: Checkout, before: GitState, after: GitState): FileChange[] {
  const isOnSameBase = before.head === after.head && before.isMerging === after.isMerging;
  return [...new Set([...before.staged.keys(), ...after.staged.keys()])].flatMap((path) => {
    const [earlier, later] = [before.staged.get(path), after.staged.get(path)];
    const isSame = earlier?.id === later?.id && earlier?.mode === later?.mode;
    const isCommitted = !earlier || checkout.committed.get(path) === (earlier.mode ? earlier.id : undefined);
    if (isSame || earlier?.id === UNMERGED || later?.id === UNMERGED || (!isOnSameBase && isCommitted)) return [];
    return { path, stagedIn: checkout.root, ...(earlier && { before: earlier }), ...(later && { after: later }) };
  });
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
