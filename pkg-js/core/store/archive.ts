// One project's full logs and shed output, in `.pi/toolflow/runs/<session>-<number>.log`.
import { constants, existsSync, linkSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { CONFIG_DIR_NAME, type ExtensionContext, type SessionEntry } from "@earendil-works/pi-coding-agent";
import type { Kept } from "../../engine.ts";
import { statsOf } from "../disk.ts";
import { keptIn } from "./files.ts";
import { Lease, withLeases } from "./lease.ts";
import { removeAll } from "./retention.ts";

/** Relative and with forward slashes, as the model is told it. */
export const ARCHIVE_FOLDER = `${CONFIG_DIR_NAME}/toolflow/runs`;
const LOG_NAME = /^(\w+)-(\d+)\.log$/;
const LOG_IN_TEXT = /toolflow\/runs\/(\w+)-(\d{1,9})\.log/g;
const IGNORE_ALL = "*\n";

type Session = ExtensionContext["sessionManager"];

/** Whether a path, as the model is told it, is that of a log. */
export function isLogPath(path: unknown): boolean {
  return (
    typeof path === "string" &&
    path.startsWith(`${ARCHIVE_FOLDER}/`) &&
    LOG_NAME.test(path.slice(ARCHIVE_FOLDER.length + 1))
  );
}

const sessionOf = (path: string) => LOG_NAME.exec(basename(path))?.[1] ?? "";

export class Archive {
  readonly #project: string;
  readonly #folder: string;
  /** The end of the session's id, which is its random part. Every character costs the model tokens. */
  readonly #name: string;
  readonly #lease: Lease;
  readonly #onStore: (archive: Archive) => void;
  #lastNumber = 0;

  constructor(project: string, session: Session, onStore: (archive: Archive) => void) {
    this.#project = project;
    this.#folder = join(project, ARCHIVE_FOLDER);
    this.#name =
      session
        .getSessionId()
        .replace(/[^a-z0-9]/gi, "")
        .slice(-8) || "session";
    this.#lease = new Lease(this.#folder, this.#name);
    this.#onStore = onStore;
    // A fork names the logs of the sessions that it came from.
    for (const text of session.getEntries().flatMap(textsOf)) {
      for (const [, name = "", number] of text.matchAll(LOG_IN_TEXT)) this.#note(name, Number(number));
    }
  }

  /** The path for the session's next log. No number is used twice, even after its log was deleted. */
  nextPath(): { path: string; number: number } {
    for (let number = this.#lastNumber + 1; ; number++) {
      const path = `${ARCHIVE_FOLDER}/${this.#name}-${number}.log`;
      if (!existsSync(this.resolve(path))) return { path, number };
    }
  }

  resolve(path: string): string {
    return join(this.#project, path);
  }

  /** If it throws, no part of the log stays. */
  write(path: string, content: Uint8Array | string): void {
    const target = this.#prepare(path);
    try {
      writeFileSync(target, content, { mode: 0o600, flag: "wx" });
    } catch (error) {
      throw discarding(target, error);
    }
    this.#onStore(this);
  }

  /** The same for bytes, or for the file that holds them. */
  async store(path: string, source: Uint8Array | string): Promise<void> {
    if (typeof source !== "string") return this.write(path, source);
    const target = this.#prepare(path);
    await adopt(source, target).catch((error) => Promise.reject(discarding(target, error)));
    this.#onStore(this);
  }

  /** Every session's logs, and their leases. */
  async list(): Promise<Kept[]> {
    return this.#isLinked() ? [] : withLeases(await keptIn(this.#folder, LOG_NAME), sessionOf, this.#lease);
  }

  /** Deletes the logs that this session wrote, and returns them. */
  async clear(): Promise<Kept[]> {
    const logs = (await this.list()).filter(({ path }) => sessionOf(path) === this.#name);
    await removeAll(logs.map(({ path }) => path));
    if (logs.length > 0) this.#lease.drop(this.#name);
    return logs;
  }

  /** Tells other Pis that the session's logs are in use. */
  hold(): void {
    if (this.#lease.isDue && this.#isReady()) this.#lease.renew();
  }

  release(): void {
    if (this.#lease.sessions.size > 0 && this.#isReady()) this.#lease.release();
  }

  #note(name: string, number: number): void {
    this.#lease.sessions.add(name);
    if (name === this.#name) this.#lastNumber = Math.max(this.#lastNumber, number);
  }

  /** Checked for every log, since `git clean` can take the folder away at any time. Returns the log's full path. */
  #prepare(path: string): string {
    if (!isLogPath(path)) throw new Error(`${path} is not a path in the archive`);
    this.#note(sessionOf(path), Number(LOG_NAME.exec(basename(path))?.[2]));
    if (this.#isReady()) return this.resolve(path);
    if (this.#isLinked()) throw new Error(`${this.#folder} lies behind a link`);
    mkdirSync(join(this.#folder, ".."), { recursive: true });
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    // Removed first, since writing would go through a link.
    rmSync(join(this.#folder, ".gitignore"), { force: true });
    writeFileSync(join(this.#folder, ".gitignore"), IGNORE_ALL);
    this.#lease.forget();
    return this.resolve(path);
  }

  /** A full disk or a killed Pi can leave the ignore file empty. */
  #isReady(): boolean {
    return !this.#isLinked() && statsOf(join(this.#folder, ".gitignore"))?.size === IGNORE_ALL.length;
  }

  /** A cloned project could point the folder anywhere, and logs can hold secrets. */
  #isLinked(): boolean {
    return [join(this.#folder, ".."), this.#folder].some((folder) => statsOf(folder)?.isSymbolicLink());
  }
}

/** The texts of an entry in which ToolFlow may have named a log. */
function textsOf(entry: SessionEntry): string[] {
  if (entry.type !== "message") return [JSON.stringify(entry)];
  if (entry.message.role !== "toolResult") return [];
  const { content, details } = entry.message;
  const texts = Array.isArray(content) ? content.map((block) => (block.type === "text" ? `${block.text}` : "")) : [];
  return [...texts, JSON.stringify((details as { toolflow?: unknown } | undefined)?.toolflow ?? "")];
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

/** Removes what a failed write has left, unless the file was there before. */
function discarding(target: string, error: unknown): unknown {
  if ((error as NodeJS.ErrnoException).code !== "EEXIST") rmSync(target, { force: true });
  return error;
}
