// What differs after a window of calls. Policies look at it and may put things back. What remains is recorded.
import type { ChangeRecord, Comparison, FileChange, Observation, Version } from "../../engine.ts";
import { capture } from "./capture.ts";
import { gitStateOf } from "./git-state.ts";
import { gitWorkIn } from "./git-work.ts";
import { ANY_PATH } from "./neighbours.ts";
import { openAmong } from "./open-files.ts";
import type { Project } from "./project.ts";
import { type Remedied, remedy } from "./remedy.ts";
import { isFolder, isSameVersion, isWithin, tickOf } from "./states.ts";
import type { Seen, Window } from "./window.ts";

export class Compared {
  readonly project: Project;
  /** Another Pi ran a command in the project meanwhile. */
  readonly hasNeighbourCommand: boolean;
  /** The changes that the user has chosen to keep, which no other policy should ask about again. */
  readonly accepted = new Set<string>();
  readonly #window: Window;
  readonly #endedAt: number;
  readonly #seen: Map<string, Seen>;
  readonly #observations: Observation[];

  constructor(project: Project, window: Window, endedAt: number, seen: Seen[], byNeighbours: string[]) {
    [this.project, this.#window, this.#endedAt] = [project, window, endedAt];
    this.hasNeighbourCommand = byNeighbours.includes(ANY_PATH);
    this.#seen = new Map(seen.map((one) => [one.path, one]));
    const live = seen.filter(({ after, isNamed }) => after?.class === "live" && !isNamed);
    const open = openAmong(
      live.map(({ path }) => path),
      "writing",
    );
    const isWatched = window.isScanned && project.tree.isWhole;
    this.#observations = seen.map((one): Observation => {
      const { path, before, after, isNamed } = one;
      const { class: pathClass = "project", protectedAs } = before ?? after ?? {};
      const { mtimeMs = Infinity } = isFolder(after) ? {} : (after?.stamp ?? {});
      // Tests seldom write the project's files, and the user often does while they run.
      const isUsers = window.hasOnlyChecks && after !== undefined;
      return {
        change: { path, ...(before && { before: before.version }), ...(after && { after: after.version }) },
        class: pathClass,
        ...(protectedAs && { protectedAs }),
        isNamed,
        isOlder: mtimeMs < window.startedAt - tickOf(mtimeMs),
        isOpen: open.has(path),
        isForeign: !isNamed && (!isWatched || isUsers || byNeighbours.some((top) => isWithin(top, path))),
        wasOwn: project.authorship.wasOwn(one),
      };
    });
  }

  /** Without what has been put back. */
  get comparison(): Comparison {
    const observations = this.#observations.filter(({ change }) => !isSameVersion(change.before, change.after));
    return { observations, analyses: this.#window.analyses };
  }

  /** Says that somebody else changed these, so that they are not recorded as the calls' work. */
  disown(isOthers: (path: string) => boolean): void {
    for (const one of this.#observations) one.isForeign ||= !one.isNamed && isOthers(one.change.path);
  }

  /** Puts the earlier versions back, and keeps those that they replace. `reason` is stored with these. */
  async remedy(changes: FileChange[], isAgreed: boolean, reason: string): Promise<Remedied> {
    const remedied = await remedy(this.project, changes, isAgreed, reason);
    const { states } = capture(this.project, new Map([...remedied.restored].map((path) => [path, "exact"])));
    for (const { change } of this.#observations.filter(({ change }) => remedied.restored.has(change.path))) {
      Object.assign(change, { after: change.before });
      Object.assign(this.#seen.get(change.path) ?? {}, { after: states.get(change.path) });
    }
    return remedied;
  }

  /** The calls' own changes, with every content that taking them back needs in the store. */
  async record(): Promise<ChangeRecord> {
    const { project } = this;
    const { comparison } = this;
    const { observations } = comparison;
    const { hasScanned } = project.tree;
    await this.#addUncommitted(observations);
    const git = await gitWorkIn(project, this.#window, observations);
    const isEmpty = observations.length === 0;
    const attribute = () => (isEmpty ? undefined : project.ask("attribute", { comparison, moves: git.moves }));
    let own = attribute();
    // The first scan says what is committed. A call that was followed waits for it only if that matters.
    if (own?.discarded.length && !hasScanned) {
      await project.catchUp();
      await this.#addUncommitted(observations);
      own = attribute();
    }
    const changes = [...(own?.changes ?? []), ...git.staging];
    const left = [...(own?.left ?? []), ...git.left];
    if (this.#window.isScanned && !project.tree.isWhole) left.push({ path: project.root, reason: "notWatched" });
    await project.blobs.keep(changes.flatMap(({ before, after }) => [before?.id, after?.id]));

    const discarded = new Set(own?.discarded);
    for (const { change, uncommitted } of observations.filter(({ isForeign }) => !isForeign)) {
      project.authorship.noteEdit(change.path, {
        last: change.after,
        uncommitted,
        isDiscarded: discarded.has(change.path),
      });
    }
    const differences = observations.flatMap(({ change }) => this.#seen.get(change.path) ?? []);
    const ownership = isEmpty ? { own: [], foreign: [] } : project.ask("ownership", comparison);
    project.authorship.noteCalls(this.#window.startedAt, this.#endedAt, differences, ownership);
    project.authorship.noteOthers(
      observations.flatMap(({ change, isForeign }) => (isForeign && this.#seen.get(change.path)) || []),
    );
    project.rereadRules(differences.map(({ path }) => path));
    return { version: 1, time: 0, changes, left, discarded: [...discarded] };
  }

  async #addUncommitted(observations: Observation[]): Promise<void> {
    const { tree, blobs, authorship } = this.project;
    const replacing = observations.filter(({ change }) => change.before?.kind === "file");
    for (const observation of replacing) {
      const { path } = observation.change;
      const checkout = tree.checkoutOf(path);
      if (checkout && !this.#window.isScanned) await checkout.follow((await gitStateOf(checkout)).head);
      const committed = checkout?.committed.get(path);
      const isCommitted = ({ id }: Version) => id === committed || blobs.isBorrowed(id) || tree.cleanIds.has(id);
      const uncommitted = authorship.uncommitted(this.#seen.get(path) as Seen, isCommitted);
      Object.assign(observation, { committed, uncommitted });
    }
  }
}
