// The store as features see it: the session's archive, and pruning that no hook waits for.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Limits } from "../../engine.ts";
import type { Runtime } from "../runtime.ts";
import { Archive } from "./archive.ts";
import { type Collection, prune } from "./retention.ts";

/** Pruning lists whole folders, so it waits for a pause and serves a burst of writes at once. */
const PRUNE_DELAY_MS = 1000;

export class Store {
  readonly #runtime: Runtime;
  readonly #due = new Map<string, Collection>();
  #timer: NodeJS.Timeout | undefined;
  #pruning = Promise.resolve();
  #session: ExtensionContext | undefined;
  #archive: Archive | undefined;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    runtime.pi.on("session_start", (_event, ctx) => {
      [this.#session, this.#archive] = [ctx, undefined];
      this.#keepLogs(this.archive(ctx));
    });
    runtime.pi.on("session_shutdown", async () => {
      await this.#pruneDue();
      this.#lease(() => this.#archive?.release());
    });
  }

  archive(ctx: ExtensionContext): Archive {
    this.#archive ??= new Archive(ctx.cwd, ctx.sessionManager, (archive) => this.#keepLogs(archive));
    return this.#archive;
  }

  /** For the snapshots of all projects together. */
  get snapshotLimits(): Limits {
    const { store, workflow } = this.#runtime.settings;
    return { maxAgeDays: workflow?.keepDays ?? Infinity, maxMegabytes: store?.maxSnapshotMegabytes };
  }

  /** After a pause, or as the session ends. */
  prune(collection: Collection): void {
    this.#due.set(collection.title, collection);
    this.#timer ??= setTimeout(() => this.#pruneDue(), PRUNE_DELAY_MS).unref();
  }

  /** A failure is told to the user, and not thrown. */
  async pruneNow(collection: Collection): Promise<void> {
    const failure = `old ${collection.title} could not be deleted`;
    if (this.#session) await this.#runtime.attempt(this.#session, failure, () => prune(collection, this.#runtime));
  }

  /** One round at a time, so that the end of a session also waits for a round that has begun. */
  #pruneDue(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const due = [...this.#due.values()];
    this.#due.clear();
    const round = async () => {
      for (const collection of due) await this.pruneNow(collection);
    };
    // A session that was disposed of without a shutdown has nobody left to tell, and using its context throws.
    this.#pruning = this.#pruning.then(round).catch((error) => this.#runtime.recover(error));
    return this.#pruning;
  }

  #keepLogs(archive: Archive): void {
    this.#lease(() => archive.hold());
    const limits = () => {
      const { maxAgeDays = Infinity, maxTotalMegabytes } = this.#runtime.settings.dehydrate?.archive ?? {};
      return { maxAgeDays, maxMegabytes: maxTotalMegabytes };
    };
    this.prune({ title: "logs", limits, list: () => archive.list() });
  }

  /** Without its lease, a session's logs are still safe from this Pi, and age as usual for others. */
  #lease(write: () => void): void {
    try {
      write();
    } catch (error) {
      this.#runtime.recover(error);
    }
  }
}
