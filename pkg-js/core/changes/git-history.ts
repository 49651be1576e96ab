// What git knows about a protected file.
import { posix } from "node:path";
import { ask, statsOf, toEngine } from "../disk.ts";

/** The refs that exist while git waits for a conflict to be resolved. */
const MERGING = ["MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD"];
/** A stash is a merge, which is searched only with `-m`. */
const SEARCH = ["log", "--all", "--full-history", "-m", "-s", "-1", "--format=%h"];

type Git = (args: string[], input?: Buffer) => string | undefined;
type ContentOf = (path: string) => Buffer | undefined;

function gitIn(folder: string): Git {
  return (args, input) => ask(folder, "git", ["--literal-pathspecs", ...args], input)?.trim();
}

/** Git in the nearest folder that exists, and the path's name from there. */
function gitNear(path: string): [Git, string] {
  let folder = posix.dirname(path);
  while (!statsOf(folder)?.isDirectory() && folder !== "/") folder = posix.dirname(folder);
  return [gitIn(folder), posix.relative(folder, path)];
}

/** If the path lay in a worktree or submodule that git has cleared away: git in its repository, and the path's name there. */
function gitOfClearedFolder(path: string, earlierOf: ContentOf): [Git, string] | undefined {
  for (
    let folder = posix.dirname(path);
    !statsOf(`${folder}/.git`) && folder !== posix.dirname(folder);
    folder = posix.dirname(folder)
  ) {
    const pointer = /^gitdir: (.+)/.exec(earlierOf(`${folder}/.git`)?.toString() ?? "")?.[1];
    if (pointer === undefined) continue;
    const record = posix.resolve(folder, toEngine(pointer));
    const name = posix.relative(folder, path);
    if (posix.basename(posix.dirname(record)) === "worktrees")
      return statsOf(record) ? undefined : [gitIn(posix.resolve(record, "../..")), name];
    // `git submodule deinit` keeps the repository, and makes it forget its folder.
    const git = gitIn(record);
    return record.includes("/modules/") && statsOf(record) && !git(["config", "core.worktree"])
      ? [git, name]
      : undefined;
  }
  return undefined;
}

function holdsContent(git: Git, name: string): boolean {
  return git(["cat-file", "-e", git(["hash-object", "--", name]) ?? ""]) !== undefined;
}

function accountsForPresent(git: Git, name: string): boolean {
  const status = git(["status", "--porcelain", "--ignored", "--", name]);
  if (status === undefined || /^[!?]/.test(status)) return false;
  // The content is known after `git stash pop`.
  return status === "" || holdsContent(git, name) || MERGING.some((ref) => git(["rev-parse", "-q", "--verify", ref]));
}

/** Whether git's history holds what the file was and accounts for what it is now, and whether only by a reflog. */
export function historyOf(path: string, earlierOf: ContentOf): { followsGit: boolean; isOrphaned: boolean } {
  const removed = gitOfClearedFolder(path, earlierOf);
  const [git, name] = removed ?? gitNear(path);
  if (removed && name === ".git") return { followsGit: true, isOrphaned: false };
  const earlier = earlierOf(path);
  const isAccounted = earlier && (removed || accountsForPresent(git, name));
  const blob = isAccounted && git(["hash-object", "--stdin", `--path=${name}`], earlier);
  const isFound = (...more: string[]) =>
    Boolean(blob && git([...SEARCH, ...more, `--find-object=${blob}`, "--", name]));
  if (isFound()) return { followsGit: true, isOrphaned: false };
  const followsGit = isFound("--reflog");
  return { followsGit, isOrphaned: followsGit && !statsOf(path) };
}
