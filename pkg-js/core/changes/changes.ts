// What the agent's calls have done to the disk, as features see it.
import { randomBytes } from "node:crypto";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { FileChange, RestoreTarget, SelectedChanges } from "../../engine.ts";
import { messageOf } from "../../pi/output.ts";
import { READERS } from "../calls.ts";
import { END_TOOL, LOADER } from "../names.ts";
import type { Pipeline } from "../pipeline.ts";
import type { Call, Note } from "../stages.ts";
import { changesSinceCheckpoint } from "./checkpoints.ts";
import { append, journalOf } from "./journal.ts";
import { ANY_PATH } from "./neighbours.ts";
import type { Phases } from "./phases.ts";
import { Project, type ProjectHost } from "./project.ts";
import { hasOpenCall } from "./recovery.ts";
import { isPruningDue, snapshots } from "./retention.ts";
import { type ChangePolicy, Watcher } from "./watcher.ts";

/** The cap spares what was used this recently, whichever Pi prunes. */
const RENEW_AFTER_MS = 600_000;
const MARK_BYTES = 10;

type Parts = ProjectHost & { pipeline: Pipeline };

export class Changes {
  readonly policies: ChangePolicy[] = [];
  /** What calls have changed since the agent last started. */
  inRun: FileChange[] = [];
  phases: Phases | undefined;
  readonly #host: Parts;
  #open: { project: Project; watcher: Watcher } | undefined;
  #renewedAt = 0;
  #pendingScan: NodeJS.Timeout | undefined;
  readonly #watched = new WeakSet<Call>();

  constructor(host: Parts) {
    this.#host = host;
    host.policy.disk.isAgentsOwn = (path) => this.#open?.project.authorship.isOwn(path) === true;
    host.pipeline.add({
      name: "the record of changes",
      watch: (call, ctx) => this.#begin(call, ctx),
      compare: (call, ctx, mayAsk) => this.#end(call, ctx, mayAsk),
    });
    host.pi.on("session_start", async (_event, ctx) => {
      this.#close();
      if (!hasOpenCall(ctx.sessionManager.getSessionId())) return;
      await host.attempt(ctx, "the changes of an interrupted call could not be recorded", () =>
        this.#opened(ctx).watcher.recovery.recover(),
      );
    });
    host.pi.on("session_shutdown", () => this.#close());
    host.pi.on("agent_start", (_event, ctx) => {
      // While the model answers. If it fails, the first call that needs it tries again, and can say why.
      const scan = () => this.#prepare(ctx).catch((error) => host.recover(error));
      this.#pendingScan = setTimeout(scan).unref();
    });
  }

  project(ctx: ExtensionContext): Project {
    return this.#opened(ctx).project;
  }

  /** The project, once everything that has changed is known. */
  async current(ctx: ExtensionContext): Promise<Project> {
    const { project, watcher } = this.#opened(ctx);
    await watcher.refresh();
    return project;
  }

  /** Names the present moment, so that what follows can be shown or taken back. */
  mark(): string {
    const id = randomBytes(MARK_BYTES).toString("hex");
    append(this.#host, { kind: "mark", id });
    return id;
  }

  /** Undefined if there is no such thing. Throws if there was, and its record is gone. */
  async select(
    ctx: ExtensionContext,
    target: RestoreTarget,
    paths: string[] = [],
  ): Promise<SelectedChanges | undefined> {
    const project = await this.current(ctx);
    const selection = project.ask("select", { entries: journalOf(ctx.sessionManager.getBranch()), target, paths });
    const id = typeof target === "object" && "since" in target ? target.since : undefined;
    const changes = selection || !id ? undefined : await changesSinceCheckpoint(project, id, paths);
    return selection ?? (changes && { changes, left: [], discarded: [], records: [], prompt: "" });
  }

  /** For what the user runs by hand, which no hook sees. */
  tellNeighbours(): void {
    this.#open?.watcher.neighbours.tell([ANY_PATH]);
  }

  #opened(ctx: ExtensionContext) {
    if (!this.#open) {
      const project = new Project(this.#host, ctx);
      this.#open = { project, watcher: new Watcher(project, this.policies, ctx.sessionManager.getSessionId()) };
      this.#renewedAt = Date.now();
    }
    return this.#open;
  }

  async #prepare(ctx: ExtensionContext): Promise<void> {
    const { project, watcher } = this.#opened(ctx);
    if (Date.now() - this.#renewedAt > RENEW_AFTER_MS) {
      this.#renewedAt = Date.now();
      await project.tree.renew();
    }
    await watcher.refresh();
    this.#pruneIfDue(project);
  }

  async #begin(call: Call, ctx: ExtensionContext): Promise<void> {
    if (READERS.has(call.toolName) || call.toolName === END_TOOL || call.toolName === LOADER) return;
    const { opaque, effects, gitChanges, packageWork } = call.analysis();
    if (!opaque && effects.length + gitChanges.length + packageWork.length === 0) return;
    this.#watched.add(call);
    await this.#opened(ctx).watcher.begin(call, ctx);
  }

  async #end(call: Call, ctx: ExtensionContext, mayAsk: boolean): Promise<Note[]> {
    if (!this.#watched.has(call) || !this.#open) return [];
    const { project, watcher } = this.#open;
    const { notes, record } = await watcher.end(call, mayAsk && ctx.hasUI ? ctx : undefined);
    if (!record?.changes.length && !project.blobs.failure) return notes;
    for (const change of record?.changes ?? []) this.inRun.push(change);
    if (!project.blobs.flush() && record?.changes.length) {
      const cause = messageOf(project.blobs.failure);
      const text = `earlier versions of files could not be stored (${cause}). They are in memory, and are stored once there is room.`;
      this.#host.warnOnce(ctx, "blobs", text);
    }
    this.#pruneIfDue(project);
    return notes;
  }

  #pruneIfDue({ blobs, tree }: Project): void {
    const { store } = this.#host;
    if (!isPruningDue(blobs.writtenBytes, store.snapshotLimits)) return;
    blobs.writtenBytes = 0;
    const ids = () => tree.states.values().map(({ version }) => version.id);
    const inUse = () => new Set(ids().flatMap((id) => (blobs.isBorrowed(id) ? [] : [blobs.pathOf(id)])));
    store.prune(snapshots(store.snapshotLimits, inUse));
  }

  #close(): void {
    clearTimeout(this.#pendingScan);
    this.#open?.project.blobs.flush();
    this.#open?.project.tree.close();
    this.#open?.watcher.neighbours.heard();
    this.#open?.watcher.recovery.dispose();
    [this.#open, this.inRun] = [undefined, []];
  }
}
