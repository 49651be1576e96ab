// Whether git's history accounts for a changed file, as it does after a switch, a merge or a stash.
import { posix } from "node:path";
import type { FromGit } from "../../engine.ts";
import { toEngine } from "../disk.ts";
import { git } from "./git.ts";
import { lstat } from "./states.ts";

/** The refs that exist while git waits for a conflict to be resolved. */
const MERGING = ["MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD"];
/** A stash is a merge, which is searched only with `-m`. */
const SEARCH = ["log", "--all", "--full-history", "-m", "-s", "-1", "--format=%h"];

type Ask = (args: string[], input?: Uint8Array) => Promise<string | undefined>;
type ContentOf = (path: string) => Buffer | undefined;

/** Undefined unless git holds what the file was, and what it is now came from git too. */
export async function cameFromGit(path: string, earlierOf: ContentOf): Promise<FromGit | undefined> {
  const repository = await repositoryOf(path, earlierOf);
  if (!repository) return undefined;
  const { ask, name, isCleared } = repository;
  if (isCleared && name === ".git") return { path, isOrphaned: false };
  const earlier = earlierOf(path);
  if (!earlier || !(isCleared || (await accountsForPresent(ask, name)))) return undefined;
  const blob = await ask(["hash-object", "--stdin", `--path=${name}`], earlier);
  const isFound = (...more: string[]) => ask([...SEARCH, ...more, `--find-object=${blob}`, "--", name]);
  if (await isFound()) return { path, isOrphaned: false };
  return (await isFound("--reflog")) ? { path, isOrphaned: !lstat(path) } : undefined;
}

function askIn(folder: string, ...options: string[]): Ask {
  return async (args, input) =>
    (await git(folder, ["--literal-pathspecs", ...options, ...args], { input: input ?? "" }))?.toString().trim();
}

/** The path may have lain in a worktree or submodule that git has cleared away, whose repository remains. */
async function repositoryOf(path: string, earlierOf: ContentOf) {
  for (let folder = posix.dirname(path); folder !== posix.dirname(folder); folder = posix.dirname(folder)) {
    const name = posix.relative(folder, path);
    if (lstat(`${folder}/.git`)) return { ask: askIn(folder), name, isCleared: false };
    const pointer = /^gitdir: (.+)/.exec(earlierOf(`${folder}/.git`)?.toString() ?? "")?.[1];
    if (pointer === undefined) continue;
    const record = posix.resolve(folder, toEngine(pointer));
    const isWorktree = posix.basename(posix.dirname(record)) === "worktrees";
    const ask = askIn(isWorktree ? posix.resolve(record, "../..") : record, "--git-dir=.", "--work-tree=.");
    // `git submodule deinit` keeps the repository, and makes it forget its folder.
    const isForgotten = async () =>
      record.includes("/modules/") && lstat(record) && !(await ask(["config", "core.worktree"]));
    return (isWorktree ? !lstat(record) : await isForgotten()) ? { ask, name, isCleared: true } : undefined;
  }
  return undefined;
}

async function accountsForPresent(ask: Ask, name: string): Promise<boolean> {
  const status = await ask(["status", "--porcelain", "--ignored", "--untracked-files=all", "--", name]);
  if (status === undefined || /^[!?]/.test(status)) return false;
  if (status === "") return true;
  // The content is known after `git stash pop`.
  const blob = await ask(["hash-object", "--", name]);
  if (blob && (await ask(["cat-file", "-e", blob])) !== undefined) return true;
  return (await Promise.all(MERGING.map((ref) => ask(["rev-parse", "-q", "--verify", ref])))).some(Boolean);
}
