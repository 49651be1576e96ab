// Versions of files that ToolFlow took out of a project, or that a call overwrote. They are private to the user:
// `<agent folder>/toolflow/displaced/<time>-<random>/` holds `about.json` and, in `content/`, the file under its own name.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { getAgentDir } from "@earendil-works/pi-coding-agent";
import { DAY_MS, statsOf, toEngine, toNative } from "./disk.ts";
import type { Version } from "./versions.ts";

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

export class Displaced {
  readonly #project: string;

  constructor(project: string) {
    this.#project = toNative(project);
  }

  /** Returns the path of the copy, which exists by then. */
  keep(path: string, { stats, content }: Version, reason: string): string {
    if (!content) throw new Error("it is too large to keep, or not a readable file");
    const about: About = {
      format: FORMAT,
      project: this.#project,
      path: toNative(path),
      kind: stats.isSymbolicLink() ? "link" : "file",
      mode: stats.mode & 0o7777,
      time: new Date().toISOString(),
      reason,
    };
    let failure: unknown;
    // The agent folder can be read-only or full, or lie within the project, where no secret may go.
    for (const store of stores()) {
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

  /** This project's versions, the newest first. */
  list(): (About & { folder: string; copy: string })[] {
    const found = stores().flatMap((store) =>
      (statsOf(store)?.isDirectory() && isOurs(store) ? readdirSync(store) : []).flatMap((name) => {
        const folder = join(store, name);
        try {
          const about: About = JSON.parse(readFileSync(join(folder, "about.json"), "utf8"));
          const copy = join(folder, "content", basename(about.path));
          const isSound = about.format === FORMAT && typeof about.time === "string";
          return isSound && about.project === this.#project ? [{ ...about, folder, copy }] : [];
        } catch {
          // Another Pi is writing or pruning it, or it is damaged.
          return [];
        }
      }),
    );
    return found.sort((a, b) => b.time.localeCompare(a.time));
  }

  prune(keepDays: number): void {
    for (const { folder, time } of this.list()) {
      if (Date.now() - Date.parse(time) > keepDays * DAY_MS) rmSync(folder, { recursive: true, force: true });
    }
  }
}

function write(store: string, about: About, content: Buffer): string {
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

function stores(): string[] {
  return [
    join(getAgentDir(), "toolflow", "displaced"),
    join(tmpdir(), `toolflow-displaced-${process.getuid?.() ?? "user"}`),
  ];
}

/** In a shared temporary folder, someone else could have made it first. */
function isOurs(store: string): boolean {
  return !process.getuid || statsOf(store)?.uid === process.getuid();
}
