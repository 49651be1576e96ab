// Runs every benchmark, or those named: `npm run bench -- digest`.
import { run } from "../scripts/run.ts";
import { ensureSearchTools } from "../scripts/toolchain.ts";

ensureSearchTools();
const ALL = ["digest", "guard", "workflow", "routing", "terminal", "manual", "overhead", "tasks"];
const named = process.argv.slice(2);
for (const name of named.length > 0 ? named : ALL) run("node", [`dev/bench/${name}.ts`]);
