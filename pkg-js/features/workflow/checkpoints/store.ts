// The checkpoints of one project, in `<agent folder>/toolflow/checkpoints/<hash of its path>/`.
// Every scan works on an index of its own and then publishes it, so two Pis need no lock, and a killed one leaves none.
import { hash, randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { CONFIG_DIR_NAME, getAgentDir } from "@earendil-works/pi-coding-agent";
import { ask, DAY_MS } from "../../../core/disk.ts";
import { fromBytes, Git } from "./git.ts";
import { type Checkpoint, isCheckpoint, type Scanned, scan, TooLarge } from "./scan.ts";
import { withIgnored } from "./spare.ts";

/** What merely running tests leaves behind, in projects that do not bother to ignore it. */
const CACHES = ["__pycache__/", ".pytest_cache/", ".mypy_cache/", ".ruff_cache/", `**/${CONFIG_DIR_NAME}/toolflow/`];
/** A folder that is no repository seldom has a .gitignore. */
const INSTALLED = ["node_modules/", ".venv/"];
/** Content goes in and out unchanged, whatever the project's attributes say. */
const ATTRIBUTES = "* -text -filter -ident -working-tree-encoding\n";

export interface Taking {
  /** Files to hold even if they are ignored. */
  also?: string[];
  /** Also notes what is ignored, which a rollback to it needs. */
  isForRollback?: boolean;
}

interface Latest extends Scanned {
  index: string;
  /** The ignore rules from outside the project that it was made under. Empty if it holds ignored files. */
  rules: string;
}

export class Store {
  readonly git: Git;
  readonly #maxFiles: number;
  readonly #fixedRules: string;
  readonly #excludeFile: string | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #isNew = true;

  /** `own` are Pi's folders, which change all the time and may lie within the project. */
  constructor(root: string, maxFiles: number, own: string[] = []) {
    this.git = new Git(root, join(getAgentDir(), "toolflow", "checkpoints", hash("sha256", root).slice(0, 20)));
    this.#maxFiles = maxFiles;
    const isRepository = fs.existsSync(join(root, ".git"));
    const askGit = (...args: string[]) => (isRepository ? ask(root, "git", args)?.trim() : undefined);
    const exclude = askGit("rev-parse", "--git-path", "info/exclude");
    this.#excludeFile = exclude && resolve(root, exclude);
    this.git.excludesFile = askGit("config", "--path", "core.excludesFile");
    const within = [getAgentDir(), ...own]
      .map((path) => relative(root, fs.existsSync(path) ? fs.realpathSync(path) : path).replaceAll(sep, "/"))
      .filter((path) => path && !path.startsWith("../"))
      .map((path) => `/${path.replace(/[\\*?[ ]/g, "\\$&")}`);
    this.#fixedRules = [...CACHES, ...(isRepository ? [] : INSTALLED), ...within, ""].join("\n");
  }

  /** The project as it is now. It lasts only if it is kept. */
  take(how: Taking = {}): Promise<Checkpoint> {
    return this.#inTurn(() =>
      this.#take(how).catch(async (error) => {
        if (error instanceof TooLarge) throw error;
        await this.#repair().catch(() => Promise.reject(error));
        return this.#take(how);
      }),
    );
  }

  /** Clears out what is damaged, so that the next checkpoint stores every file anew. */
  repair(): Promise<void> {
    return this.#inTurn(() => this.#repair());
  }

  /** Returns its id. */
  keep(checkpoint: Checkpoint): string {
    const json = JSON.stringify(checkpoint);
    const id = hash("sha256", json).slice(0, 20);
    this.#write(`refs/points/${id}`, `${checkpoint.tree}\n`);
    this.#write(`points/${id}`, json);
    return id;
  }

  open(id: string | undefined): Checkpoint | undefined {
    const checkpoint = id && /^\w+$/.test(id) ? this.#read<Checkpoint>(`points/${id}`) : undefined;
    return isCheckpoint(checkpoint) ? checkpoint : undefined;
  }

  /** When a checkpoint was kept, by the file system's clock. */
  timeOf(id: string): number | undefined {
    return fs.statSync(join(this.git.folder, "points", id), { throwIfNoEntry: false })?.mtimeMs;
  }

  /** Those of the paths that are not the project's own. */
  async ignored(paths: string[]): Promise<Set<string>> {
    await this.#prepare();
    const ignored = await this.git.ignored(paths);
    const forced = ignored.size > 0 ? (this.#latest()?.forced ?? []) : [];
    const isForced = (path: string) => forced.some((file) => `${file}/`.startsWith(path.replace(/\/?$/, "/")));
    return new Set([...ignored].filter((path) => !isForced(path)));
  }

  async diff(from: Checkpoint, to: Checkpoint): Promise<string> {
    const plain = ["-r", "-p", "-M", "--irreversible-delete", "--no-ext-diff", "--no-textconv", "--no-color"];
    // A larger text file is shown as a binary one is: by its name.
    const config = ["core.bigFileThreshold=2m"];
    return fromBytes(await this.git.run(["diff-tree", ...plain, from.tree, to.tree], { config }));
  }

  /** Each path is ended by a zero byte. */
  async files({ tree }: Checkpoint): Promise<string> {
    return fromBytes(await this.git.run(["ls-tree", "-r", "-z", "--name-only", tree]));
  }

  /** Drops old checkpoints, what killed Pis left behind, and the stores of projects that have had no task for as long. */
  async prune(keepDays: number): Promise<void> {
    const { folder } = this.git;
    const older = (parent: string, days: number) =>
      fs.readdirSync(parent).filter((name) => {
        const stats = fs.statSync(join(parent, name), { throwIfNoEntry: false });
        return stats && Date.now() - stats.mtimeMs > days * DAY_MS;
      });
    const remove = (...path: string[]) => fs.promises.rm(join(...path), { recursive: true, force: true });
    const latest = this.#latest()?.index;
    const expired = older(join(folder, "points"), keepDays);
    await Promise.all([
      ...older(dirname(folder), keepDays).map((name) => remove(dirname(folder), name)),
      ...older(join(folder, "indexes"), 1).map((name) => name !== latest && remove(folder, "indexes", name)),
      ...older(folder, 1).map((name) => name.startsWith("draft-") && remove(folder, name)),
      ...expired.flatMap((id) => [remove(folder, "points", id), remove(folder, "refs", "points", id)]),
    ]);
    // The day's grace covers what another Pi has taken and not kept.
    if (expired.length > 0) await this.git.run(["gc", "--quiet", "--prune=1.day.ago"]);
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => undefined);
    return done;
  }

  async #repair(): Promise<void> {
    await this.git.repair();
    fs.rmSync(join(this.git.folder, "latest"), { force: true });
  }

  async #take({ also = [], isForRollback }: Taking): Promise<Checkpoint> {
    const rules = await this.#prepare();
    const index = randomUUID();
    const earlier = this.#adopt(index);
    try {
      const rulesChanged = this.#isNew || earlier?.rules !== rules;
      const ignoredOut = isForRollback ? new Set<string>() : undefined;
      const scanned = await scan(this.git, {
        index,
        earlier,
        maxFiles: this.#maxFiles,
        rulesChanged,
        also,
        ignoredOut,
      });
      const { tree } = scanned.checkpoint;
      if (tree !== earlier?.checkpoint.tree) this.#write("refs/latest", `${tree}\n`);
      this.#write(
        "latest",
        JSON.stringify({ ...scanned, index, rules: also.length > 0 ? "" : rules } satisfies Latest),
      );
      if (earlier) fs.rmSync(this.git.indexFile(earlier.index), { force: true });
      this.#isNew = false;
      return ignoredOut ? withIgnored(this.git, scanned.checkpoint, ignoredOut) : scanned.checkpoint;
    } catch (error) {
      fs.rmSync(this.git.indexFile(index), { force: true });
      throw error;
    }
  }

  /** Returns the ignore rules that come from outside the project's files. */
  async #prepare(): Promise<string> {
    await this.git.create();
    const read = (file?: string) => (file && fs.existsSync(file) ? fs.readFileSync(file, "utf8") : "");
    const rules = `${read(this.#excludeFile)}\n${this.#fixedRules}`;
    for (const [name, text] of Object.entries({ "info/exclude": rules, "info/attributes": ATTRIBUTES })) {
      if (read(join(this.git.folder, name)) !== text) this.#write(name, text);
    }
    return rules;
  }

  /** Git replaces an index and never writes into it, so a second name is as good as a copy, and keeps its time. */
  #adopt(index: string): Latest | undefined {
    const latest = this.#latest();
    if (!latest) return undefined;
    try {
      fs.linkSync(this.git.indexFile(latest.index), this.git.indexFile(index));
      return latest;
    } catch {
      // Another Pi has just replaced it, or there are no hard links here. Starting afresh is only slower.
      return undefined;
    }
  }

  #latest(): Latest | undefined {
    const latest = this.#read<Latest>("latest");
    const isSound = latest && isCheckpoint(latest.checkpoint) && /^[\w-]+$/.test(latest.index);
    return isSound && [latest.recent, latest.forced, latest.absent].every(Array.isArray) ? latest : undefined;
  }

  #read<T>(name: string): T | undefined {
    try {
      return JSON.parse(fs.readFileSync(join(this.git.folder, name), "utf8"));
    } catch {
      return undefined;
    }
  }

  /** Whole or not at all. The draft lies at the top, which also marks the store as in use. */
  #write(name: string, content: string): void {
    const draft = join(this.git.folder, `draft-${randomUUID()}`);
    try {
      fs.writeFileSync(draft, content, { mode: 0o600 });
      fs.renameSync(draft, join(this.git.folder, name));
    } catch (error) {
      fs.rmSync(draft, { force: true });
      throw error;
    }
  }
}
