// The one watcher around calls: it remembers before, compares after, lets the policies judge, and records what remains.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { ChangeRecord } from "../../engine.ts";
import { messageOf } from "../../pi/output.ts";
import type { Call, Note } from "../stages.ts";
import { captureGuarded } from "./capture.ts";
import { Compared } from "./compared.ts";
import { append, storeRecord } from "./journal.ts";
import { ANY_PATH, Neighbours } from "./neighbours.ts";
import type { Project } from "./project.ts";
import { Recovery } from "./recovery.ts";
import type { FileState } from "./states.ts";
import { differencesBetween, Window } from "./window.ts";

const MOST_NAMED = 5;

/** A rule about what calls may change. Policies judge in the order in which they were added. */
export interface ChangePolicy {
  /** For each call that may change something, once the files are remembered. */
  begin?(call: Call, ctx: ExtensionContext): void | Promise<void>;
  /** Once for calls that overlap. `asker` is missing when there is nobody to ask. */
  judge(compared: Compared, asker: ExtensionContext | undefined): Promise<Note | undefined>;
}

export class Watcher {
  readonly neighbours: Neighbours;
  readonly recovery: Recovery;
  readonly #project: Project;
  readonly #policies: ChangePolicy[];
  #window: Window | undefined;
  /** What a program does to files is only modelled, so these are compared after a call that was followed, too. */
  #guarded = new Map<string, FileState>();
  /** A call must not start while files are being put back, or the user is being asked. */
  #queue: Promise<unknown> = Promise.resolve();

  constructor(project: Project, policies: ChangePolicy[], session: string) {
    this.recovery = new Recovery(project, session);
    [this.#project, this.#policies, this.neighbours] = [project, policies, new Neighbours(project.root)];
  }

  /** Brings the picture of the project up to date, unless calls are changing it. */
  async refresh(): Promise<void> {
    await this.#queue;
    if (!this.#window) await this.#project.catchUp();
  }

  begin(call: Call, ctx: ExtensionContext): Promise<void> {
    return this.#inTurn(async () => {
      const project = this.#project;
      const window = this.#window ?? new Window(project);
      const wasScanned = window.isScanned;
      await window.add(call);
      if (!this.#window) this.#guarded = captureGuarded(project, project.tree.guarded, this.#guarded);
      this.#window = window;
      this.recovery.open(window);
      if (window.isScanned && !wasScanned) this.neighbours.listen();
      this.#tellNeighbours(window);
      for (const policy of this.#policies) await policy.begin?.(call, ctx);
    });
  }

  /** Once no call is left running, returns what there is to tell, and what was recorded. */
  end(call: Call, asker: ExtensionContext | undefined): Promise<{ notes: Note[]; record?: ChangeRecord }> {
    const endedAt = Date.now();
    return this.#inTurn(async () => {
      const [project, window] = [this.#project, this.#window];
      if (!window?.running.delete(call) || window.running.size > 0) return { notes: [] };
      this.#window = undefined;
      this.#tellNeighbours(window);
      const before = this.#guarded;
      const isModelled = !window.isScanned && window.analyses.some(({ isExact }) => !isExact);
      const unnamed = isModelled ? differencesBetween(before, captureGuarded(project, before.keys(), before)) : [];
      const seen = await window.compare(unnamed);
      const compared = new Compared(project, window, endedAt, seen, window.isScanned ? this.neighbours.heard() : []);

      const notes: Note[] = [];
      for (const policy of this.#policies) {
        const note = await policy.judge(compared, asker).catch((error) => {
          project.host.recover(error);
          return toBoth(`ToolFlow could not check what this call changed (${messageOf(error)}). /undo takes it back.`);
        });
        if (note) notes.push(note);
      }
      const record = await compared.record();
      if (record.changes.length + record.left.length > 0)
        append(project.host, { kind: "call", id: storeRecord(project, record) });
      this.recovery.close();
      if (record.discarded.length > 0) notes.push(this.#discardNote(record.discarded));
      return { notes, record };
    });
  }

  #discardNote(paths: string[]): Note {
    const names = paths.slice(0, MOST_NAMED).map((path) => this.#project.shown(path));
    const list = names.join(", ") + (paths.length > MOST_NAMED ? ` and ${paths.length - MOST_NAMED} more` : "");
    const command = paths.length === 1 ? `/undo -- ${/\s/.test(list) ? `"${list}"` : list}` : "/undo";
    return {
      stays: true,
      user: `The agent's call discarded uncommitted work that was not its own: ${list}. To have it back: ${command}`,
      model: `ToolFlow: this call discarded the user's uncommitted work in ${list}. Unless that was asked for, tell the user, who gets it back with ${command}`,
    };
  }

  #tellNeighbours({ named, isScanned }: Window): void {
    this.neighbours.tell([...named.keys(), ...(isScanned ? [ANY_PATH] : [])]);
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = this.#queue.then(work);
    // The caller gets the error. The next in line only needs its turn.
    this.#queue = done.catch(() => undefined);
    return done;
  }
}

function toBoth(text: string): Note {
  return { user: text, model: text };
}
