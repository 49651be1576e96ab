// Where ToolFlow keeps things, and the few ways in which it writes and reads them. All of it is private to the user.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { getAgentDir } from "@earendil-works/pi-coding-agent";
import type { Kept } from "../../engine.ts";
import { orNothing, statsOf } from "../disk.ts";

const BLOCK_BYTES = 512;

/** In `<agent folder>/toolflow/`. Only the archive lies in the project, where the model can read it. */
const NAMES = {
  snapshots: "checkpoints",
  displaced: "displaced",
  watching: "watching",
  analytics: "analytics",
  ledger: "ledger.jsonl",
  templates: "recent-templates.json",
  debug: "debug.log",
  key: "placeholder-key.json",
};

export function storePath(kind: keyof typeof NAMES, ...names: string[]): string {
  return join(getAgentDir(), "toolflow", NAMES[kind], ...names);
}

/** Whole or not at all. It is not written either if `isWanted`, which is asked at the last moment, says no. */
export function writeWhole(path: string, data: string | Uint8Array, isWanted = () => true): void {
  fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.draft-${randomUUID()}`;
  try {
    fs.writeFileSync(draft, data, { mode: 0o600 });
    if (isWanted()) fs.renameSync(draft, path);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** One append is not interleaved with another Pi's. The first line end parts it from a line torn by a crash. */
export function appendLines(path: string, lines: string[]): void {
  fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  fs.appendFileSync(path, `\n${lines.join("\n")}\n`, { mode: 0o600 });
}

/** A JSON file that is missing, torn or unsound is no record. Another Pi may be writing or pruning it. */
export function readRecord<T>(path: string, isSound: (record: T) => boolean): T | undefined {
  return orNothing(() => {
    const record: T = JSON.parse(fs.readFileSync(path, "utf8"));
    return isSound(record) ? record : undefined;
  });
}

/** The names in a folder that may not exist. Whatever does not match is not ToolFlow's to read or delete. */
export function namesIn(folder: string, pattern = /./): string[] {
  return (orNothing(() => fs.readdirSync(folder)) ?? []).filter((name) => pattern.test(name)).sort();
}

export const secondsSince = (time: number) => (Date.now() - time) / 1000;

/** The matching files and folders, as old as their last change. A folder weighs what it takes of the disk. */
export async function keptIn(folder: string, pattern: RegExp): Promise<Kept[]> {
  const items: Kept[] = [];
  for (const path of namesIn(folder, pattern).map((name) => join(folder, name))) {
    const stats = statsOf(path);
    if (!stats || stats.isSymbolicLink()) continue;
    const bytes = stats.isDirectory() ? (await sizeOf(path)).diskBytes : stats.size;
    items.push({ path, bytes, ageSeconds: secondsSince(stats.mtimeMs) });
  }
  return items;
}

/** Of a file, or of all in a folder. Links are not followed, and a file with several names counts once. */
export async function sizeOf(root: string): Promise<{ files: number; bytes: number; diskBytes: number }> {
  const total = { files: 0, bytes: 0, diskBytes: 0 };
  const counted = new Set<number>();
  async function add(path: string, stats: fs.Stats | undefined): Promise<void> {
    if (!stats || counted.has(stats.ino)) return;
    total.diskBytes += Math.max(stats.size, stats.blocks * BLOCK_BYTES);
    if (stats.isDirectory()) {
      // Another Pi may have just pruned it.
      for (const name of await fs.promises.readdir(path).catch(() => [])) {
        await add(join(path, name), statsOf(join(path, name)));
      }
      return;
    }
    if (stats.nlink > 1) counted.add(stats.ino);
    total.files++;
    total.bytes += stats.size;
  }
  await add(
    root,
    orNothing(() => fs.statSync(root)),
  );
  return total;
}
