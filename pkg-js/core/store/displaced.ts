// Versions of files that ToolFlow took out of a project, or that a call overwrote. They are private to the user:
// `<agent folder>/toolflow/displaced/<time>-<random>/` holds `about.json` and, in `content/`, the file under its own name.
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { orNothing, statsOf, toEngine, toNative } from "../disk.ts";
import { namesIn, readRecord, secondsSince, storePath } from "./files.ts";
import type { Collection } from "./retention.ts";

const FORMAT = 1;

interface About {
  format: number;
  project: string;
  /** Where the file was. */
  path: string;
  /** For a link, the content is its target. */
  kind: "file" | "link";
  mode: number;
  time: string;
  /** Why it is here, in a few words for the user. */
  reason: string;
}

interface FileContent {
  kind?: string;
  mode: number;
  content: Uint8Array | undefined;
}

export class Displaced {
  readonly #project: string;

  constructor(project: string) {
    this.#project = toNative(project);
  }

  /** Returns the path of the copy, which exists by then. */
  keep(path: string, { kind, mode, content }: FileContent, reason: string): string {
    if (!content) throw new Error("it is too large to keep, or not a readable file");
    const about: About = {
      format: FORMAT,
      project: this.#project,
      path: toNative(path),
      kind: kind === "link" ? kind : "file",
      mode: mode & 0o7777,
      time: new Date().toISOString(),
      reason,
    };
    let failure: unknown;
    // The agent folder can be read-only or full, or lie within the project, where no secret may go.
    for (const store of displacedFolders()) {
      try {
        mkdirSync(store, { recursive: true, mode: 0o700 });
        const isInProject = `${toEngine(realpathSync.native(store))}/`.startsWith(`${toEngine(this.#project)}/`);
        if (isOurs(store) && !isInProject) return write(store, about, content);
      } catch (error) {
        failure ??= error;
      }
    }
    throw failure ?? new Error("every place for it lies within the project");
  }

  /** The path of a copy that has this very content, if there is one. */
  find(path: string, content: Uint8Array): string | undefined {
    const isSame = (copy: string) => orNothing(() => readFileSync(copy).equals(content));
    return this.list().find((about) => about.path === toNative(path) && isSame(about.copy))?.copy;
  }

  /** This project's versions, the newest first. */
  list(): (About & { folder: string; copy: string })[] {
    const isListed = ({ format, project, path, time }: About) =>
      format === FORMAT && project === this.#project && typeof path === "string" && typeof time === "string";
    const folders = displacedFolders()
      .filter(isOurs)
      .flatMap((store) => namesIn(store).map((name) => join(store, name)));
    const found = folders.flatMap((folder) => {
      const about = readRecord(join(folder, "about.json"), isListed);
      return about ? { ...about, folder, copy: join(folder, "content", basename(about.path)) } : [];
    });
    return found.sort((a, b) => b.time.localeCompare(a.time));
  }

  /** Only this project's, since another may have set a longer time. Each may be the only copy, so there is no cap. */
  collection(maxAgeDays: number): Collection {
    const list = async () =>
      this.list().map(({ folder, time }) => ({ path: folder, bytes: 0, ageSeconds: secondsSince(Date.parse(time)) }));
    return { title: "displaced versions", limits: { maxAgeDays }, list };
  }
}

function write(store: string, about: About, content: Uint8Array): string {
  const folder = mkdtempSync(join(store, `${about.time.replace(/[-:]|\..*/g, "")}-`));
  const copy = join(folder, "content", basename(about.path));
  try {
    mkdirSync(join(folder, "content"), { mode: 0o700 });
    writeFileSync(copy, content, { mode: 0o600, flush: true });
    writeFileSync(join(folder, "about.json"), `${JSON.stringify(about, null, 2)}\n`, { mode: 0o600, flush: true });
  } catch (error) {
    rmSync(folder, { recursive: true, force: true });
    throw error;
  }
  return copy;
}

/** The usual one, and the spare. */
export function displacedFolders(): [string, string] {
  return [storePath("displaced"), join(tmpdir(), `toolflow-displaced-${process.getuid?.() ?? "user"}`)];
}

/** In a shared temporary folder, someone else could have made it first. */
function isOurs(store: string): boolean {
  return !process.getuid || statsOf(store)?.uid === process.getuid();
}
