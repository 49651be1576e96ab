// Which changes the words after `/toolflow rollback` or `/toolflow diff` mean.
import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { orNothing, statsOf, toEngine } from "../../core/disk.ts";
import type { Host } from "../../core/host.ts";
import type { SelectedChanges } from "../../engine.ts";

const CHECKPOINT_ID = /^[0-9a-f]{20}$/;
const WORD = /(?:"[^"]*"|'[^']*'|\\ |\S)+/g;

export interface Choice {
  selection: SelectedChanges;
  /** It completes "as they were". */
  moment: string;
  /** The stay in a phase whose start was chosen. */
  visit?: number;
}

export function readWords(typed: string, cwd: string): { name: string; paths: string[]; hasYes: boolean } {
  const all = typed.match(WORD) ?? [];
  const isYes = (word: string) => /^(--yes|-y)$/i.test(word);
  const words = all.filter((word) => !isYes(word));
  const dashes = words.includes("--") ? words.indexOf("--") : words.length;
  const option = words.slice(0, dashes).find((word) => word.startsWith("-"));
  if (option) throw new Error(`there is no option ${option}. There are --yes, and -- before paths.`);
  if (dashes === words.length - 1) throw new Error("name a file or folder after --.");
  const paths = words.slice(dashes + 1).flatMap((word) => pathsOf(word, cwd));
  return { name: words.slice(0, dashes).join(" ").toLowerCase(), paths, hasYes: all.some(isYes) };
}

/** A link stands for itself and for what it leads to. Pi's editor completes file names after an `@`. */
function pathsOf(word: string, cwd: string): string[] {
  const bare = word.replace(/^(@?)(["'])(.*)\2$/s, "$1$3").replaceAll("\\ ", " ");
  const absolute = (name: string) => resolve(cwd, name.replace(/^~(?=\/|$)/, homedir()));
  const path = absolute(statsOf(absolute(bare)) ? bare : bare.replace(/^@/, ""));
  const real = (path: string): string =>
    orNothing(() => realpathSync.native(path)) ?? join(real(dirname(path)), basename(path));
  return [join(real(dirname(path)), basename(path)), real(path)].map(toEngine);
}

/** Undefined if no prompt has changes that still stand. */
export async function choose(
  { changes }: Host,
  name: string,
  paths: string[],
  ctx: ExtensionContext,
): Promise<Choice | undefined> {
  async function since(id: string, moment: string): Promise<Choice> {
    const selection = await changes.select(ctx, { since: id }, paths);
    if (!selection)
      throw new Error(`the checkpoint of the files as they were ${moment} has been pruned, or is damaged.`);
    return { selection, moment };
  }
  if (CHECKPOINT_ID.test(name)) return since(name, "at that checkpoint");
  const last = name ? undefined : await changes.select(ctx, "lastPrompt", paths);
  const record = last?.records.at(-1);
  const start = changes.phases?.start(name, record, ctx);
  if (name && !start)
    throw new Error(
      "there is no task in this session, so there is no phase to name. To name files, put -- before them.",
    );
  const phase = start && { ...(await since(start.checkpoint, start.moment)), visit: start.visit };
  const { records = [], changes: all = [] } = phase?.selection ?? {};
  // A checkpoint of an earlier format has no records.
  const isMeant = name || (records.length > 0 ? records.includes(record ?? "") : all.length > 0);
  return isMeant
    ? phase
    : last && { selection: last, moment: last.prompt ? `before "${last.prompt}"` : "before the last prompt" };
}
