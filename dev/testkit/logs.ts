// Commands whose output is known line by line.
import { writeFileSync } from "node:fs";
import { join } from "node:path";

export const FAILURE = "src/cart.c:12:5: error: 'total' undeclared";
export const ARCHIVE = /\.pi\/toolflow\/runs\/\w+-\d+\.log/;

/** Line N is `ok N - NAME step passes`, unless `others` has a text for N. */
export function buildLog(name: string, lines: number, others: Record<number, string> = { 30: FAILURE }): string {
  return Array.from({ length: lines }, (_, at) => `${others[at + 1] ?? `ok ${at + 1} - ${name} step passes`}\n`).join(
    "",
  );
}

/** Writes a script that prints `output` and fails, and returns the prompt that has the scripted model run it. */
export function failingRun(cwd: string, name: string, output: string | Uint8Array = buildLog(name, 300)): string {
  writeFileSync(join(cwd, `${name}.out`), output);
  writeFileSync(join(cwd, `${name}.sh`), `cat ${name}.out\nexit 1\n`);
  return `run sh ${name}.sh`;
}
