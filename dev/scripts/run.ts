import { type SpawnSyncOptions, spawnSync } from "node:child_process";

/** Runs a program in view of the developer, and ends this script if it fails. */
export function run(program: string, args: string[], options: SpawnSyncOptions = {}): void {
  console.error(`\n$ ${program} ${args.join(" ")}`);
  const { status, error } = spawnSync(program, args, { stdio: "inherit", ...options });
  if (error) console.error(error.message);
  if (status !== 0) process.exit(status ?? 1);
}

/** What a program prints, or undefined when it is missing or fails. */
export function outputOf(program: string, args: string[]): string | undefined {
  const { status, stdout } = spawnSync(program, args, { encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}
