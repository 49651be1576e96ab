// The disk as the engine asks about it.
import { spawnSync } from "node:child_process";
import { channel } from "node:diagnostics_channel";
import { lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync, type Stats, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Disk, Place } from "../engine.ts";
import { spellingOn } from "./spelling.ts";

const WINDOWS = process.platform === "win32";
export const DAY_MS = 86_400_000;
const MAX_READ_BYTES = 4 << 20;
const MAX_ANSWER_BYTES = 8 << 20;
const ANSWER_TIMEOUT_MS = 3000;

export const { composed, toEngine, toNative } = spellingOn(process.platform);

/** Tells the debug log of the errors that `orNothing` drops. */
export const droppedErrors = channel("toolflow:dropped-error");

export function orNothing<T>(attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch (error) {
    droppedErrors.publish(error);
    return undefined;
  }
}

/** What cannot be reached counts as missing. */
export function statsOf(path: string): Stats | undefined {
  return orNothing(() => lstatSync(toNative(path), { throwIfNoEntry: false }));
}

/** The output of a program that only lists something, if it succeeds soon. */
export function ask(folder: string, program: string, args: string[], input?: Uint8Array): string | undefined {
  // Asking must neither write to the repository nor start its monitor.
  const quiet = ["--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.quotepath=false"];
  const answer = orNothing(() =>
    spawnSync(program, program === "git" ? [...quiet, ...args] : args.map(toNative), {
      cwd: toNative(folder),
      env: { ...process.env, LANGUAGE: "en", LC_MESSAGES: "C" },
      encoding: "utf8",
      input,
      maxBuffer: MAX_ANSWER_BYTES,
      timeout: ANSWER_TIMEOUT_MS,
      windowsHide: true,
    }),
  );
  return answer?.status === 0 ? answer.stdout : undefined;
}

export const disk: Disk = {
  entry(path) {
    const stats = statsOf(path);
    if (!stats) return undefined;
    const target = stats.isSymbolicLink() ? orNothing(() => toEngine(readlinkSync(toNative(path)))) : undefined;
    return {
      kind: target ? "link" : stats.isDirectory() ? "folder" : "file",
      bytes: stats.size,
      ageSeconds: (Date.now() - stats.mtimeMs) / 1000,
      executable: (stats.mode & 0o100) !== 0,
      target,
    };
  },
  list(folder) {
    const entries = orNothing(() => readdirSync(toNative(folder), { withFileTypes: true })) ?? [];
    return entries
      .map((entry) => `${entry.isDirectory() ? "d" : entry.isSymbolicLink() ? "l" : "f"}${composed(entry.name)}/`)
      .join("");
  },
  read: (path) =>
    orNothing(() => {
      // Reading a pipe or a device could take for ever, and the files of /proc and /sys claim to be empty.
      const stats = statSync(toNative(path), { throwIfNoEntry: false });
      if (!stats?.isFile() || stats.size > MAX_READ_BYTES) return undefined;
      return stats.size === 0 ? "" : readFileSync(toNative(path), "utf8");
    }),
  composed,
  variable: (name) => (Object.hasOwn(process.env, name) ? process.env[name] : undefined),
  ask,
};

export function placeOf(cwd: string): Place {
  const real = orNothing(() => realpathSync.native(cwd)) ?? cwd;
  return { cwd: toEngine(cwd), home: toEngine(homedir()), ignoresCase: ignoresCase(real), windows: WINDOWS };
}

/** Tells by looking for a name under another spelling, since volumes differ on every system. */
function ignoresCase(folder: string): boolean {
  const name = orNothing(() => readdirSync(folder))?.find((name) => name !== name.toUpperCase());
  if (name === undefined) return WINDOWS || process.platform === "darwin";
  return statsOf(join(folder, name.toUpperCase()))?.ino === statsOf(join(folder, name))?.ino;
}
