// A read-only phase's two layers: a verdict before each call, and a comparison after those that are not understood.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { callOf } from "../../../core/calls.ts";
import { toNative } from "../../../core/disk.ts";
import type { Call, Note } from "../../../core/stages.ts";
import { messageOf } from "../../../pi/output.ts";
import { toBytes } from "../checkpoints/git.ts";
import type { Flow } from "../flow.ts";
import type { Workspace } from "../workspace.ts";
import { type GitFiles, GitState } from "./git-state.ts";
import { type Neighbours, watchNeighbours } from "./neighbours.ts";
import { type Before, undo } from "./undo.ts";

export class ReadOnly {
  readonly #flow: Flow;
  readonly #workspace: Workspace;
  /** Calls that overlap share one memory of the files, which is compared when the last of them ends. */
  readonly #running = new Set<string>();
  #watch: { before: Before; endWatch: () => Neighbours } | undefined;
  #gitState: GitState | undefined;
  #gitFiles: GitFiles | undefined;
  /** Remembering and putting back never overlap. */
  #queue: Promise<unknown> = Promise.resolve();
  readonly #unclear = new WeakSet<Call>();

  constructor(flow: Flow, workspace: Workspace) {
    this.#flow = flow;
    this.#workspace = workspace;
  }

  /** Returns the reason to refuse the call, if there is one. */
  async verdict(event: Call): Promise<string | undefined> {
    const { task, host } = this.#flow;
    if (!task) return undefined;
    const { engine } = host;
    const { root, guard, store } = this.#workspace;
    const call = callOf(host.pi, event);
    const name = call.tool;
    // A tool behind a gateway is not registered, so only its name tells what it does.
    const unknown = { name, readOnly: name === event.toolName ? false : undefined, isOwn: false };
    const tool = this.#flow.tools().find((tool) => tool.name === name) ?? unknown;
    if (!engine.admits(task, tool)) return engine.refusal(task, name, []);

    const suspects = engine.suspects(event.analysis(), root, guard);
    if (!suspects) return undefined;
    if (suspects.length > 0) {
      // Without git nothing counts as ignored.
      const ignored = await store
        .ignored(suspects.flatMap(({ excuses }) => excuses.map(toBytes)))
        .catch(() => new Set());
      const harmful = suspects.filter(({ excuses }) => !excuses.some((path) => ignored.has(toBytes(path))));
      if (harmful.length > 0)
        return engine.refusal(
          task,
          name,
          harmful.map(({ deed }) => deed),
        );
    }
    this.#unclear.add(event);
    return undefined;
  }

  async watch(call: Call, ctx: ExtensionContext): Promise<void> {
    if (!this.#unclear.has(call)) return;
    await this.#inTurn(async () => {
      this.#watch ??= await this.#remember(ctx);
      this.#running.add(call.toolCallId);
    });
  }

  async compare({ toolCallId }: Call, ctx: ExtensionContext, mayAsk: boolean): Promise<Note[]> {
    const notes: Note[] = [];
    if (!this.#running.has(toolCallId)) return notes;
    await this.#inTurn(async () => {
      this.#running.delete(toolCallId);
      const watch = this.#watch;
      if (this.#running.size > 0 || !watch) return;
      this.#watch = undefined;
      const { task, host } = this.#flow;
      try {
        const account = await undo(
          this.#workspace,
          watch.before,
          watch.endWatch,
          mayAsk && ctx.hasUI ? ctx : undefined,
          (restored) => notes.push({ restored }),
        );
        if (!account) return;
        notes.push({ user: account, model: task ? `${account}\n${host.engine.wayOut(task)}` : account });
      } catch (error) {
        host.recover(error);
        const account = `ToolFlow could not make sure that this call changed nothing (${messageOf(error)}).`;
        notes.push({ user: account, model: account });
      } finally {
        watch.endWatch();
      }
    });
    return notes;
  }

  async #remember(ctx: ExtensionContext) {
    const { root } = this.#workspace;
    const endWatch = watchNeighbours(toNative(root));
    const files = await this.#workspace.take(ctx);
    this.#gitState ??= new GitState(root);
    this.#gitFiles = this.#gitState.read(this.#gitFiles);
    return { before: { files, gitState: this.#gitState, gitFiles: this.#gitFiles }, endWatch };
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => undefined);
    return done;
  }
}
