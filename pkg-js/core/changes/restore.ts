// Has the engine plan a restore from the files as they are now, and carries the plan out.
import * as fs from "node:fs";
import { posix } from "node:path";
import type { FileChange, Plan, PlanPurpose, Present, Version } from "../../engine.ts";
import { messageOf } from "../../pi/output.ts";
import { orNothing } from "../disk.ts";
import { capture } from "./capture.ts";
import { gitStateOf, restage } from "./git-state.ts";
import { openAmong } from "./open-files.ts";
import type { Project } from "./project.ts";
import { childOf, lstat, native } from "./states.ts";

const DRAFT = ".toolflow-restore.tmp";
const BLOCK_BYTES = 512;
const OWNER_ALL = 0o700;

export async function planRestore(project: Project, changes: FileChange[], purpose: PlanPurpose): Promise<Plan> {
  const { tree, blobs } = project;
  await blobs.keep(changes.flatMap(({ before, after }) => [before?.id, after?.id]));
  const paths = changes.flatMap(({ path, stagedIn }) => (stagedIn ? [] : path));
  const { states } = capture(project, new Map(paths.map((path) => [path, "exact"])), true);
  const files = [...states].flatMap(([path, { version }]) => (version.kind === "file" ? path : []));
  const open = openAmong(purpose === "show" ? [] : files, purpose === "remedy" ? "any" : "writing");
  const present = [...states].map(([path, { version }]): Present => ({ path, version, isOpen: open.has(path) }));
  for (const stagedIn of new Set(changes.flatMap(({ stagedIn }) => stagedIn ?? []))) {
    const checkout = tree.checkouts.get(stagedIn);
    for (const [path, version] of checkout ? (await gitStateOf(checkout)).staged : []) {
      present.push({ path, stagedIn, version, isOpen: false });
    }
  }
  return project.ask("plan", { changes, present, purpose });
}

/** Returns the paths that could not be restored, each with the cause. Nothing outside the steps is ever removed. */
export async function carryOut(project: Project, steps: FileChange[]): Promise<Map<string, string>> {
  const failures = new Map<string, string>();
  const files = steps.filter(({ stagedIn }) => !stagedIn);
  function each(chosen: FileChange[], work: (step: FileChange, file: string | Buffer) => void): void {
    for (const step of chosen.filter(({ path }) => !failures.has(path))) {
      try {
        refuseLinksAbove(step.path);
        work(step, native(step.path));
      } catch (error) {
        const { code = messageOf(error) } = error as NodeJS.ErrnoException;
        failures.set(step.path, code === "ENOTEMPTY" ? "it holds other files" : code);
      }
    }
  }
  const isFolder = (version: Version | undefined) => version?.kind === "folder";
  const closed = files.filter(({ before }) => isFolder(before) && ((before?.mode ?? 0) & OWNER_ALL) !== OWNER_ALL);
  each(closed, ({ before }, file) => fs.chmodSync(file, (before?.mode ?? 0) | OWNER_ALL));
  const removed = files.filter(({ before, after }) => before && (!after || isFolder(before) !== isFolder(after)));
  each(removed.reverse(), ({ before }, file) => (isFolder(before) ? fs.rmdirSync(file) : fs.unlinkSync(file)));
  const written = files.filter(({ before, after }) => after && (before?.id !== after.id || before.kind !== after.kind));
  each(written, (step) => write(project, step));
  // From the bottom up, since a folder may be closed again.
  each(files.filter(({ after }) => after).reverse(), ({ after }, file) => setAttributes(file, after as Version));
  for (const { path, after } of files) if (!failures.has(path)) project.authorship.noteRestore(path, after);
  project.rereadRules(files.map(({ path }) => path));

  for (const [root = "", staged] of Map.groupBy(
    steps.filter(({ stagedIn }) => stagedIn),
    ({ stagedIn }) => stagedIn,
  )) {
    const checkout = project.tree.checkouts.get(root);
    if (!checkout || !lstat(checkout.gitFolder)) continue;
    await restage(checkout, staged).catch((error) => failures.set(`${checkout.gitFolder}/index`, messageOf(error)));
  }
  return failures;
}

function refuseLinksAbove(path: string): void {
  for (let folder = posix.dirname(path); folder !== "/"; folder = posix.dirname(folder)) {
    if (lstat(folder)?.isSymbolicLink()) throw new Error(`${folder} has become a link`);
  }
}

function write({ blobs }: Project, { path, before, after }: FileChange): void {
  const [file, folder, stats] = [native(path), posix.dirname(path), lstat(path)];
  if (stats && !before) throw new Error("something else is in the way");
  fs.mkdirSync(native(after?.kind === "folder" ? path : folder), { recursive: true });
  if (!after || after.kind === "folder") return;
  const content = blobs.read(after.id);
  if (!content) throw new Error("its copy is gone");
  const isFile = after.kind === "file";
  // A new file would leave the other names behind, or lose an owner that we cannot give it.
  const isForeign = stats?.nlink === 1 && stats.uid !== (process.getuid?.() || stats.uid);
  if (isFile && stats?.isFile() && (after.inode === `${stats.ino}` || isForeign)) {
    fs.writeFileSync(file, content);
    return;
  }
  // Otherwise it is whole or as it was, whatever happens meanwhile.
  const draft = native(childOf(folder, DRAFT));
  try {
    // A Pi that was killed may have left one.
    orNothing(() => fs.unlinkSync(draft));
    if (isFile) fs.writeFileSync(draft, content, { mode: 0o600 });
    else fs.symlinkSync(Buffer.from(content), draft);
    setAttributes(draft, after);
    fs.renameSync(draft, file);
  } catch (error) {
    // The file is mounted by itself, or only its folder is closed to us, or the disk has no room but the file's own.
    const { code } = error as NodeJS.ErrnoException;
    const fits = code === "ENOSPC" && content.length <= (stats?.blocks ?? 0) * BLOCK_BYTES;
    if (!isFile || !stats?.isFile() || !(code === "EBUSY" || code === "EACCES" || fits)) throw error;
    fs.writeFileSync(file, content);
  } finally {
    orNothing(() => fs.unlinkSync(draft));
  }
}

function setAttributes(file: string | Buffer, { kind, mode, owner: [user, group] }: Version): void {
  const stats = fs.lstatSync(file);
  // Only root may give a file away. For anybody else, the content is what matters.
  if (stats.uid !== user || stats.gid !== group) orNothing(() => fs.lchownSync(file, user, group));
  if (kind !== "link" && (fs.lstatSync(file).mode & 0o7777) !== mode) fs.chmodSync(file, mode);
}
