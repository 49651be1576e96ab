// The project's files as a task sees them: checkpoints at the start of phases, and what has changed since.
import { realpathSync } from "node:fs";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Engine, Guard, Place } from "../../engine.ts";
import { ask, disk, placeOf, toEngine, toNative } from "../../host/disk.ts";
import { messageOf, warn } from "../../host/output.ts";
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
  #lastProblem = "";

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
    if (this.#built?.engine !== engine) this.#built = { engine, guard: engine.guard(this.place, disk) };
    return this.#built.guard;
  }

  /** The files as they are now. If that cannot be had, the user is told why, once. */
  async take(ctx: ExtensionContext): Promise<Checkpoint | undefined> {
    if (this.#isTooLarge) return undefined;
    try {
      return await this.store.take();
    } catch (error) {
      this.#isTooLarge = error instanceof TooLarge;
      const what = this.#isTooLarge ? "is too large to checkpoint" : "could not be checkpointed";
      const problem = `ToolFlow: this folder ${what}: ${messageOf(error)}. ${CONSEQUENCE}`;
      if (problem !== this.#lastProblem) warn(ctx, problem);
      this.#lastProblem = problem;
      return undefined;
    }
  }

  /** Gives the current phase its checkpoint. */
  async checkpoint(ctx: ExtensionContext): Promise<void> {
    const flow = this.#flow;
    if (!flow.phase || flow.task?.visits.at(-1)?.checkpoint) return;
    const visit = flow.visitKey;
    flow.showFooter(ctx, "checkpoint");
    const taken = await this.take(ctx).finally(() => flow.showFooter(ctx));
    if (!taken || flow.visitKey !== visit) return;
    flow.step({ checkpoint: this.store.keep(taken) });
    if (flow.task?.visits.length !== 1) return;
    // Nothing waits for it, and the next task tries again.
    this.store.prune(flow.settings.keepDays).catch(() => undefined);
  }

  /** What has changed since the task began, if that can be told. */
  async progress(ctx: ExtensionContext) {
    const start = this.store.open(this.#flow.task?.visits[0]?.checkpoint);
    const now = start && (await this.take(ctx));
    if (!start || !now) return undefined;
    const changed = (await changesBetween(this.store.git, start, now)).map(describe);
    return { now, changed, diff: () => this.store.diff(start, now) };
  }
}
