// A read-only phase's two layers: a verdict before each call, and a comparison after those that are not understood.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { READERS } from "../../../core/calls.ts";
import { toNative } from "../../../core/disk.ts";
import type { Call, Note } from "../../../core/stages.ts";
import { messageOf } from "../../../pi/output.ts";
import type { Flow } from "../flow.ts";
import { END_TOOL } from "../names.ts";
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

  constructor(flow: Flow, workspace: Workspace) {
    this.#flow = flow;
    this.#workspace = workspace;
  }

  async watch(call: Call, ctx: ExtensionContext): Promise<void> {
    if (!this.#flow.phase?.readOnly || call.origin === "toolflow" || READERS.has(call.toolName)) return;
    const { opaque, effects, gitChanges, packageWork } = call.analysis();
    if (call.toolName === END_TOOL || (!opaque && effects.length + gitChanges.length + packageWork.length === 0))
      return;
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
