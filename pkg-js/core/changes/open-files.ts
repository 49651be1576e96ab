// Which files running programs have open. Windows needs no answer, since it refuses to replace such a file.
import { spawnSync } from "node:child_process";
import { lstatSync, readlinkSync } from "node:fs";
import { orNothing, toEngine } from "../disk.ts";
import { namesIn } from "../store/files.ts";

const LSOF_TIMEOUT_MS = 3000;
/** With more paths than this, lsof lists everything, since a command line has its limit. */
const MOST_ARGUMENTS = 200;

export function openAmong(paths: string[], access: "any" | "writing"): Set<string> {
  const wanted = new Set(paths);
  if (wanted.size === 0 || process.platform === "win32") return new Set();
  const open = process.platform === "linux" ? fromProc(wanted) : fromLsof(paths);
  return wanted.intersection(
    new Set(open.filter(({ isWriting }) => isWriting || access === "any").map(({ path }) => path)),
  );
}

function fromProc(wanted: Set<string>) {
  const links = namesIn("/proc", /^\d+$/).flatMap((pid) =>
    namesIn(`/proc/${pid}/fd`).map((fd) => `/proc/${pid}/fd/${fd}`),
  );
  return links.flatMap((link) => {
    // A process may end, or close the file, at any moment.
    const path = orNothing(() => readlinkSync(link)) ?? "";
    return wanted.has(path) ? { path, isWriting: ((orNothing(() => lstatSync(link).mode) ?? 0) & 0o200) !== 0 } : [];
  });
}

function fromLsof(paths: string[]) {
  const args = ["-w", "-n", "-P", "-F", "an", "--", ...(paths.length > MOST_ARGUMENTS ? [] : paths)];
  const { stdout } = spawnSync("lsof", args, { encoding: "utf8", timeout: LSOF_TIMEOUT_MS, maxBuffer: Infinity });
  const found = `${stdout}`.matchAll(/^a(.)\nn(.+)$/gm);
  return [...found].map(([, access, name = ""]) => ({
    path: toEngine(name),
    isWriting: access === "w" || access === "u",
  }));
}
