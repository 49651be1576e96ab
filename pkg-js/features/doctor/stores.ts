// Sizes and permissions of what ToolFlow writes. Nothing is made, and no file is opened.
import { accessSync, constants, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { orNothing, statsOf } from "../../core/disk.ts";
import { ARCHIVE_FOLDER } from "../../core/store/archive.ts";
import { displacedFolders } from "../../core/store/displaced.ts";
import { sizeOf, storePath } from "../../core/store/files.ts";
import type { Store } from "../../engine.ts";

export async function storesOf(cwd: string): Promise<Store[]> {
  const logs = join(cwd, ARCHIVE_FOLDER);
  const isLinked = [logs, dirname(logs)].some((path) => statsOf(path)?.isSymbolicLink());
  const [displaced, spare] = displacedFolders();
  const usual = await Promise.all([
    measure("Full logs", logs, "toolflow.dehydrate.archive.maxTotalMegabytes", isLinked),
    measure("Snapshots", storePath("snapshots"), "toolflow.store.maxSnapshotMegabytes"),
    measure("Displaced versions", displaced, "toolflow.guard.keepDays"),
    measure("Tool analytics", storePath("analytics"), "toolRouter.analytics.retentionDays"),
    measure("Savings ledger", storePath("ledger")),
  ]);
  const occasional = await Promise.all([
    measure("Displaced versions", spare, "toolflow.guard.keepDays"),
    measure("Recent templates", storePath("templates")),
    measure("Key for placeholders", storePath("key")),
    measure("Debug log", storePath("debug")),
    measure("Earlier debug log", `${storePath("debug")}.1`),
  ]);
  return [...usual, ...occasional.filter(({ exists }) => exists)];
}

async function measure(name: string, path: string, bound?: string, isLinked = false): Promise<Store> {
  const modeOf = (path: string) => orNothing(() => statSync(path).mode & 0o777);
  const hasModes = process.platform !== "win32";
  return {
    name,
    path,
    bound,
    exists: modeOf(path) !== undefined,
    // A link could lead to a whole disk, and nothing is stored behind it.
    ...(isLinked ? { files: 0, bytes: 0, diskBytes: 0 } : await sizeOf(path)),
    mode: hasModes ? modeOf(path) : undefined,
    outerMode: hasModes ? modeOf(dirname(path)) : undefined,
    isWritable: isWritable(path),
    isLinked,
  };
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ENOENT" && dirname(path) !== path && isWritable(dirname(path));
  }
}
