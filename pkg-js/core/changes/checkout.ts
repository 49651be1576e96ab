// A git checkout, as a way to save work: git has the committed contents already, and finds changed files fastest.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { posix } from "node:path";
import { composed, orNothing, toEngine, toNative } from "../disk.ts";
import { storePath } from "../store/files.ts";
import type { Blobs } from "./blobs.ts";
import { git, gitDiff, gitList, objectSizes } from "./git.ts";
import { childOf, type FileState, lstat, tickOf } from "./states.ts";

/** About 2,000 files. With fewer, looking at each is quicker than starting git. */
const LARGE_INDEX_BYTES = 160_000;
/** With more changed files than this, git has probably moved to another commit, and is asked anew what is clean. */
const MANY_CHANGES = 300;
/** Git compares times in whole seconds. */
const GIT_TICK_MS = 2000;

export class Checkout {
  readonly root: string;
  /** Its own `.git`, and the one that has the objects, which differs for a worktree. */
  readonly gitFolder: string;
  readonly commonFolder: string;
  /** The id of each file in the commit that was checked out at the last `follow`. */
  readonly committed = new Map<string, string>();
  readonly #blobs: Blobs;
  /** A nested repository's objects go with its folder, so a small one is copied. */
  readonly #isNested: boolean;
  #head: string | undefined;
  /** The files in the index, and the folders above them. */
  #tracked = new Set<string>();
  /** The files that were as committed at `#loadedAt`, with the size of the committed content. */
  #clean = new Map<string, number | undefined>();
  #loadedAt = 0;
  #loadedIndex: number | undefined;
  #isLending = false;
  /** The index as it was at `#loadedAt`. The real one would hide a change as soon as anybody staged it. */
  #frozenIndex: string | undefined;

