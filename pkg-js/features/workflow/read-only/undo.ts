// A read-only phase's policy after a call: a mere deletion is undone at once, and anything else may be the user's own
// work and is asked about.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Compared } from "../../../core/changes/compared.ts";
import { RepositoryWatch } from "../../../core/changes/repository.ts";
import { isWithin } from "../../../core/changes/states.ts";
import type { ChangePolicy } from "../../../core/changes/watcher.ts";
import type { Call, Note } from "../../../core/stages.ts";
import { askTask } from "../../../core/stored-task.ts";
import type { FileChange, Plan } from "../../../engine.ts";
import { confirmUnbidden, messageOf } from "../../../pi/output.ts";
import type { Flow } from "../flow.ts";

const MOST_LISTED = 8;
const VERBS: Record<string, string> = { A: "created", D: "deleted", M: "changed" };
const REASON = "as a call in a read-only phase left it";

export class ReadOnlyUndo implements ChangePolicy {
  readonly #flow: Flow;
  #repository: RepositoryWatch | undefined;
  #isWatching = false;

  constructor(flow: Flow) {
    this.#flow = flow;
  }

  async begin(call: Call, ctx: ExtensionContext): Promise<void> {
    if (!this.#flow.phase?.readOnly || call.origin === "toolflow") return;
    this.#isWatching = true;
    const { opaque, gitChanges, packageWork } = call.analysis();
    if (!opaque && gitChanges.length + packageWork.length === 0) return;
    this.#repository ??= await RepositoryWatch.start(this.#flow.host.changes.project(ctx));
    this.#repository.trace(call);
  }

  async judge(compared: Compared, asker: ExtensionContext | undefined): Promise<Note | undefined> {
    if (!this.#isWatching) return undefined;
    this.#isWatching = false;
    const { text, restored = 0 } = (await this.#undo(compared, asker)) ?? {};
    const { task, host } = this.#flow;
    return text
      ? { user: text, model: task ? `${text}\n${askTask(host, "wayOut", task)}` : text, restored }
      : undefined;
  }

  async #undo(compared: Compared, asker: ExtensionContext | undefined) {
    const { project, hasNeighbourCommand } = compared;
    const watch = this.#repository;
    this.#repository = undefined;
    const git = await watch?.compare();
    const { steps: files, left } = forbidden(compared);
    const settings = gitSettingsIn(compared);
    const steps = [...files, ...settings];
    if (steps.length + left.length === 0 && !git) return undefined;
    const reversed = steps.map(({ before, after, path }) => ({
      path,
      ...(after && { before: after }),
      ...(before && { after: before }),
    }));
    const { changed, reasons } = project.ask("describe", { steps: reversed, left });
    const list = listed([
      ...(git?.lines ?? []),
      ...changed.map((line) => `${VERBS[line.charAt(0)]}${line.slice(1)}`),
      ...left.map(({ path }) => `changed ${project.shown(path)}`),
    ]);
    const head = `This phase is read-only, but while this call or one beside it ran, something:\n${list}`;
    if (git && !git.isByCall) compared.disown(git.covers);
    if (hasNeighbourCommand && !asker)
      return { text: `${head}\nAnother Pi ran a command here meanwhile, so nothing was undone.` };

    const notByCall = git && !git.isByCall && !asker ? "the call's own git commands do not account for it" : undefined;
    let whyGitStays = git?.obstacle ?? notByCall;
    const outsideGit = files.filter(({ path }) => !git?.covers(path));
    const isAsked =
      asker && (whyGitStays ? outsideGit.length > 0 : git || hasNeighbourCommand || steps.some(({ after }) => after));
    if (isAsked) {
      const who = hasNeighbourCommand ? "Another Pi ran a command here meanwhile." : "Choose No if that was you.";
      const question = "The project changed in a read-only phase. Put it back?";
      const risk = git && !whyGitStays ? "\nYes takes any new commit off its branch." : "";
      if (!(await confirmUnbidden(asker, question, `${list}\n${who}${risk}`)))
        return { text: `${head}\nThe user chose to keep that.` };
    }

    const undone = await (whyGitStays ? undefined : git)?.undo().catch((error) => {
      project.host.recover(error);
      whyGitStays = messageOf(error);
    });
    const { restored, copies, failures } = await compared.remedy(
      whyGitStays ? outsideGit : steps,
      Boolean(isAsked),
      REASON,
    );
    for (const [at, { path }] of left.entries()) failures.set(path, reasons[at] ?? "");
    const stays = [...failures].map(([path, cause]) => `${project.shown(path)} stays: ${cause}`);
    if (whyGitStays) stays.unshift(`Git's state stays, with the files that belong to it: ${whyGitStays}`);
    if (undone?.stashesLeft) stays.push("A new stash stays: git could not drop it");
    const isGitUndone = git !== undefined && !whyGitStays;
    const part = restored.size > 0 || isGitUndone ? "Only part of that was" : "That was not";
    const outcome = stays.length === 0 ? "That has been undone. " : `${part} undone:\n${listed(stays)}\n`;
    const kept =
      copies.size > 1
        ? "/toolflow displaced lists the versions kept."
        : `The displaced version is at ${[...copies.values()][0]}`;
    const commits =
      isGitUndone && git.transaction ? "\ngit reflog still has any commit that this took off a branch." : "";
    return {
      text: `${head}\n${outcome}${copies.size > 0 ? kept : ""}`.trimEnd() + commits,
      restored: restored.size,
    };
  }
}

/** The calls' changes to the project, but for scratch files: those that are ignored, and that the verdict let through. */
function forbidden({ project, comparison, accepted }: Compared): Plan {
  const observations = comparison.observations.filter(({ change, class: pathClass, isNamed, wasOwn }) => {
    const isScratch =
      pathClass === "ignored" ? isNamed || wasOwn : pathClass === "onDemand" && !change.path.includes("/.git/");
    return isWithin(project.root, change.path) && !isScratch && !accepted.has(change.path);
  });
  if (observations.length === 0) return { steps: [], left: [] };
  const { changes, left } = project.ask("attribute", { comparison: { ...comparison, observations }, moves: [] });
  return { steps: changes, left };
}

/** The repository's configuration and hooks, which are plain files. */
function gitSettingsIn({ project, comparison, accepted }: Compared): FileChange[] {
  const folder = project.tree.checkouts.get(project.root)?.commonFolder;
  const isSetting = (path: string) =>
    path === `${folder}/config` || isWithin(`${folder}/hooks`, path) || isWithin(`${folder}/info`, path);
  return comparison.observations.flatMap(({ change, class: pathClass, isForeign }) =>
    pathClass === "protected" && isSetting(change.path) && !isForeign && !accepted.has(change.path) ? change : [],
  );
}

function listed(lines: string[]): string {
  const more = lines.length > MOST_LISTED ? [`and ${lines.length - MOST_LISTED} more`] : [];
  return [...lines.slice(0, MOST_LISTED), ...more].map((line) => `- ${line}`).join("\n");
}
