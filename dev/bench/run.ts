// Runs every benchmark, or those named: `npm run bench -- digest`. Only `replay` takes arguments.
import { run } from "../scripts/run.ts";
import { ensureSearchTools } from "../scripts/toolchain.ts";

const ALL = [
  "digest",
  "shed",
  "guard",
  "undo",
  "secrets",
  "workflow",
  "routing",
  "terminal",
  "manual",
  "store",
  "overhead",
];
const named = process.argv.slice(2);
if (named[0] === "replay")
  run("node", ["--disable-warning=ExperimentalWarning", "dev/bench/replay.ts", ...named.slice(1)]);
else {
  ensureSearchTools();
  for (const name of named.length > 0 ? named : ALL) run("node", [`dev/bench/${name}.ts`]);
}
