// The guard's cost: a warm verdict, and both layers around a command in a real Pi. `node bench/guard.ts [files]`
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { cpus, loadavg } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { disk, placeOf } from "../../pkg-js/core/disk.ts";
import { createEngine, type ToolCall } from "../../pkg-js/engine.ts";
import { openPi, scratchFolder } from "../testkit/pi.ts";

const FILES = Number(process.argv[2] ?? 100_000);
const COMMANDS = [
  "git status --short && git diff --stat | tail -5",
  "grep -rn 'TODO' src --include='*.ts' | head -20",
  "cargo test --workspace 2>&1 | tail -40",
  "npm test",
  "cd packages/p1 && sed -i 's/a/b/' package.json",
  "mkdir -p out && cat > out/notes.md <<'EOF'\nNever run rm .env\nEOF",
  "rm -rf .env",
];

function quantile(values: number[], share: number): number {
  return Number(values.toSorted((a, b) => a - b)[Math.floor(values.length * share)]?.toFixed(3));
}

/** Ten files a folder, and 20 packages that each have a .env. */
function project(files: number, shareInNodeModules: number): string {
  const cwd = scratchFolder();
  const write = (name: string, text = "") => {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  };
  for (let index = 0; index < files; index++) {
    const top = index < files * shareInNodeModules ? "node_modules" : "src";
    write(`${top}/a${Math.floor(index / 500)}/b${Math.floor(index / 10)}/${index}.js`);
  }
  for (let index = 0; index < 20; index++)
    for (const name of [".env", "package.json"]) write(`packages/p${index}/${name}`, "{}");
  write(".env", "KEY=value\n");
  write(".gitignore", "node_modules\n");
  write("package.json", '{ "scripts": { "test": "vitest run" } }');
  write("package-lock.json", " ".repeat(1 << 20));
  execFileSync("git", ["init", "-q"], { cwd });
  return cwd;
}

function verdicts(cwd: string): void {
  const [engine, place] = [createEngine(undefined), placeOf(cwd)];
  const check = (call: ToolCall) =>
    engine.policy({ guard: engine.analyse(call, place, disk) }, { place, allowed: [] }, disk).refusal;
  const rows = COMMANDS.map((command) => {
    const call = { tool: "bash", input: JSON.stringify({ command }), readOnly: false };
    const times = Array.from({ length: 3000 }, () => {
      const start = performance.now();
      check(call);
      return performance.now() - start;
    }).slice(1000);
    return {
      command: command.slice(0, 48),
      verdict: check(call)?.rule ?? "runs",
      medianMs: quantile(times, 0.5),
      p95Ms: quantile(times, 0.95),
    };
  });
  console.table(rows);
}

/** The time in ToolFlow's handlers for each of many calls of an opaque command. */
async function hooks(cwd: string, enabled: boolean) {
  const pi = await openPi({ cwd, settings: { toolflow: { guard: { enabled } } } });
  let spent = 0;
  for (const handlers of pi.extensions.flatMap(({ handlers }) => [...handlers.values()])) {
    handlers.forEach((handler, index) => {
      handlers[index] = async (...args) => {
        const start = performance.now();
        const result = await handler(...args);
        spent += performance.now() - start;
        return result;
      };
    });
  }
  const times: number[] = [];
  for (let round = 0; round <= 100; round++) {
    spent = 0;
    await pi.bash("make --silent --file /dev/null || true");
    times.push(spent);
    await sleep(20);
  }
  await pi.close();
  return { firstCallMs: quantile(times.splice(0, 1), 0), medianMs: quantile(times, 0.5), p95Ms: quantile(times, 0.95) };
}

console.log(`${cpus().length} x ${cpus()[0]?.model}, Node ${process.version}, load ${loadavg()[0]?.toFixed(1)}`);
const small = project(100, 0.8);
verdicts(small);
const usual = project(FILES, 0.8);
console.table({
  "100 files": await hooks(small, true),
  [`${FILES} files, 80% in node_modules`]: await hooks(usual, true),
  "the same, guard off": await hooks(usual, false),
  [`${FILES} files, none in node_modules`]: await hooks(project(FILES, 0), true),
});