  private constructor(root: string, folders: string[], blobs: Blobs, isTop: boolean) {
    const [own = "", common = ""] = folders.map((folder) => posix.resolve(root, toEngine(folder)));
    [this.root, this.gitFolder, this.commonFolder, this.#blobs] = [root, own, common, blobs];
    this.#isNested = !isTop && common === `${root}/.git`;
  }

  /** Undefined if git is missing, or does not take the folder for a checkout. */
  static async open(root: string, blobs: Blobs, isTop: boolean): Promise<Checkout | undefined> {
    const folders = await git(root, ["rev-parse", "--git-dir", "--git-common-dir"]);
    const checkout = folders && new Checkout(root, `${folders}`.split("\n"), blobs, isTop);
    if (checkout) await checkout.#load();
    return checkout;
  }

  pathOf = (name: string): string => childOf(this.root, composed(name));

  tracks(path: string): boolean {
    return this.#tracked.has(path);
  }

  /** Whether the file is as it was committed, though its bytes may have been converted on checkout. */
  isClean(path: string, { stamp }: FileState): boolean {
    return this.#clean.has(path) && stamp.ctimeMs < this.#loadedAt - tickOf(stamp.ctimeMs);
  }

  /** The id of the file's content, if git has those very bytes. Converted line ends show in the size. */
  lend(path: string, state: FileState, knownId?: string): string | undefined {
    const id = this.committed.get(path);
    const isSame = knownId ? knownId === id : this.isClean(path, state) && this.#clean.get(path) === state.stamp.size;
    // Our ids are SHA-1.
    if (!this.#isLending || !isSame || id?.length !== 40) return undefined;
    this.#blobs.borrow(id, this.commonFolder);
    return id;
  }

  /** Whether `suspects` is sure to name the file if it changes from this state. */
  notices(path: string, state: FileState): boolean {
    return (
      this.#frozenIndex !== undefined && this.isClean(path, state) && Date.now() - state.stamp.ctimeMs > GIT_TICK_MS
    );
  }

  /** The files that may have changed, of those that it `notices`. Undefined if any may have, and all must be asked anew. */
  async suspects(): Promise<string[] | undefined> {
    const index = this.#frozenIndex;
    if (!index) return [];
    const args = ["diff-files", "-z", "--name-only", "--ignore-submodules"];
    // Git would take a missing index for an empty one.
    const names = fs.existsSync(index) ? await gitList(this.root, args, { index }) : undefined;
    const hasMoved = this.#loadedIndex !== lstat(`${this.gitFolder}/index`)?.mtimeMs;
    if (names && !(hasMoved && names.length > MANY_CHANGES)) return names.map(this.pathOf);
    await this.#load();
    return undefined;
  }

  /** Brings `committed` up to date. */
  async follow(head: string | undefined): Promise<void> {
    if (head === this.#head) return;
    if (!head || !this.#head) this.committed.clear();
    if (head && this.#head) {
      for (const { name, to } of await gitDiff(this.root, ["diff-tree", this.#head, head])) {
        const path = this.pathOf(name);
        if (to) this.committed.set(path, to);
        else this.committed.delete(path);
        this.#clean.delete(path);
      }
    } else if (head) {
      for (const item of (await gitList(this.root, ["ls-tree", "-r", "-z", head])) ?? []) {
        const tab = item.indexOf("\t");
        this.committed.set(this.pathOf(item.slice(tab + 1)), item.slice(item.lastIndexOf(" ", tab) + 1, tab));
      }
    }
    this.#head = head;
  }

  close(): void {
    const index = this.#frozenIndex;
    this.#frozenIndex = undefined;
    if (index) orNothing(() => fs.rmSync(index));
  }

  async #load(): Promise<void> {
    this.close();
    this.#loadedAt = Date.now();
    const stats = lstat(`${this.gitFolder}/index`);
    const isLarge = (stats?.size ?? 0) > LARGE_INDEX_BYTES;
    this.#loadedIndex = stats?.mtimeMs;
    const index = isLarge ? orNothing(() => this.#freezeIndex()) : undefined;
    this.#frozenIndex = index;
    const head = (await git(this.root, ["rev-parse", "-q", "--verify", "HEAD"]))?.toString().trim();
    const list = (command: string, ...args: string[]) => gitList(this.root, [command, "-z", ...args], { index });
    const [all = [], filtered, dirty] = await Promise.all([
      list("ls-files", "-v"),
      list("ls-files", "--", ":(exclude,attr:!filter)"),
      list("diff-index", "--name-only", "--no-renames", "--ignore-submodules", head ?? "HEAD", "--"),
      this.follow(head),
    ]);
    const [unclean, converted] = [new Set(dirty), new Set(filtered)];
    // Git does not look at a file that is marked as unchanged, whose tag is another.
    const clean = dirty && filtered ? all.filter((item) => item[0] === "H" && !unclean.has(item.slice(2))) : [];
    const idOf = (item: string) => this.committed.get(this.pathOf(item.slice(2))) ?? "";
    this.#isLending = !this.#isNested || isLarge;
    const sizes = await objectSizes(this.commonFolder, this.#isLending ? clean.map(idOf) : []);
    this.#clean = new Map(
      clean.map((item) => [
        this.pathOf(item.slice(2)),
        converted.has(item.slice(2)) ? undefined : sizes.get(idOf(item)),
      ]),
    );
    this.#tracked = new Set();
    for (const item of all) {
      let path = this.pathOf(item.slice(2));
      for (; path.length > this.root.length && !this.#tracked.has(path); path = posix.dirname(path))
        this.#tracked.add(path);
    }
  }

  /** Git replaces an index and never writes into it, so a second name is as good as a copy, and takes no room. */
  #freezeIndex(): string {
    const index = toNative(`${this.gitFolder}/index`);
    const frozen = storePath("snapshots", "open", `${process.pid}-${randomUUID()}.index`);
    fs.mkdirSync(storePath("snapshots", "open"), { recursive: true, mode: 0o700 });
    try {
      fs.linkSync(index, frozen);
    } catch {
      // It is on another disk. Git tells by an index's time which of its entries it must not trust.
      fs.cpSync(index, frozen, { preserveTimestamps: true });
    }
    return frozen;
  }
}
