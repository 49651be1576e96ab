// Plays a task in several arms.
import { execFile } from "node:child_process";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import type { Arm } from "./arms.ts";
import type { Figures, TaskName } from "./play.ts";

const AT_ONCE = 2;

/** What commands print depends on the environment, so it is bare but for what Pi's command line sets. */
const env = {
  PATH: dirname(process.execPath) + delimiter + process.env.PATH,
  HOME: process.env.HOME,
  XDG_CACHE_HOME: process.env.XDG_CACHE_HOME,
  AI_AGENT: "pi",
  PI_CODING_AGENT: "true",
  npm_config_update_notifier: "false",
};

/** Each arm runs in a process of its own. */
export async function play(
  task: TaskName,
  arms: Record<string, Arm>,
  transcripts?: string,
): Promise<[name: string, Figures][]> {
  const results = new Map<string, Figures>();
  const waiting = Object.entries(arms).values();
  async function work(): Promise<void> {
    for (const [name, arm] of waiting) {
      const args = [join(import.meta.dirname, "play.ts"), task, JSON.stringify(arm)];
      if (transcripts) args.push(join(transcripts, `${task}-${name.replace(/\W+/g, "-")}.txt`));
      results.set(name, JSON.parse((await promisify(execFile)(process.execPath, args, { env })).stdout));
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return Object.keys(arms).map((name) => [name, results.get(name) as Figures]);
}
