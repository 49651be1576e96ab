// The project that a session works in: its files as they were last seen, its store, and the engine's view of both.
import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { posix } from "node:path";
import { type ExtensionContext, getAgentDir } from "@earendil-works/pi-coding-agent";
import {
  type ChangesAnswer,
  type ChangesQuery,
  type ContentOf,
  type Disk,
  type GuardedProject,
  isTrap,
  type PathClass,
  type TagOf,
} from "../../engine.ts";
import { disk, orNothing, toEngine } from "../disk.ts";
import type { Policy } from "../policy.ts";
import type { Runtime } from "../runtime.ts";
import type { Store } from "../store/store.ts";
import { Authorship } from "./authorship.ts";
import { Blobs } from "./blobs.ts";
import { isWithin } from "./states.ts";
import { Tree } from "./tree.ts";

export type ProjectHost = Runtime & { policy: Policy; store: Store };

const IGNORE_FILE = /\/(\.gitignore|\.git\/info\/exclude)$/;
const real = (path: string) => toEngine(orNothing(() => realpathSync.native(path)) ?? path);

export class Project {
  /** The folder that is watched. */
  readonly root: string;
  /** What displaced versions are listed under: the repository, even if it ignores the working folder. */
  readonly repository: string;
  readonly cwd: string;
  readonly home = real(homedir());
  readonly blobs: Blobs;
  readonly tree: Tree;
  readonly authorship = new Authorship();
  readonly host: ProjectHost;
  readonly #guarded: () => GuardedProject;
  /** The ignore files as they were before the running calls, so that a call cannot hide its own changes. */
  readonly #rules = new Map<string, string | undefined>();
  readonly #disk: Disk = { ...disk, read: (path) => (IGNORE_FILE.test(path) ? this.#rulesAt(path) : disk.read(path)) };

  constructor(host: ProjectHost, ctx: ExtensionContext) {
    this.host = host;
    this.#guarded = () => host.policy.project(ctx);
    this.cwd = real(ctx.cwd);
    const { top, project, git } = this.ask("roots", {});
    [this.root, this.repository, this.blobs] = [top, project, new Blobs(top)];
    const own = [getAgentDir(), ctx.sessionManager.getSessionDir(), ctx.sessionManager.getSessionFile()];
    const scope = {
      root: top,
      git,
      excluded: new Set(own.flatMap((path) => (path ? real(path) : []))),
      isHome: isWithin(top, this.home),
      maxFiles: host.settings.workflow?.maxFiles ?? Infinity,
      classify: (folder: string, names: string[]) => this.classify(folder, names),
    };
    this.tree = new Tree(scope, this.blobs);
  }

  /** A trap is worth a second try, since what a call has replaced may exist nowhere else. */
  ask<Key extends TagOf<ChangesQuery>>(kind: Key, query: ContentOf<ChangesQuery, Key>): ContentOf<ChangesAnswer, Key> {
    const attempt = () =>
      this.host.engine.changes({ [kind]: query } as object as ChangesQuery, this.#guarded(), this.#disk, this.blobs);
    const answerOf = (answer: ChangesAnswer) => (answer as Extract<ChangesAnswer, Record<Key, unknown>>)[kind];
    try {
      return answerOf(attempt());
    } catch (error) {
      if (!isTrap(error)) throw error;
      this.host.recover(error);
      return answerOf(attempt());
    }
  }

  classify(folder: string, names: string[]): PathClass[] {
    return names.length > 0 ? this.ask("classify", { folder, names }) : [];
  }

  /** Takes up the ignore rules among these changed files. Returns whether there were any. */
  rereadRules(paths: string[]): boolean {
    const changed = paths.filter((path) => this.#rules.has(path) && this.#rules.get(path) !== disk.read(path));
    for (const path of changed) {
      this.#rules.delete(path);
      this.tree.reclassify(path.replace(IGNORE_FILE, ""));
    }
    return changed.length > 0;
  }

  /** Looks at what has changed while no call ran. */
  async catchUp(): Promise<void> {
    const differences = await this.tree.scan();
    this.authorship.noteOthers(differences);
    if (this.rereadRules(differences.map(({ path }) => path))) this.authorship.noteOthers(await this.tree.scan());
  }

  /** For a message. */
  shown(path: string): string {
    const name = isWithin(this.cwd, path) ? posix.relative(this.cwd, path) || "." : path;
    return /\p{Cc}/u.test(name) ? JSON.stringify(name) : name;
  }

  #rulesAt(path: string): string | undefined {
    if (!this.#rules.has(path)) this.#rules.set(path, disk.read(path));
    return this.#rules.get(path);
  }
}
