// The second layer. Calls that overlap share one memory of the protected files, which is compared when the last ends:
// any earlier, and the half-done work of a package manager or of git would pass for damage.
import { posix } from "node:path";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { statsOf } from "../../core/disk.ts";
import { Displaced } from "../../core/store/displaced.ts";
import type { Collection } from "../../core/store/retention.ts";
import { stampOf, type Version, versionOf } from "../../core/versions.ts";
import type { Account, Actors, Difference, Guard } from "../../engine.ts";
import { historyOf } from "./git.ts";
import { Inventory } from "./inventory.ts";
import { type Calls, isUnchanged, type Memory, Own } from "./own.ts";
import { remedy } from "./remedy.ts";
import { Rescue } from "./rescue.ts";

/** The longest that a call waits for the first walk, which has seen the top of the project by then. */
const FIRST_WALK_MS = 5000;
/** Past this, further files are compared but cannot be put back. */
const MAX_MEMORY_BYTES = 256 << 20;

export class Watch {
  readonly inventory: Inventory;
  readonly own: Own;
  readonly rescue = new Rescue();
  readonly #prune: (versions: Collection) => void;
  readonly #guard: () => Guard;
  readonly #running = new Set<string>();
  #actors: Actors[] = [];
  #created: string[] = [];
  #memories = new Map<string, Memory>();
  #root = "";
  #startedAt = 0;
  #hasWaited = false;
  /** A call must not start while files are being put back or the user is being asked. */
  #settling: Promise<unknown> = Promise.resolve();

  constructor(guard: () => Guard, prune: (versions: Collection) => void) {
    this.#prune = prune;
    this.#guard = guard;
    this.inventory = new Inventory(guard);
    this.own = new Own(guard);
  }

  async begin(id: string, actors: Actors, created: string[]): Promise<void> {
    if (!this.inventory.hasWalked && !this.#hasWaited) {
      const patience = Promise.withResolvers<void>();
      const timer = setTimeout(patience.resolve, FIRST_WALK_MS);
      await Promise.race([this.inventory.refresh(), patience.promise]).finally(() => clearTimeout(timer));
      this.#hasWaited = true;
    }
    await this.#settling;
    // Files that appear while a call runs are that call's own, and it may delete them again.
    if (this.#actors.length === 0) this.#remember();
    this.#running.add(id);
    this.#actors.push(actors);
    this.#created = this.#created.concat(created);
  }

  /** Whether that call, or without an id any call, has begun and not ended. */
  isOpen(id: string | undefined): boolean {
    return id === undefined ? this.#running.size > 0 : this.#running.has(id);
  }

  /** Ends one call, or all. Returns what there is to tell, once no call is left running. */
  async end(id: string | undefined, ctx: ExtensionContext, mayAsk: boolean): Promise<Account | undefined> {
    if (id === undefined) this.#running.clear();
    else this.#running.delete(id);
    if (this.#running.size > 0) return undefined;
    const actors = this.#actors.splice(0);
    const named = new Set(this.#created.splice(0));
    for (const path of named) this.inventory.suspect(path);
    // Claims come first, so that what is put back, or saved while the user is asked, is never taken for the call's work.
    const account = this.#claim({ startedAt: this.#startedAt, actors, named, before: this.#memories }).then(() =>
      this.#settle(actors, mayAsk && ctx.hasUI ? ctx : undefined),
    );
    this.#settling = account.catch(() => {
      // With no judgement nothing may be put back, but what was there must not be forgotten.
      const differing = [...this.#memories.values()].filter((memory) => !isUnchanged(memory));
      for (const { file, version } of differing) this.rescue.hold(this.#root, file.path, version);
    });
    await this.#settling;
    return account;
  }

  #remember(): void {
    this.#root = this.#guard().root();
    const earlier = this.#memories;
    this.#memories = new Map();
    let bytes = 0;
    for (const file of this.inventory.files()) {
      const isKept = file.isKept && bytes < MAX_MEMORY_BYTES;
      const version = isKept ? versionOf(file.path, earlier.get(file.path)?.version) : stampOf(file.path);
      bytes += isKept ? (version?.stats.size ?? 0) : 0;
      this.#memories.set(file.path, { file, version, isOwn: this.own.has(file.unit) });
    }
    this.#startedAt = Date.now();
  }

  async #claim(calls: Calls): Promise<void> {
    let files = this.inventory.files();
    if (this.inventory.isBehind && this.inventory.hasWalked) {
      await this.inventory.refreshAnew();
      files = this.inventory.files();
    }
    this.own.update(files, calls);
  }

  async #settle(actors: Actors[], asker: ExtensionContext | undefined): Promise<Account | undefined> {
    const differing = [...this.#memories.values()].filter(({ file, version }) => {
      // A link may lead nowhere or to a folder, and a secrets manager may serve a .env as a pipe.
      if (file.isKept && !version?.stats.isFile() && !version?.stats.isSymbolicLink()) return false;
      return !isUnchanged({ file, version });
    });
    if (differing.length === 0) return undefined;

    const arrivals = await this.#arrivals(differing);
    const differences = differing.map(
      ({ file, version, isOwn = false }): Difference => ({
        file,
        isDeleted: !statsOf(file.path),
        isRemembered: version?.content !== undefined,
        isRelocated: !statsOf(posix.dirname(file.path)) && arrivals.has(identityOf(file.path, version)),
        followsGit: false,
        isOrphaned: false,
        isOwn,
      }),
    );
    // Git is slow to ask, so it is asked only where its answer would change the finding.
    const damaged = (all: Difference[]) =>
      new Set(
        this.#guard()
          .judge(all, actors)
          .map(({ path }) => path),
      );
    const excusable = damaged(differences).difference(
      damaged(differences.map((one) => ({ ...one, followsGit: true }))),
    );
    for (const one of differences.filter(({ file }) => excusable.has(file.path))) {
      Object.assign(
        one,
        historyOf(one.file.path, (path) => this.#memories.get(path)?.version?.content),
      );
    }
    const findings = this.#guard().judge(differences, actors);
    if (findings.length === 0) return undefined;

    const store = new Displaced(this.#root);
    const handled = await remedy(findings, (path) => this.#memories.get(path)?.version, store, asker);
    for (const { path } of findings) this.inventory.suspect(path);
    const account = this.#guard().account(handled);
    if (handled.some(({ keptAt }) => keptAt)) this.#prune(store.collection(this.#guard().keepDays()));
    for (const { finding } of handled.filter(({ isRestored, keptAt }) => !isRestored && !keptAt)) {
      this.rescue.hold(this.#root, finding.path, this.#memories.get(finding.path)?.version);
    }
    return account;
  }

  /** The protected files at new paths, if a folder has vanished and so may have been renamed. */
  async #arrivals(differing: Memory[]): Promise<Set<string>> {
    if (differing.every(({ file }) => statsOf(posix.dirname(file.path)))) return new Set();
    await this.inventory.refreshAnew();
    const arrived = this.inventory.files().filter(({ path }) => !this.#memories.has(path));
    return new Set(arrived.map(({ path }) => identityOf(path, stampOf(path))));
  }
}

/** What a file keeps when a folder above it is renamed. */
function identityOf(path: string, version: Version | undefined): string {
  return [posix.basename(path), version?.stats.ino, version?.stats.size, version?.stats.mtimeMs].join("/");
}
