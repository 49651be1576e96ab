// A restore that the user asks for: its preview, the question, and the account of it.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { append, storeRecord } from "../../core/changes/journal.ts";
import { displace } from "../../core/changes/remedy.ts";
import { carryOut, planRestore } from "../../core/changes/restore.ts";
import type { Host } from "../../core/host.ts";
import { Displaced } from "../../core/store/displaced.ts";
import type { Description, Plan, RestoreCause, SelectedChanges } from "../../engine.ts";
import { confirmUnbidden, messageOf } from "../../pi/output.ts";
import { counted } from "../../ui/lines.ts";

const NOTE = "toolflow-restored";
const MOST_LISTED = 12;
const MOST_TOLD = 48;
/** So many files that a conflict kept from coming back are put where the user can find them. */
const MOST_DISPLACED = 100;
/** A restore that failed for one of these can be repeated. */
const NO_ROOM = ["ENOSPC", "EDQUOT", "EFBIG"];

export type Preview = Description & { plan: Plan };

export async function previewOf(
  host: Host,
  { changes, left }: SelectedChanges,
  ctx: ExtensionContext,
): Promise<Preview> {
  const project = host.changes.project(ctx);
  const plan = await planRestore(project, changes, "rollback");
  plan.left = [...plan.left, ...left];
  return { ...project.ask("describe", plan), plan };
}

export const textOf = ({ preview, caveats }: Preview) => [...preview, ...caveats].join("\n");

/** Returns what the user has agreed to. The user may save a file while being asked, and is then asked again. */
export async function confirm(
  host: Host,
  selection: SelectedChanges,
  question: string,
  first: Preview,
  ctx: ExtensionContext,
) {
  for (let shown = first; await confirmUnbidden(ctx, question, textOf(shown)); ) {
    const latest = await previewOf(host, selection, ctx);
    if (textOf(latest) === textOf(shown)) return latest;
    shown = latest;
  }
  return undefined;
}

interface Restore {
  cause: RestoreCause;
  undoes: string[];
  paths: string[];
  /** It completes "as they were". */
  moment: string;
}

export async function restore(
  host: Host,
  { plan, caveats }: Preview,
  { moment, ...entry }: Restore,
  ctx: ExtensionContext,
) {
  const project = host.changes.project(ctx);
  // Stored before any file is touched, so that even a restore that is cut short can be reversed.
  const id = storeRecord(project, { changes: plan.steps });
  const replaced = plan.steps.flatMap(({ before }) => before?.id ?? []);
  if (!project.blobs.flush([id, ...replaced]))
    throw new Error(`${messageOf(project.blobs.failure)}. Nothing was changed.`);
  const earlier = plan.left.flatMap(({ path, earlier }) => (earlier ? { path, earlier } : [])).slice(0, MOST_DISPLACED);
  const copies = earlier.flatMap(({ path, earlier }) => {
    const content = project.blobs.read(earlier.id);
    if (!content) return [];
    const reason = "as it was before a change that could not be taken back";
    return new Displaced(project.repository).find(path, content) ?? displace(project, path, earlier, reason);
  });
  append(host, { kind: "restore", id, ...entry });
  const failures = await carryOut(project, plan.steps);
  if (![...failures.values()].some((cause) => NO_ROOM.includes(cause))) append(host, { kind: "finished" });

  const steps = plan.steps.filter(({ path }) => !failures.has(path));
  const names = project.ask("describe", { steps, left: [] }).changed.map((line) => line.slice(2));
  if (names.length > 0) {
    const content = [
      `The user put these files back as they were ${moment}. Read one again before you rely on it.`,
      ...listed(names, MOST_TOLD),
    ];
    host.pi.sendMessage({ customType: NOTE, content: content.join("\n"), display: false }, { triggerTurn: false });
    host.mark({ restores: names.length });
  }
  const done = [
    ...(names.length > 0
      ? [`Put ${counted(names.length, "file")} back as ${names.length === 1 ? "it was" : "they were"} ${moment}.`]
      : []),
    ...(steps.some(({ stagedIn }) => stagedIn) ? ["Git has staged what it had then."] : []),
  ];
  const lines = [
    done.join(" ") || "No file was changed.",
    ...listed(
      [...failures].map(([path, cause]) => `Could not put back ${project.shown(path)}: ${cause}`),
      MOST_LISTED,
    ),
    ...caveats,
    ...(copies.length > 0
      ? [
          copies.length === 1
            ? `The earlier version is at ${copies[0]}`
            : "/toolflow displaced lists the earlier versions.",
        ]
      : []),
  ];
  return { id, lines, hasFailed: failures.size > 0 };
}

function listed(lines: string[], most: number): string[] {
  return lines.length > most ? [...lines.slice(0, most), `and ${lines.length - most} more`] : lines;
}
