// The project's files as a task sees them: a mark at the start of each phase, and what the agent has changed since.
import { posix } from "node:path";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { journalEntryOf } from "../../core/changes/journal.ts";
import type { Phases } from "../../core/changes/phases.ts";
import { planRestore } from "../../core/changes/restore.ts";
import { askTask, TASK_ENTRY } from "../../core/stored-task.ts";
import { type Flow, titleOf } from "./flow.ts";

export class Workspace {
  /** In the engine's spelling, and without links: the working folder, and the folder that is watched. */
  readonly cwd: string;
  readonly root: string;
  readonly #flow: Flow;

  constructor(flow: Flow, ctx: ExtensionContext) {
    this.#flow = flow;
    ({ cwd: this.cwd, root: this.root } = flow.host.changes.project(ctx));
  }

  /** What the agent has changed since the mark, by default that of the task's start, if that can be told. */
  progress(ctx: ExtensionContext, start = this.#flow.task?.visits[0]?.checkpoint) {
    const { host } = this.#flow;
    return host.attempt(ctx, "the task's changes could not be listed", async () => {
      const selection = start && (await host.changes.select(ctx, { since: start }));
      if (!selection) return undefined;
      const project = host.changes.project(ctx);
      const plan = await planRestore(project, selection.changes, "show");
      const startedAt = Date.parse(
        ctx.sessionManager.getBranch().find((entry) => idOf(entry) === start)?.timestamp ?? "",
      );
      const byOthers = [...project.authorship.byOthers].filter(([, time]) => time > startedAt);
      const differing = new Set(plan.steps.map(({ path }) => path));
      const files = () =>
        [...project.tree.states].filter(([, { class: it, version }]) => it === "project" && version.kind === "file");
      return {
        /** Each as `M path`. */
        changed: project.ask("describe", plan).changed,
        byOthers: byOthers.map(([path]) => project.shown(path)),
        /** The files in which the user's uncommitted work is gone. */
        lost: [...new Set(selection.discarded).intersection(differing)].map((path) => project.shown(path)),
        diff: () => project.ask("diff", { plan, isForModel: true }),
        /** Relative to the root, each ended by a zero byte. */
        files: () =>
          files()
            .map(([path]) => `${posix.relative(this.root, path)}\0`)
            .join(""),
      };
    });
  }
}

const idOf = (entry: Parameters<typeof journalEntryOf>[0]) =>
  (journalEntryOf(entry) as { id?: string } | undefined)?.id;

/** A task's part in a rollback. */
export function phasesOf(flow: Flow): Phases {
  return {
    names() {
      const visited = flow.task?.visits.map(({ phase }) => flow.task?.phases[phase]?.name ?? "");
      return visited ? [...new Set(visited), "start"] : [];
    },
    start(name, record, ctx) {
      const { task, phase, host } = flow;
      // A task that has ended is meant only if the call was made before its last entry.
      const later = ctx.sessionManager
        .getBranch()
        .findLast(
          (entry) => (record && idOf(entry) === record) || (entry.type === "custom" && entry.customType === TASK_ENTRY),
        );
      const isAfterTask = !name && !phase && (!record || (later && idOf(later) === record));
      return task && !isAfterTask ? askTask(host, "rollbackTarget", { task, name }) : undefined;
    },
    lastRestore: () => flow.task?.undo,
    follow(visit, restore, ctx) {
      const { next } = flow.step({ restored: [visit, restore] });
      if (next === "moved") flow.present(ctx);
      if (next === "moved" && flow.phase) return [`The task is in ${titleOf(flow.phase)} again.`];
      return visit && !flow.phase && flow.task?.text ? ["/toolflow resume goes on with the task from there."] : [];
    },
  };
}
