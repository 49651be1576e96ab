// What git did during calls, as far as a rollback must know: the commits that HEAD went through, and what was staged.
import type { FileChange, GitMove, Left, Observation } from "../../engine.ts";
import type { Checkout } from "./checkout.ts";
import { gitDiff } from "./git.ts";
import { EMPTY_TREE, type GitState, gitStateOf, UNMERGED } from "./git-state.ts";
import type { Project } from "./project.ts";
import type { Window } from "./window.ts";

/** The reflog's words, and git's subcommands, for making a commit out of the agent's own changes. */
const COMMITTING = /^(commit|cherry-pick|revert|am)\b/;
const BRINGING = /^(pull|merge|rebase|switch|checkout)\b/;

export async function gitWorkIn({ tree, blobs }: Project, { gitStates, analyses }: Window, all: Observation[]) {
  const subcommands = analyses.flatMap(({ gitChanges }) => gitChanges);
  const work = { moves: [] as GitMove[], left: [] as Left[], staging: [] as FileChange[] };
  for (const [checkout, before] of gitStates) {
    const after = tree.checkouts.get(checkout.root) === checkout ? await gitStateOf(checkout) : before;
    if (after === before) continue;
    const observations = all.filter(({ change }) => tree.checkoutOf(change.path) === checkout);
    const steps = before.head === after.head ? [] : stepsBetween(before, after, subcommands);
    const moves = await movesAlong(checkout, steps);
    // The user may have committed while a script ran.
    const isCommitKnown = subcommands.some((name) => COMMITTING.test(name));
    const inOthersCommits = await filesIn(checkout, isCommitKnown ? [] : steps.filter(({ kind }) => kind === "commit"));
    for (const { change, isNamed, uncommitted } of observations) {
      const { path, before: from, after: to } = change;
      // A merge that stopped at a conflict has brought files in, though HEAD does not show it.
      const isMerged = after.isMerging && !before.isMerging && !uncommitted && after.staged.has(path);
      if (isNamed || !(isMerged || inOthersCommits.has(path))) continue;
      moves.set(path, {
        path,
        ...(from && { from: from.id }),
        ...(to && { to: to.id }),
        isReset: false,
        followsCommit: true,
      });
    }
    await checkout.follow(after.head);
    const staging = stagingBetween(checkout, before, after);

    // Where ids differ, the engine compares the contents, which may differ only in their line ends.
    const toCompare = observations.flatMap(({ change, uncommitted, committed }) => {
      const [move, ids] = [moves.get(change.path), [change.before?.id, change.after?.id]];
      const isUnclear = move && (move.from !== ids[0] || move.to !== ids[1]);
      return [...(isUnclear ? [move.from, move.to, ...ids] : []), uncommitted && committed];
    });
    await blobs.keep([...toCompare, ...staging.map(({ before }) => before?.id)], checkout.commonFolder);

    if (before.head && before.head !== after.head)
      work.left.push({ path: checkout.root, reason: { headMoved: before.head } });
    if (moves.values().some(({ isReset }) => !isReset)) work.left.push({ path: checkout.root, reason: "fromGit" });
    work.moves = work.moves.concat([...moves.values()]);
    work.staging = work.staging.concat(staging);
  }
  return work;
}

interface Step {
  kind: "commit" | "reset" | "bring";
  from: string;
  to: string;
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
  const steps: Step[] = [];
  for (const [to = "", , action = ""] of logged.reverse()) {
    const kind = COMMITTING.test(action) ? "commit" : action.startsWith("reset") ? "reset" : "bring";
    const last = steps.at(-1);
    if (last?.kind === kind) last.to = to;
    else steps.push({ kind, from: last?.to ?? before.head ?? EMPTY_TREE, to });
  }
  return steps.filter(({ from, to }) => to && from !== to);
}

async function filesIn({ root, pathOf }: Checkout, steps: Step[]): Promise<Set<string>> {
  const diffs = await Promise.all(steps.map(({ from, to }) => gitDiff(root, ["diff-tree", from, to])));
  return new Set(diffs.flat().map(({ name }) => pathOf(name)));
}

async function movesAlong(checkout: Checkout, steps: Step[]): Promise<Map<string, GitMove>> {
  const moves = new Map<string, GitMove>();
  for (const [at, step] of steps.entries()) {
    const followsCommit = steps.slice(0, at).some(({ kind }) => kind === "commit");
    const changes = step.kind === "commit" ? [] : await gitDiff(checkout.root, ["diff-tree", step.from, step.to]);
    for (const { name, from, to } of changes) {
      const path = checkout.pathOf(name);
      const { to: _, ...first } = moves.get(path) ?? ({ path, followsCommit, ...(from && { from }) } as GitMove);
      moves.set(path, { ...first, ...(to && { to }), isReset: step.kind === "reset" });
    }
  }
  return moves;
}

/** Call after `checkout.follow`. If HEAD has moved, only what was staged and did not reach a commit counts. */
function stagingBetween(checkout: Checkout, before: GitState, after: GitState): FileChange[] {
  const isOnSameBase = before.head === after.head && before.isMerging === after.isMerging;
  return [...new Set([...before.staged.keys(), ...after.staged.keys()])].flatMap((path) => {
    const [earlier, later] = [before.staged.get(path), after.staged.get(path)];
    const isSame = earlier?.id === later?.id && earlier?.mode === later?.mode;
    const isCommitted = !earlier || checkout.committed.get(path) === (earlier.mode ? earlier.id : undefined);
    if (isSame || earlier?.id === UNMERGED || later?.id === UNMERGED || (!isOnSameBase && isCommitted)) return [];
    return { path, stagedIn: checkout.root, ...(earlier && { before: earlier }), ...(later && { after: later }) };
  });
}
