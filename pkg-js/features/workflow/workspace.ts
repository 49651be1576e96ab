// The project's files as a task sees them: checkpoints at the start of phases, and what has changed since.
import { realpathSync } from "node:fs";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { ask, disk, placeOf, toEngine, toNative } from "../../core/disk.ts";
import type { Engine, Guard, Place } from "../../engine.ts";
import { messageOf, warn } from "../../pi/output.ts";
import { changesBetween, describe } from "./checkpoints/restore.ts";
import { type Checkpoint, TooLarge } from "./checkpoints/scan.ts";
import { Store } from "./checkpoints/store.ts";
import type { Flow } from "./flow.ts";

const CONSEQUENCE =
  "There is no rollback, no diff for review, no craftsmanship check and no undoing in read-only phases.";

export class Workspace {
  readonly place: Place;
  /** In the engine's spelling, and without links: the working folder, and the folder that checkpoints cover. */
  readonly cwd: string;
  readonly root: string;
  readonly store: Store;
  readonly #flow: Flow;
  #built: { engine: Engine; guard: Guard } | undefined;
  #isTooLarge = false;
  #lastCause = "";

  constructor(flow: Flow, ctx: ExtensionContext) {
    this.#flow = flow;
    this.place = placeOf(ctx.cwd);
    this.cwd = toEngine(realpathSync.native(ctx.cwd));
    const top = this.guard.root();
    // A folder that its repository ignores is a project of its own.
    const isApart = top !== this.cwd && ask(this.cwd, "git", ["check-ignore", "-q", "."]) !== undefined;
    this.root = isApart ? this.cwd : top;
    const sessions = [ctx.sessionManager.getSessionDir(), ctx.sessionManager.getSessionFile() ?? ""].filter(Boolean);
    this.store = new Store(toNative(this.root), flow.settings.maxFiles, sessions);
  }

  /** For its knowledge of the project: where it begins, and which ignored files matter all the same. */
  get guard(): Guard {
    const { engine } = this.#flow.host;
    if (this.#built?.engine !== engine)
      this.#built = { engine, guard: engine.guard({ place: this.place, allowed: [] }, disk) };
    return this.#built.guard;
  }

  /** The files as they are now. */
  take(ctx: ExtensionContext): Promise<Checkpoint | undefined> {
    return this.#attempt(ctx, () => this.store.take());
  }

  /** Gives the current phase its checkpoint. */
  async checkpoint(ctx: ExtensionContext): Promise<void> {
    const flow = this.#flow;
    if (!flow.phase || flow.task?.visits.at(-1)?.checkpoint) return;
    const visit = flow.visitKey;
    flow.showFooter(ctx, "checkpoint");
    const keep = async () => this.store.keep(await this.store.take({ isForRollback: true }));
    const checkpoint = await this.#attempt(ctx, keep).finally(() => flow.showFooter(ctx));
    if (!checkpoint || flow.visitKey !== visit) return;
    flow.step({ checkpoint });
    if (flow.task?.visits.length !== 1) return;
    // Nothing waits for it, and the next task tries again.
    this.store.prune(flow.settings.keepDays).catch(() => undefined);
  }

  /** What has changed since the task began, if that can be told. */
  async progress(ctx: ExtensionContext) {
    const start = this.store.open(this.#flow.task?.visits[0]?.checkpoint);
    if (!start) return undefined;
    return this.#attempt(ctx, async () => {
      const now = await this.store.take();
      const changes = await changesBetween(this.store.git, start, now);
      const quotable = (diff: string) => this.#flow.host.engine.quotableDiff(diff, this.root, this.guard);
      const diff = () => this.#attempt(ctx, () => this.store.diff(start, now).then(quotable));
      return { now, changes, changed: changes.map(describe), diff };
    });
  }

  /** A task goes on without its checkpoints. The user is told why, once. */
  async #attempt<T>(ctx: ExtensionContext, work: () => Promise<T>): Promise<T | undefined> {
    if (this.#isTooLarge) return undefined;
    try {
      return await work();
    } catch (error) {
      this.#isTooLarge = error instanceof TooLarge;
      const what = this.#isTooLarge ? "is too large to checkpoint" : "could not be checkpointed";
      // The words of one cause can differ in the name of a temporary file.
      const cause = (error as NodeJS.ErrnoException).code ?? messageOf(error).replace(/[\da-f-]{20,}/g, "");
      if (cause !== this.#lastCause) warn(ctx, `ToolFlow: this folder ${what}: ${messageOf(error)}. ${CONSEQUENCE}`);
      this.#lastCause = cause;
      return undefined;
    }
  }
}
