// Runs git so that its answers do not depend on the user's settings, and so that asking writes nothing.
import { spawn } from "node:child_process";
import { dirname } from "node:path";
import { toNative } from "../disk.ts";
import { lstat } from "./states.ts";

const SETTINGS = [
  "core.fsmonitor=false",
  "core.ignoreStat=false",
  "core.trustCtime=true",
  "core.checkStat=default",
  "core.preloadIndex=true",
  "log.showSignature=false",
].flatMap((setting) => ["-c", setting]);

interface Run {
  input?: string | Uint8Array;
  /** In place of the repository's own. */
  index?: string | undefined;
}

/** Undefined if git fails or is not installed, which no caller treats as an error: it then does without. */
export function git(folder: string, args: string[], { input = "", index }: Run = {}): Promise<Buffer | undefined> {
  const cwd = toNative(folder);
  // Started from a git hook, Pi would inherit variables that point into another repository.
  const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG_|EXEC_PATH)/.test(name));
  const own = { GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1", GIT_CEILING_DIRECTORIES: dirname(cwd) };
  const env = { ...Object.fromEntries(inherited), ...own, GIT_FLUSH: "0", ...(index && { GIT_INDEX_FILE: index }) };
  return new Promise((done) => {
    const child = spawn("git", [...SETTINGS, ...args], {
      cwd,
      env,
      stdio: ["pipe", "pipe", "ignore"],
      windowsHide: true,
    });
    const output: Buffer[] = [];
    child.stdout?.on("data", (chunk) => output.push(chunk));
    // If git ends early, its status says so.
    child.stdin?.on("error", () => {}).end(input);
    child.on("error", () => done(undefined));
    child.on("close", (status) => done(status === 0 ? Buffer.concat(output) : undefined));
  });
}

/** For commands that end each item with a zero byte. */
export async function gitList(folder: string, args: string[], run?: Run): Promise<string[] | undefined> {
  return (await git(folder, args, run))?.toString().split("\0").slice(0, -1);
}

export interface RawChange {
  name: string;
  /** Missing where the file does not exist, or is a submodule. */
  from: string | undefined;
  to: string | undefined;
  mode: number;
  status: string;
}

/** Runs `diff-tree` or `diff-index`. */
export async function gitDiff(folder: string, [command = "", ...args]: string[]): Promise<RawChange[]> {
  const items = (await gitList(folder, [command, "--raw", "-r", "-z", "--no-renames", ...args, "--"])) ?? [];
  const blob = (mode: string, id: string | undefined) => (/^:?1[02]/.test(mode) ? id : undefined);
  return items.flatMap((item, at) => {
    if (at % 2 === 1) return [];
    const [fromMode = "", mode = "", from, to, status = ""] = item.split(" ");
    const name = items[at + 1] ?? "";
    return { name, from: blob(fromMode, from), to: blob(mode, to), mode: Number.parseInt(mode, 8), status };
  });
}

/** Runs a command on a repository's objects alone, which works after its files have been moved or removed. */
export function gitObjects(gitFolder: string, args: string[], input = ""): Promise<Buffer | undefined> {
  return git(gitFolder, ["--git-dir=.", "--work-tree=.", ...args], { input });
}

/** The sizes of those of the objects that exist. */
export async function objectSizes(gitFolder: string, ids: string[]): Promise<Map<string, number>> {
  const args = ["cat-file", "--buffer", "--batch-check=%(objectname) %(objectsize)"];
  const output = await gitObjects(gitFolder, args, `${ids.join("\n")}\n`);
  return new Map(`${output}`.matchAll(/^(\w+) (\d+)$/gm).map(([, id = "", size]) => [id, Number(size)]));
}

/** The contents of those of the objects that exist. */
export async function objectContents(gitFolder: string, ids: string[]): Promise<Buffer[]> {
  const output = await gitObjects(gitFolder, ["cat-file", "--batch"], `${ids.join("\n")}\n`);
  // One damaged object fails the whole batch.
  if (!output) {
    const halves =
      ids.length > 1 && lstat(gitFolder) ? [ids.slice(0, ids.length >> 1), ids.slice(ids.length >> 1)] : [];
    const contents: Buffer[] = [];
    for (const half of halves) contents.push(...(await objectContents(gitFolder, half)));
    return contents;
  }
  const contents: Buffer[] = [];
  for (let at = 0; at < output.length; ) {
    const start = output.indexOf("\n", at) + 1;
    const size = Number(output.toString("latin1", at, start).split(" ")[2]);
    if (size >= 0) contents.push(output.subarray(start, start + size));
    at = size >= 0 ? start + size + 1 : start;
  }
  return contents;
}
