// What differs after a window of calls. Policies look at it and may put things back. What remains is recorded.
import type { ChangeRecord, Comparison, FileChange, GitMove, Left, Observation, Version } from "../../engine.ts";
import { capture } from "./capture.ts";
import { gitStateOf, gitWorkBetween, stagingBetween } from "./history.ts";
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
      return {
        change: { path, ...(before && { before: before.version }), ...(after && { after: after.version }) },
        class: pathClass,
        ...(protectedAs && { protectedAs }),
        isNamed,
        isOlder: mtimeMs < window.startedAt - tickOf(mtimeMs),
        isOpen: open.has(path),
        isForeign: !isNamed && (!isWatched || byNeighbours.some((top) => isWithin(top, path))),
        wasOwn: project.authorship.wasOwn(one),
      };
    });
  }

  /** Without what has been put back. */
  get comparison(): Comparison {
    const observations = this.#observations.filter(({ change }) => !isSameVersion(change.before, change.after));
    return { observations, analyses: this.#window.analyses };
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
    const git = await this.#gitWork(observations);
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

  async #gitWork(observations: Observation[]) {
    const { tree, blobs } = this.project;
    const { gitStates, analyses } = this.#window;
    const subcommands = analyses.flatMap(({ gitChanges }) => gitChanges);
    const work = { moves: [] as GitMove[], left: [] as Left[], staging: [] as FileChange[] };
    for (const [checkout, before] of gitStates) {
      const after = tree.checkouts.get(checkout.root) === checkout ? await gitStateOf(checkout) : before;
      if (after === before) continue;
      const { moves, left } = await gitWorkBetween(checkout, before, after, subcommands);
      const byPath = new Map(moves.map((move) => [move.path, move]));
      const compared: (string | undefined)[] = [];
      for (const { change, uncommitted, committed, isNamed } of observations) {
        const { path, before: earlier, after: later } = change;
        if (tree.checkoutOf(path) !== checkout) continue;
        // A merge that stopped at a conflict has brought files in, though HEAD does not show it.
        if (after.isMerging && !before.isMerging && !isNamed && !uncommitted && after.staged.has(path)) {
          byPath.set(path, {
            path,
            from: earlier?.id as string,
            to: later?.id as string,
            isReset: false,
            followsCommit: false,
          });
        }
        const { from, to } = byPath.get(path) ?? { from: earlier?.id, to: later?.id };
        if (from !== earlier?.id || to !== later?.id) compared.push(from, to, earlier?.id, later?.id);
        if (uncommitted && committed !== later?.id) compared.push(committed, later?.id);
        for (const id of [from, to, committed])
          if (id && !blobs.touch(id) && id !== earlier?.id && id !== later?.id) blobs.borrow(id, checkout.commonFolder);
      }
      await blobs.keep(compared);
      await checkout.follow(after.head);
      const staging = stagingBetween(checkout, before, after);
      for (const { before } of staging)
        if (before && !blobs.touch(before.id)) blobs.borrow(before.id, checkout.commonFolder);
      if (after.isMerging && !before.isMerging) left.push({ path: checkout.root, reason: "fromGit" });
      work.moves = work.moves.concat([...byPath.values()]);
      work.staging = work.staging.concat(staging);
      work.left.push(...left);
    }
    return work;
  }
}
