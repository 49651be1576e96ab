// The full logs of one project, in `.pi/toolflow/runs/<session>-<number>.log`.
import { constants, existsSync, linkSync, lstatSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { copyFile, lstat, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { CONFIG_DIR_NAME } from "@earendil-works/pi-coding-agent";
import type { ArchivedLog } from "../engine.ts";

/** Relative and with forward slashes, as the model is told it. */
export const ARCHIVE_FOLDER = `${CONFIG_DIR_NAME}/toolflow/runs`;
/** Nothing else in the folder is ever deleted. */
const LOG_NAME = /^(\w+)-(\d+)\.log$/;
const IGNORE_ALL = "*\n";

/** Whether a path, as the model is told it, is that of a log. */
export function isLogPath(path: unknown): boolean {
  return (
    typeof path === "string" &&
    path.startsWith(`${ARCHIVE_FOLDER}/`) &&
    LOG_NAME.test(path.slice(ARCHIVE_FOLDER.length + 1))
  );
}

export class Archive {
  readonly #project: string;
  readonly #folder: string;
  readonly #session: string;

  constructor(project: string, sessionId: string) {
    this.#project = project;
    this.#folder = join(project, ARCHIVE_FOLDER);
    // The end of a session's id is its random part, and every character costs the model tokens.
    this.#session = sessionId.replace(/[^a-z0-9]/gi, "").slice(-8);
  }

  /** The path for this session's log with the lowest number above `after` that is free. */
  nextPath(after: number): { path: string; number: number } {
    for (let number = after + 1; ; number++) {
      const path = `${ARCHIVE_FOLDER}/${this.#session}-${number}.log`;
      if (!existsSync(this.resolve(path))) return { path, number };
    }
  }

  resolve(path: string): string {
    return join(this.#project, path);
  }

  /** Stores the bytes, or the file that holds them. If that fails, no part of the log stays. */
  async store(path: string, source: Uint8Array | string): Promise<void> {
    this.#prepare();
    const target = this.resolve(path);
    try {
      if (typeof source === "string") await adopt(source, target);
      else writeFileSync(target, source, { mode: 0o600, flag: "wx" });
    } catch (error) {
      if (codeOf(error) !== "EEXIST") rmSync(target, { force: true });
      throw error;
    }
  }

  async list(): Promise<ArchivedLog[]> {
    if (!existsSync(this.#folder)) return [];
    this.#refuseLinks();
    const logs: ArchivedLog[] = [];
    for (const name of (await readdir(this.#folder)).filter((name) => LOG_NAME.test(name))) {
      // Another Pi may be pruning the same folder.
      const stats = await lstat(join(this.#folder, name)).catch(() => undefined);
      if (stats?.isFile()) logs.push({ name, bytes: stats.size, ageSeconds: (Date.now() - stats.mtimeMs) / 1000 });
    }
    return logs;
  }

  isOwn({ name }: ArchivedLog): boolean {
    return LOG_NAME.exec(name)?.[1] === this.#session;
  }

  async remove(names: string[]): Promise<void> {
    await Promise.all(names.map((name) => rm(join(this.#folder, name), { force: true })));
  }

  /** Checked for every log, since `git clean` can take the folder away at any time. */
  #prepare(): void {
    this.#refuseLinks();
    const ignoreFile = join(this.#folder, ".gitignore");
    // A full disk or a killed Pi can leave it empty.
    if (lstatSync(ignoreFile, { throwIfNoEntry: false })?.size === IGNORE_ALL.length) return;
    mkdirSync(join(this.#folder, ".."), { recursive: true });
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    // Removed first, since writing would go through a link.
    rmSync(ignoreFile, { force: true });
    writeFileSync(ignoreFile, IGNORE_ALL);
  }

  /** A cloned project could point the folder anywhere, and logs can hold secrets. */
  #refuseLinks(): void {
    for (const folder of [join(this.#folder, ".."), this.#folder]) {
      if (lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink()) throw new Error(`${folder} is a link`);
    }
  }
}

/** Pi's own file is already private and complete, so a second name for it costs neither time nor space. */
async function adopt(file: string, target: string): Promise<void> {
  try {
    linkSync(file, target);
  } catch {
    // The temporary folder is on another file system, or this one has no hard links.
    await copyFile(file, target, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
  }
}

function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}
