// A git repository of our own, whose working tree is the project. It never touches the project's `.git`.
// Paths are relative, and hold one byte in each character, since a file's name need not be UTF-8.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, globSync, lstatSync, mkdirSync, mkdtempSync, renameSync, rmSync, type Stats } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { buffer, text } from "node:stream/consumers";
import { promisify } from "node:util";
import { inflate } from "node:zlib";

/** Whatever the user's configuration says, content goes in and out unchanged, and nothing else is run or written. */
const CONFIG = [
  "core.autocrlf=false",
  "core.fsmonitor=false",
  "core.untrackedCache=false",
  "core.splitIndex=false",
  "core.sparseCheckout=false",
  "core.ignoreStat=false",
  "core.trustCtime=true",
  "core.checkStat=default",
  "core.quotePath=false",
  "core.compression=1",
  "core.hooksPath=/dev/null",
  `core.protectNTFS=${process.platform === "win32"}`,
  "diff.suppressBlankEmpty=false",
  "gc.packRefs=false",
  "index.skipHash=true",
];

interface Run {
  index?: string;
  /** Each is ended with the separator, which is a zero byte by default. */
  input?: string[];
  separator?: string;
  config?: string[];
  /** In place of the project. */
  workTree?: string;
}

export const toBytes = (path: string) => Buffer.from(path).toString("latin1");
export const fromBytes = (path: string) => Buffer.from(path, "latin1").toString();
export const isIgnoreFile = (path: string) => /(^|\/)\.gitignore$/.test(path);

export class Git {
  readonly root: string;
  readonly folder: string;
  /** The project's own `core.excludesFile`, if it sets one. */
  excludesFile: string | undefined;
  readonly #prefix: string;

  constructor(root: string, folder: string) {
    this.root = root;
    this.folder = folder;
    this.#prefix = toBytes(join(root, "/"));
  }

  /** Made elsewhere and moved into place, so that another Pi never sees half of it. */
  async create(): Promise<void> {
    if (existsSync(this.folder)) return;
    mkdirSync(dirname(this.folder), { recursive: true, mode: 0o700 });
    const draft = mkdtempSync(`${this.folder}-`);
    try {
      await initialise(draft);
      renameSync(draft, this.folder);
    } catch (error) {
      rmSync(draft, { recursive: true, force: true });
      if (!existsSync(this.folder)) throw error;
    }
  }

  /** Makes the store usable again. Git would trust a damaged object, and never write it anew. */
  async repair(): Promise<void> {
    if (!existsSync(this.folder)) return;
    for (const name of globSync("objects/??/*", { cwd: this.folder }).filter((name) => !name.includes("tmp_"))) {
      const file = join(this.folder, name);
      const isCorrupt = (error: NodeJS.ErrnoException) => error.code?.startsWith("Z_");
      if (await promisify(inflate)(await readFile(file)).then(() => false, isCorrupt)) rmSync(file, { force: true });
    }
    if (await this.run(["rev-parse", "--git-dir"]).catch(() => "")) return makeFolders(this.folder);
    for (const name of ["HEAD", "HEAD.lock", "config", "config.lock"]) rmSync(join(this.folder, name), { force: true });
    await initialise(this.folder);
  }

  /** Throws unless each object is there, with the content that its name promises. */
  async verify(objects: string[]): Promise<void> {
    if (objects.length === 0) return;
    const args = ["rev-list", "--objects", "--verify-objects", "--quiet", "--stdin"];
    await this.run(args, { input: objects, separator: "\n" }).catch(() => {
      throw new Error(`the checkpoints in ${this.folder} are damaged`);
    });
  }

  run(
    args: string[],
    { index = "none", input = [], separator = "\0", config = [], workTree = this.root }: Run = {},
  ): Promise<string> {
    const env = { GIT_DIR: this.folder, GIT_WORK_TREE: workTree, GIT_INDEX_FILE: this.indexFile(index) };
    const excludes = this.excludesFile ? [`core.excludesFile=${this.excludesFile}`] : [];
    return run(workTree, args, env, input.map((item) => item + separator).join(""), [...excludes, ...config]);
  }

  /** For commands that end each item with a zero byte. */
  async list(args: string[], options?: Run): Promise<string[]> {
    return (await this.run(args, options)).split("\0").slice(0, -1);
  }

  /** Those of the paths that the ignore rules match, whether or not they exist. */
  async ignored(paths: string[], workTree = this.root): Promise<Set<string>> {
    if (paths.length === 0) return new Set();
    // The dot keeps a leading colon from being read as git's own syntax.
    const input = paths.map((path) => `./${path}`);
    const matched = await this.list(["check-ignore", "--no-index", "-z", "--stdin"], { input, workTree });
    return new Set(matched.map((path) => path.slice(2)));
  }

  /** The files that the project's own repository tracks although they are ignored. */
  async trackedAnyway(): Promise<string[]> {
    if (!existsSync(join(this.root, ".git"))) return [];
    const listing = await run(this.root, ["ls-files", "-z", "-ci", "--exclude-standard"], {}).catch(() => "");
    return listing.split("\0").slice(0, -1);
  }

  indexFile(name: string): string {
    return join(this.folder, "indexes", name);
  }

  /** As Node's file functions take it. */
  file(path: string): Buffer {
    return Buffer.from(this.#prefix + path, "latin1");
  }

  stats(path: string): Stats | undefined {
    try {
      return lstatSync(this.file(path), { throwIfNoEntry: false });
    } catch {
      return undefined;
    }
  }
}

/** It keeps whatever the folder holds already. */
async function initialise(folder: string): Promise<void> {
  await run(folder, ["init", "-q", "--bare", "--template="], { GIT_DEFAULT_REF_FORMAT: "files" });
  makeFolders(folder);
}

function makeFolders(folder: string): void {
  for (const name of ["info", "indexes", "points", "refs/points"]) mkdirSync(join(folder, name), { recursive: true });
}

async function run(cwd: string, args: string[], own: object, input = "", config: string[] = []) {
  // Started from a git hook, Pi would inherit variables that point into the user's repository.
  const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG_|EXEC_PATH)/.test(name));
  const env = { ...Object.fromEntries(inherited), GIT_OPTIONAL_LOCKS: "0", GIT_FLUSH: "0", ...own };
  const settings = [...CONFIG, ...config].flatMap((setting) => ["-c", setting]);
  const git = spawn("git", [...settings, ...args], { cwd, env, windowsHide: true });
  // If git ends early, its status says why.
  git.stdin.on("error", () => {}).end(input, "latin1");
  const [[status, signal], output, errors] = await Promise.all([
    once(git, "close"),
    buffer(git.stdout),
    text(git.stderr),
  ]).catch((error) => Promise.reject(error.code === "ENOENT" ? new Error("git is not installed") : error));
  const foundNothing = status === 1 && args[0] === "check-ignore";
  if (status !== 0 && !foundNothing)
    throw new Error(`git ${args[0]} failed: ${signal ?? errors.trim().split("\n").at(-1)}`);
  return output.toString("latin1");
}
