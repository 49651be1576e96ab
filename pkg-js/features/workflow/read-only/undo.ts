// A read-only phase's policy after a call: a mere deletion is undone at once, and anything else may be the user's own
// work and is asked about.
import { rmSync } from "node:fs";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Compared } from "../../../core/changes/compared.ts";
import { isWithin } from "../../../core/changes/states.ts";
import type { ChangePolicy } from "../../../core/changes/watcher.ts";
import { toNative } from "../../../core/disk.ts";
import type { Call, Note } from "../../../core/stages.ts";
import { Displaced } from "../../../core/store/displaced.ts";
import { restore as restoreFile, versionOf } from "../../../core/versions.ts";
import type { Plan } from "../../../engine.ts";
import { confirmUnbidden } from "../../../pi/output.ts";
import type { Flow } from "../flow.ts";
import { type GitFiles, GitState } from "./git-state.ts";

const MOST_LISTED = 8;
const VERBS: Record<string, string> = { A: "created", D: "deleted", M: "changed" };
const REASON = "as a call in a read-only phase left it";

export class ReadOnlyUndo implements ChangePolicy {
  readonly #flow: Flow;
  #gitState: GitState | undefined;
  #gitFiles: GitFiles | undefined;
  #isWatching = false;

  constructor(flow: Flow) {
    this.#flow = flow;
  }

  begin(call: Call, ctx: ExtensionContext): void {
    if (this.#isWatching || !this.#flow.phase?.readOnly || call.origin === "toolflow") return;
    this.#gitState ??= new GitState(this.#flow.host.changes.project(ctx).root);
    this.#gitFiles = this.#gitState.read(this.#gitFiles);
    this.#isWatching = true;
  }

  async judge(compared: Compared, asker: ExtensionContext | undefined): Promise<Note | undefined> {
    if (!this.#isWatching) return undefined;
    this.#isWatching = false;
    const { text, restored = 0 } = (await this.#undo(compared, asker)) ?? {};
    const { task, host } = this.#flow;
    return text ? { user: text, model: task ? `${text}\n${host.engine.wayOut(task)}` : text, restored } : undefined;
  }

  async #undo(compared: Compared, asker: ExtensionContext | undefined) {
    const { project, hasNeighbourCommand } = compared;
    const { steps, left } = forbidden(compared);
    const gitFiles = this.#gitFiles ?? new Map();
    const inGit = this.#gitState?.changedSince(gitFiles) ?? [];
    if (steps.length + left.length + inGit.length === 0) return undefined;
    const reversed = steps.map(({ before, after, path }) => ({
      path,
      ...(after && { before: after }),
      ...(before && { after: before }),
    }));
    const { changed, reasons } = project.ask("describe", { steps: reversed, left });
    const list = listed([
      ...changed.map((line) => `${VERBS[line.charAt(0)]}${line.slice(1)}`),
      ...[...left.map(({ path }) => path), ...inGit].map((path) => `changed ${project.shown(path)}`),
    ]);
    const head = `This phase is read-only, but while this call or one beside it ran, something:\n${list}`;
    if (hasNeighbourCommand && !asker)
      return { text: `${head}\nAnother Pi ran a command here meanwhile, so nothing was undone.` };

    const movedRefs = inGit.some((path) => path.includes("/refs/heads/"));
    const isAsked = asker && (hasNeighbourCommand || inGit.length > 0 || steps.some(({ after }) => after));
    if (isAsked) {
      const who = hasNeighbourCommand ? "Another Pi ran a command here meanwhile." : "Choose No if that was you.";
      const question = "The project changed in a read-only phase. Put it back?";
      const risk = movedRefs ? "\nYes takes any new commit off its branch." : "";
      if (!(await confirmUnbidden(asker, question, `${list}\n${who}${risk}`)))
        return { text: `${head}\nThe user chose to keep that.` };
    }

    const { restored, copies, failures } = await compared.remedy(steps, Boolean(isAsked), REASON);
    for (const [at, { path }] of left.entries()) failures.set(path, reasons[at] ?? "");
    for (const path of inGit) {
      const [earlier, present] = [gitFiles.get(path), versionOf(path)];
      if (present)
        copies.set(
          path,
          new Displaced(project.repository).keep(path, { mode: present.stats.mode, content: present.content }, REASON),
        );
      if (earlier) restoreFile(path, earlier);
      else rmSync(toNative(path), { force: true });
    }
    const stays = listed([...failures].map(([path, cause]) => `${project.shown(path)} stays: ${cause}`));
    const outcome =
      failures.size === 0
        ? "That has been undone. "
        : `${restored.size > 0 ? "Only part of that was" : "That was not"} undone:\n${stays}\n`;
    const kept =
      copies.size > 1
        ? "/toolflow displaced lists the versions kept."
        : `The displaced version is at ${[...copies.values()][0]}`;
    const commits = movedRefs ? "\ngit reflog still has any commit that this took off a branch." : "";
    return {
      text: `${head}\n${outcome}${copies.size > 0 ? kept : ""}`.trimEnd() + commits,
      restored: restored.size + inGit.length,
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

function listed(lines: string[]): string {
  const more = lines.length > MOST_LISTED ? [`and ${lines.length - MOST_LISTED} more`] : [];
  return [...lines.slice(0, MOST_LISTED), ...more].map((line) => `- ${line}`).join("\n");
}
