// What all projects' stores hold, for the one retention rule. Each blob can go by itself, and is as old as its last use.
import { rmdirSync } from "node:fs";
import { basename, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Kept, Limits } from "../../engine.ts";
import { orNothing, statsOf } from "../disk.ts";
import { namesIn, secondsSince, sizeOf, storePath, writeWhole } from "../store/files.ts";
import type { Collection } from "../store/retention.ts";
import { isAlive } from "./neighbours.ts";

const BLOCK_BYTES = 512;
/** How many files are looked at before the terminal gets a turn. */
const SLICE = 1000;
/** Listing every blob takes a while, so it is done this often, or when this share of the cap has been written. */
const PRUNE_EVERY = { seconds: 3600, share: 0.02 };
const marker = () => storePath("snapshots", "pruned");

export function isPruningDue(writtenBytes: number, { maxMegabytes = Infinity }: Limits): boolean {
  if (writtenBytes > maxMegabytes * 1e6 * PRUNE_EVERY.share) return true;
  return (
    secondsSince(statsOf(marker())?.mtimeMs ?? 0) > PRUNE_EVERY.seconds && namesIn(storePath("snapshots")).length > 0
  );
}

/** `inUse` are the paths of the blobs that files have now, without which a call could not be taken back. */
export function snapshots(limits: Limits, inUse: () => Set<string>): Collection {
  async function list(): Promise<Kept[]> {
    orNothing(() => writeWhole(marker(), ""));
    const [items, needed] = [[] as Kept[], inUse()];
    async function addFiles(folder: string, isInUse: (path: string) => boolean): Promise<void> {
      for (const path of namesIn(folder).map((name) => join(folder, name))) {
        if (items.length % SLICE === 0) await setImmediate();
        const stats = statsOf(path);
        if (stats)
          items.push({
            path,
            bytes: stats.blocks * BLOCK_BYTES,
            ageSeconds: secondsSince(stats.mtimeMs),
            inUse: isInUse(path),
          });
      }
    }
    // Their names start with the id of the process that uses them.
    await addFiles(storePath("snapshots", "open"), (path) => isAlive(Number.parseInt(basename(path), 10)));
    for (const project of namesIn(storePath("snapshots"), /^[0-9a-f]{20}/).map((name) =>
      storePath("snapshots", name),
    )) {
      await addFiles(join(project, "blobs"), (path) => needed.has(path));
      // A git store of the earlier formats goes all at once, when its latest checkpoint is due.
      const takenAt = statsOf(join(project, "points"))?.mtimeMs ?? 0;
      for (const path of namesIn(project, /^(?!blobs$)/).map((name) => join(project, name))) {
        items.push({ path, bytes: (await sizeOf(path)).diskBytes, ageSeconds: secondsSince(takenAt) });
      }
      // These fail unless the folder is empty.
      for (const folder of [join(project, "blobs"), project]) orNothing(() => rmdirSync(folder));
    }
    return items;
  }
  return { title: "snapshots", limits, list };
}
