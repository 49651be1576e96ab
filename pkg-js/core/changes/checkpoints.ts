// Reads the checkpoints of formats 1 and 2, which are whole trees in a bare git store beside the blobs.
import { statSync } from "node:fs";
import { join } from "node:path";
import type { FileChange, Version } from "../../engine.ts";
import { readRecord } from "../store/files.ts";
import { gitObjects } from "./git.ts";
import type { Project } from "./project.ts";
import { childOf, isSameVersion, isWithin, lstat } from "./states.ts";

/** A stored format. Its paths are relative, and hold one byte in each character. */
interface Checkpoint {
  format: 1 | 2;
  tree: string;
  /** A file's mode is git's, less these bits, unless `modes` has it. */
  umask: number;
  modes: [string, number][];
  folders: [string, number][];
  /** Files that were too large, or could not be read. */
  skipped: string[];
  /** Only in format 2. */
  ignored?: [path: string, identity: string][];
}

const isSound = ({ format, tree, modes, folders, skipped, ignored = [] }: Checkpoint) =>
  (format === 1 || format === 2) && /^\w{40}$/.test(tree) && [modes, folders, skipped, ignored].every(Array.isArray);

/** All that differs from the checkpoint, which does not know whose work that is. Call after a scan. */
export async function changesSinceCheckpoint(
  { root, tree, blobs }: Project,
  id: string,
  paths: string[],
): Promise<FileChange[] | undefined> {
  const file = join(blobs.folder, "points", id);
  const checkpoint = /^\w+$/.test(id) ? readRecord(file, isSound) : undefined;
  const listing = checkpoint && (await gitObjects(blobs.folder, ["ls-tree", "-r", "-z", checkpoint.tree]));
  if (!checkpoint || !listing) return undefined;
  const pathOf = (name: string) => childOf(root, Buffer.from(name, "latin1").toString());
  const ownerOf = (path: string, stats = lstat(path) ?? lstat(root)): Version["owner"] => [
    stats?.uid ?? 0,
    stats?.gid ?? 0,
  ];

  const earlier = new Map<string, Version>();
  const add = (name: string, version: Omit<Version, "owner">) =>
    earlier.set(pathOf(name), { ...version, owner: ownerOf(pathOf(name)) });
  for (const [name, mode] of checkpoint.folders) add(name, { kind: "folder", id: "", mode });
  const modes = new Map(checkpoint.modes);
  for (const [, mode, id = "", name = ""] of listing.toString("latin1").matchAll(/(\d+) blob (\w+)\t([^\0]+)/g)) {
    const usual = (mode === "100755" ? 0o777 : 0o666) & ~checkpoint.umask;
    add(
      name,
      mode === "120000" ? { kind: "link", id, mode: 0o777 } : { kind: "file", id, mode: modes.get(name) ?? usual },
    );
    blobs.borrow(id, blobs.folder);
  }

  // What was ignored or skipped then, or is older than the checkpoint, only looks new.
  const unseen = [...checkpoint.skipped, ...(checkpoint.ignored ?? []).map(([name]) => name)].map(pathOf);
  const takenAt = statSync(file).mtimeMs;
  const added = [...tree.states].filter(([path, state]) => {
    const isNew = state.class === "project" && state.stamp.mtimeMs >= takenAt && path !== root;
    return isNew && !earlier.has(path) && !unseen.some((top) => isWithin(top, path));
  });
  const changes = [...earlier.keys(), ...added.map(([path]) => path)].map((path): FileChange => {
    const [before, now] = [earlier.get(path), tree.states.get(path)];
    return {
      path,
      ...(before && { before }),
      ...(now && { after: now.version }),
      isPrivate: now?.class === "protected",
    };
  });
  return changes.filter(
    ({ path, before, after }) =>
      !isSameVersion(before, after) && (paths.length === 0 || paths.some((top) => isWithin(top, path))),
  );
}
