import { posix } from "node:path";
import { ask, statsOf } from "../../host/disk.ts";

/** The refs that exist while git waits for a conflict to be resolved. */
const MERGING = ["MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD"];

/** Whether git's history holds what the file was, and git also accounts for what it is now. */
export function followsGit(path: string, earlier: Buffer | undefined): boolean {
  let folder = posix.dirname(path);
  while (!statsOf(folder)?.isDirectory() && folder !== "/") folder = posix.dirname(folder);
  const name = posix.relative(folder, path);
  const git = (args: string[], input?: Buffer) => ask(folder, "git", ["--literal-pathspecs", ...args], input)?.trim();

  const status = git(["status", "--porcelain", "--ignored", "--", name]);
  if (!earlier || status === undefined || /^[!?]/.test(status)) return false;
  // As after `git stash pop`.
  const isKnownContent = () => git(["cat-file", "-e", git(["hash-object", "--", name]) ?? ""]) !== undefined;
  if (status !== "" && !isKnownContent() && !MERGING.some((ref) => git(["rev-parse", "-q", "--verify", ref])))
    return false;

  const blob = git(["hash-object", "--stdin", `--path=${name}`], earlier);
  // A stash is a merge, which is searched only with `-m`.
  const search = [
    "log",
    "--all",
    "--reflog",
    "--full-history",
    "-m",
    "-s",
    "-1",
    "--format=%h",
    `--find-object=${blob}`,
  ];
  return Boolean(blob && git([...search, "--", name]));
}
