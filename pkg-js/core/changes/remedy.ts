// Takes back changes that broke a rule. No version leaves the project before a copy of it is where the user can find it.
import type { FileChange, Version } from "../../engine.ts";
import { messageOf } from "../../pi/output.ts";
import { Displaced } from "../store/displaced.ts";
import type { Project } from "./project.ts";
import { carryOut, planRestore } from "./restore.ts";

export interface Remedied {
  /** The paths that are as they were. */
  restored: Set<string>;
  /** Where the replaced version of each is. */
  copies: Map<string, string>;
  /** Why each of the others stays. */
  failures: Map<string, string>;
}

/** Returns the path of the copy. */
export function displace(project: Project, path: string, version: Version, reason: string): string {
  const displaced = new Displaced(project.repository);
  const copy = displaced.keep(path, { ...version, content: project.blobs.read(version.id) }, reason);
  project.host.store.prune(displaced.collection(project.host.settings.guard?.keepDays ?? Infinity));
  return copy;
}

export async function remedy(
  project: Project,
  changes: FileChange[],
  isAgreed: boolean,
  reason: string,
): Promise<Remedied> {
  // The files are read only now, since the user may have saved one again while being asked.
  const plan = await planRestore(project, changes, isAgreed ? "agreedRemedy" : "remedy");
  const { reasons } = project.ask("describe", { steps: [], left: plan.left });
  const failures = new Map(plan.left.map(({ path }, at) => [path, reasons[at] ?? ""]));
  const copies = new Map<string, string>();
  for (const { path, before, after } of plan.steps) {
    try {
      if (before && before.kind !== "folder" && before.id !== after?.id)
        copies.set(path, displace(project, path, before, reason));
    } catch (error) {
      failures.set(path, `no copy could be kept: ${messageOf(error)}`);
    }
  }
  const steps = plan.steps.filter(({ path }) => !failures.has(path));
  for (const [path, cause] of await carryOut(project, steps)) failures.set(path, cause);
  return { restored: new Set(changes.map(({ path }) => path).filter((path) => !failures.has(path))), copies, failures };
}
