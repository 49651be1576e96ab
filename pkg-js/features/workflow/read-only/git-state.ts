// The small files that make up a repository's state. Objects and logs only grow, and are how git recovers work.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import { ask, statsOf, toEngine, toNative } from "../../../core/disk.ts";
import { isSameVersion, type Version, versionOf } from "../../../core/versions.ts";

const OWN_FILES = ["HEAD", "index", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"];
const SHARED_FILES = ["config", "packed-refs", "refs/stash", "logs/refs/stash"];
/** Not `refs/remotes`, which editors update by themselves. */
const SHARED_FOLDERS = ["refs/heads", "refs/tags", "refs/notes", "hooks", "info"];

export type GitFiles = Map<string, Version>;

export class GitState {
  readonly #root: string;
  readonly #own: string | undefined;
  readonly #shared: string | undefined;

  constructor(root: string) {
    this.#root = root;
    const folders = statsOf(`${root}/.git`) && ask(root, "git", ["rev-parse", "--git-dir", "--git-common-dir"]);
    const [own, shared] = (folders || "").split("\n").map((folder) => folder && posix.resolve(root, toEngine(folder)));
    this.#own = own || undefined;
    // Other worktrees change what they share with this one at any time.
    this.#shared = own === shared && !statsOf(`${shared}/worktrees`) ? shared : undefined;
  }

  /** By absolute path. What `known` has is not read again if it still holds. */
  read(known?: GitFiles): GitFiles {
    const paths = this.#own ? OWN_FILES.map((name) => `${this.#own}/${name}`) : [];
    if (this.#shared) {
      paths.push(...SHARED_FILES.map((name) => `${this.#shared}/${name}`));
      for (const folder of SHARED_FOLDERS.map((name) => `${this.#shared}/${name}`)) {
        const names = statsOf(folder)?.isDirectory() ? readdirSync(toNative(folder), { recursive: true }) : [];
        for (const name of names) paths.push(`${folder}/${toEngine(`${name}`)}`);
      }
    }
    const files: GitFiles = new Map();
    for (const path of paths.filter((path) => !path.endsWith(".lock"))) {
      const version = versionOf(path, known?.get(path));
      if (version?.content) files.set(path, version);
    }
    return files;
  }

  /** The files that differ from `before` in a way that matters. */
  changedSince(before: GitFiles): string[] {
    // A few files of a repository that is gone would only pass for one.
    if (!statsOf(`${this.#own}`)) return [];
    const after = this.read(before);
    const all = new Set([...before.keys(), ...after.keys()]);
    const changed = [...all].filter((path) => !isSameVersion(before.get(path), after.get(path)));
    // Git rewrites the index when it only reads, too.
    const isRefreshed = (path: string) =>
      path === `${this.#own}/index` && this.#staged(before.get(path)) === this.#staged(after.get(path));
    return changed.filter((path) => !isRefreshed(path));
  }

  #staged(index: Version | undefined): string | undefined {
    const folder = mkdtempSync(join(tmpdir(), "toolflow-index-"));
    try {
      if (index?.content) writeFileSync(join(folder, "index"), index.content);
      const options = { cwd: toNative(this.#root), env: { ...process.env, GIT_INDEX_FILE: join(folder, "index") } };
      const args = ["-c", "core.fsmonitor=false", "ls-files", "--stage", "-v"];
      return spawnSync("git", args, { ...options, encoding: "latin1", maxBuffer: Number.POSITIVE_INFINITY }).stdout;
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }
}
