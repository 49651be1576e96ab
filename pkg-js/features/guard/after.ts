// The guard's policy after a call: the engine finds the damage to protected files, and this puts it right.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Compared } from "../../core/changes/compared.ts";
import { cameFromGit } from "../../core/changes/git-history.ts";
import { displace } from "../../core/changes/remedy.ts";
import type { Note } from "../../core/stages.ts";
import type { FileChange, Finding, FromGit, Handled } from "../../engine.ts";
import { confirmUnbidden, messageOf } from "../../pi/output.ts";

const CHOICES =
  "Yes restores the earlier version. Choose No if you saved it yourself. The other version is kept either way.";

/** A read-only phase gives its own account of what git has changed, and may yet put that back. */
export async function judge(
  compared: Compared,
  asker: ExtensionContext | undefined,
  isReadOnly: boolean,
): Promise<Note | undefined> {
  const { project, comparison } = compared;
  const changes = new Map(comparison.observations.map(({ change }) => [change.path, change]));
  const isLeftToPhase = ({ path, remedy, isDeleted }: Finding) =>
    isReadOnly && remedy === "report" && !isDeleted && path.startsWith(`${project.root}/.git/`);
  const findings = (await findingsOf(compared, changes)).filter((finding) => !isLeftToPhase(finding));
  const handled = findings.map((finding): Handled => ({ finding, isRestored: false }));
  if (handled.length === 0) return undefined;

  function keepEarlier(one: Handled): void {
    const earlier = changes.get(one.finding.path)?.before;
    try {
      if (earlier && project.blobs.read(earlier.id))
        one.keptAt ??= displace(project, one.finding.path, earlier, "as it was before a call");
    } catch (error) {
      one.error ??= messageOf(error);
    }
  }

  async function putBack(chosen: Handled[], isAgreed: boolean): Promise<void> {
    const damage = chosen.flatMap(({ finding }) => changes.get(finding.path) ?? []);
    const { restored, copies, failures } = await compared.remedy(damage, isAgreed, "as a call left it");
    for (const one of chosen) {
      const { path } = one.finding;
      Object.assign(one, { isRestored: restored.has(path), error: failures.get(path) });
      if (one.isRestored) Object.assign(one, { keptAt: copies.get(path) });
      else keepEarlier(one);
    }
  }

  const inQuestion = asker ? handled.filter(({ finding }) => finding.remedy === "revert") : [];
  // What is in question is kept first, in case Pi ends while it waits for the answer.
  const waiting = new Set([...inQuestion, ...handled.filter(({ finding }) => finding.remedy === "report")]);
  for (const one of waiting) keepEarlier(one);
  await putBack(
    handled.filter((one) => !waiting.has(one)),
    false,
  );
  for (const one of inQuestion) {
    const question = `${one.finding.shown} changed while the agent's call ran. Put it back?`;
    if (asker && (await confirmUnbidden(asker, question, CHOICES))) await putBack([one], true);
    else compared.accepted.add(one.finding.path);
  }
  project.host.debug?.("guard", { verdict: "protected files changed" });
  return project.ask("account", handled);
}

async function findingsOf({ project, comparison }: Compared, changes: Map<string, FileChange>): Promise<Finding[]> {
  if (comparison.observations.every(({ class: it }) => it === "project" || it === "ignored")) return [];
  const findings = project.ask("judge", { comparison, fromGit: [] });
  if (findings.length === 0) return findings;
  // Git is slow to ask, so it is asked only where its answer would change the finding.
  const assumed = findings.map(({ path }) => ({ path, isOrphaned: false }));
  const certain = new Set(project.ask("judge", { comparison, fromGit: assumed }).map(({ path }) => path));
  const earlierOf = (path: string) => {
    const content = project.blobs.read(changes.get(path)?.before?.id ?? "");
    return content && Buffer.from(content);
  };
  const fromGit: FromGit[] = [];
  for (const { path } of findings.filter(({ path }) => !certain.has(path))) {
    const found = await cameFromGit(path, earlierOf);
    if (found) fromGit.push(found);
  }
  return project.ask("judge", { comparison, fromGit });
}
