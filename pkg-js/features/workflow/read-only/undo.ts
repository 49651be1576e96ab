// Undoes what a call changed in a read-only phase, by the guard's rules: a mere deletion is undone at once, anything else
// may be the user's own work and is asked about, and no version leaves the project before a copy of it is safe.
import { rmSync } from "node:fs";
import { posix } from "node:path";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { statsOf, toEngine, toNative } from "../../../core/disk.ts";
import { Displaced } from "../../../core/store/displaced.ts";
import { restore as restoreFile, versionOf } from "../../../core/versions.ts";
import { confirmUnbidden, messageOf } from "../../../pi/output.ts";
import { fromBytes, isIgnoreFile, toBytes } from "../checkpoints/git.ts";
import { type Change, planRestore, restore, shown } from "../checkpoints/restore.ts";
import type { Checkpoint } from "../checkpoints/scan.ts";
import type { Workspace } from "../workspace.ts";
import type { GitFiles, GitState } from "./git-state.ts";
import type { Neighbours } from "./neighbours.ts";

const MOST_LISTED = 8;
const DEEDS = { A: "created", D: "deleted", M: "changed" };
const REASON = "as a call in a read-only phase left it";

export interface Before {
  /** Missing in a folder that has no checkpoints. */
  files: Checkpoint | undefined;
  gitState: GitState;
  gitFiles: GitFiles;
}

/** Returns what there is to tell. `asker` is missing when there is nobody to ask. */
export async function undo(
  workspace: Workspace,
  { files, gitState, gitFiles }: Before,
  endWatch: () => Neighbours,
  asker: ExtensionContext | undefined,
  onRestored: (files: number) => void,
): Promise<string | undefined> {
  const { root, store } = workspace;
  const absolute = (path: string) => `${root}/${fromBytes(path)}`;
  const plan = files && (await planRestore(store, files));
  const inGit = gitState.changedSince(gitFiles);
  const neighbours = endWatch();
  const isOurs = ({ path }: Change) => !neighbours.paths.has(toEngine(absolute(path)));
  const changes = plan?.changes.filter(isOurs) ?? [];
  if (changes.length + inGit.length + (plan?.folders.length ?? 0) === 0) return undefined;
  const list = listed([
    ...changes.map(({ kind, path }) => `${DEEDS[kind]} ${shown(path)}`),
    ...(plan?.folders ?? []).map((path) => `changed the folder ${shown(path)}`),
    ...inGit.map((path) => `changed ${shown(toBytes(posix.relative(root, path)))}`),
  ]);
  const head = `This phase is read-only, but while this call or one beside it ran, something:\n${list}`;

  const movedRefs = inGit.some((path) => path.includes("/refs/heads/"));
  let wanted = changes;
  if (neighbours.ranCommand && !asker) return `${head}\nAnother Pi ran a command here meanwhile, so it was left so.`;
  if (asker && (neighbours.ranCommand || inGit.length > 0 || changes.some(({ kind }) => kind !== "D"))) {
    const who = neighbours.ranCommand ? "Another Pi ran a command here meanwhile." : "Choose No if that was you.";
    const question = "The project changed in a read-only phase. Put it back?";
    const risk = movedRefs ? "\nYes takes any new commit off its branch." : "";
    const isAgreed = await confirmUnbidden(asker, question, `${list}\n${who}${risk}`);
    if (!isAgreed) return `${head}\nThe user chose to keep that.`;
  }

  const displaced = new Displaced(root);
  const [copies, failures]: [string[], string[]] = [[], []];
  /** Whether the path may be overwritten. It is read only now, since the user may have saved it while being asked. */
  const isSafe = (path: string, exists = statsOf(path)?.isDirectory() === false) => {
    try {
      const present = versionOf(path);
      if (exists && !present) throw new Error("its name is not UTF-8");
      if (exists && present) copies.push(displaced.keep(path, present, REASON));
      return true;
    } catch (error) {
      failures.push(`${posix.relative(root, path)} stays, since no copy could be kept: ${messageOf(error)}`);
      return false;
    }
  };
  for (let next = plan, passes = 2; next && files && passes > 0; passes--) {
    wanted = wanted.filter(({ path }) => isSafe(absolute(path), store.git.stats(path)?.isDirectory() === false));
    for (const [path, reason] of await restore(store.git, { ...next, changes: wanted })) {
      failures.push(`${shown(path)} could not be put back: ${reason}`);
    }
    // New files that the call had git ignore come to light only now.
    next = wanted.some(({ path }) => isIgnoreFile(path)) ? await planRestore(store, files) : undefined;
    wanted = next?.changes.filter((change) => change.kind === "A" && isOurs(change)) ?? [];
  }
  for (const path of inGit.filter((path) => isSafe(path))) {
    const earlier = gitFiles.get(path);
    if (earlier) restoreFile(path, earlier);
    else rmSync(toNative(path), { force: true });
  }

  onRestored(Math.max(0, changes.length + inGit.length - failures.length));
  const kept =
    copies.length > 1 ? "/toolflow displaced lists the versions kept." : `The displaced version is at ${copies[0]}`;
  const outcome =
    failures.length > 0 ? `That has been undone, except:\n${listed(failures)}\n` : "That has been undone. ";
  const commits = movedRefs ? "\ngit reflog still has any commit that this took off a branch." : "";
  return `${head}\n${outcome}${copies.length > 0 ? kept : ""}`.trimEnd() + commits;
}

function listed(lines: string[]): string {
  const more = lines.length > MOST_LISTED ? [`and ${lines.length - MOST_LISTED} more`] : [];
  return [...lines.slice(0, MOST_LISTED), ...more].map((line) => `- ${line}`).join("\n");
}
