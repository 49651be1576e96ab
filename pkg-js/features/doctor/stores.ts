// Sizes and permissions of what ToolFlow writes. Nothing is made, and no file is opened.
import { accessSync, constants, existsSync, opendirSync, type Stats, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { CONFIG_DIR_NAME, getAgentDir } from "@earendil-works/pi-coding-agent";
import { statsOf } from "../../core/disk.ts";
import type { Store } from "../../engine.ts";
import { debugLogPath } from "./debug-log.ts";

/** The time for counting one store. Checkpoints can hold a million files. */
const COUNTING_MS = 10;

export function storesOf(cwd: string): Store[] {
  const home = (name: string) => join(getAgentDir(), "toolflow", name);
  const logs = join(cwd, CONFIG_DIR_NAME, "toolflow", "runs");
  const spare = join(tmpdir(), `toolflow-displaced-${process.getuid?.() ?? "user"}`);
  const isLinked = [logs, dirname(logs)].some((path) => statsOf(path)?.isSymbolicLink());
  return [
    { ...measure("Full logs", logs, "toolflow.dehydrate.archive.maxTotalMegabytes"), isLinked },
    measure("Checkpoints", home("checkpoints"), "toolflow.workflow.keepDays"),
    measure("Displaced versions", home("displaced"), "toolflow.guard.keepDays"),
    measure("Tool analytics", home("analytics"), "toolRouter.analytics.retentionDays"),
    measure("Savings ledger", home("ledger.jsonl")),
    ...[
      measure("Displaced versions", spare, "toolflow.guard.keepDays"),
      measure("Recent templates", home("recent-templates.json")),
      measure("Debug log", debugLogPath()),
      measure("Earlier debug log", `${debugLogPath()}.1`),
    ].filter(({ exists }) => exists),
  ];
}

function measure(name: string, path: string, bound?: string): Store {
  const stats = followed(path);
  const modeOf = (stats: Stats | undefined) => (stats && process.platform !== "win32" ? stats.mode & 0o777 : undefined);
  return {
    name,
    path,
    bound,
    exists: stats !== undefined,
    ...(stats?.isDirectory() ? count(path) : { files: stats ? 1 : 0, bytes: stats?.size ?? 0, isCutShort: false }),
    mode: modeOf(stats),
    outerMode: modeOf(followed(dirname(path))),
    isWritable: isWritable(path),
    isLinked: false,
  };
}

function followed(path: string): Stats | undefined {
  return existsSync(path) ? statSync(path, { throwIfNoEntry: false }) : undefined;
}

function count(root: string): Pick<Store, "files" | "bytes" | "isCutShort"> {
  const total = { files: 0, bytes: 0, isCutShort: false };
  const deadline = performance.now() + COUNTING_MS;
  const isLate = () => (total.isCutShort ||= total.files >= 100 && performance.now() > deadline);
  function walk(folder: string): void {
    // Entry by entry, since merely listing a huge folder would take too long.
    const entries = opendirSync(folder);
    try {
      for (let entry = entries.readSync(); entry && !isLate(); entry = entries.readSync()) {
        const path = join(folder, entry.name);
        if (entry.isDirectory()) walk(path);
        else [total.files, total.bytes] = [total.files + 1, total.bytes + (statsOf(path)?.size ?? 0)];
      }
    } finally {
      entries.closeSync();
    }
  }
  try {
    walk(root);
  } catch {
    // A part of it is unreadable, or another Pi has just pruned it.
    total.isCutShort = true;
  }
  return total;
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ENOENT" && dirname(path) !== path && isWritable(dirname(path));
  }
}
