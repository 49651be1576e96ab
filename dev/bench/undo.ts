// Undo: how long a call waits beside `git status`, what the first scan takes of time and disk, and 1,000 prompts.
// `node dev/bench/undo.ts [files]`
import { execSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { agentDir } from "../testkit/pi.ts";
import { bash, git, openTaskPi, project, put, write } from "../testkit/tasks.ts";
import { clockHooks, median, millisecondsOf, rounded } from "./measure.ts";

const FILES = Number(process.argv[2] ?? 50_000);
const PROMPTS = 1000;
const RUNS = 15;
const STORE = join(agentDir, "toolflow", "checkpoints");
const kilobytesIn = (folder: string) => Number.parseInt(`${execSync(`du -sk '${folder}'`)}`, 10);
const isOfCall = (event: string) => event.startsWith("tool_");

async function largeProject(): Promise<void> {
  const nameOf = (index: number) => `pkg${index % 50}/part${index % 2500}/file${index}.ts`;
  const files = Array.from({ length: FILES }, (_, index) => [nameOf(index), `export const value = ${index % 500};\n`]);
  const cwd = project({ ...Object.fromEntries(files), ".gitignore": "dist/\n*.log\n", "package-lock.json": "{}\n" });
  // Git reads again any file that is as new as the index, which would slow its side.
  await setTimeout(2100);
  git(cwd, "status");
  const pi = await openTaskPi({ cwd });
  const [prompt, calls] = [
    clockHooks(pi.extensions, (event) => event.endsWith("agent_start")),
    clockHooks(pi.extensions, isOfCall),
  ];
  await pi.play("Go on", bash("python3 -m this"));
  console.table({
    first: {
      "prompt waits, ms": rounded(prompt.ms),
      "an opaque call at once waits, ms": rounded(calls.ms),
      "disk, % of the files": rounded((100 * kilobytesIn(STORE)) / (kilobytesIn(cwd) - kilobytesIn(join(cwd, ".git")))),
    },
  });

  const kinds = {
    "write tool": (run: number) => write(nameOf(run), `changed ${run}\n`),
    "sed -i": (run: number) => bash(`sed -i s/value/other/ ${nameOf(100 + run)}`),
    "opaque, no change": () => bash("python3 -m this"),
    "opaque, one change": (run: number) => bash(`echo "echo x >> ${nameOf(200 + run)}" | rev | rev | sh`),
  };
  const rows: Record<string, object> = {};
  for (const [name, callOf] of Object.entries(kinds)) {
    const [waits, status]: [number[], number[]] = [[], []];
    // Between the calls of one prompt, so that no scan from a prompt's start is under way.
    const stop = pi.session.subscribe((event) => {
      if (event.type !== "turn_end") return;
      waits.push(calls.ms);
      calls.ms = 0;
    });
    await pi.play("Go on", bash("python3 -m this"), ...Array.from({ length: RUNS }, (_, run) => callOf(run)));
    stop();
    while (status.length < RUNS) status.push(await millisecondsOf(() => git(cwd, "status")));
    const [ours, theirs] = [median(waits.slice(1, -1)), median(status)];
    rows[name] = { "waits, ms": rounded(ours), "git status, ms": rounded(theirs), ratio: rounded(ours / theirs) };
  }
  rows["/undo of 15 files"] = { "waits, ms": rounded(await millisecondsOf(() => pi.play("/undo --yes"))) };
  console.table(rows);
  await pi.close();
}

async function manyPrompts(): Promise<void> {
  const cwd = project();
  put(cwd, { "a.txt": "" });
  const pi = await openTaskPi({ cwd });
  const clock = clockHooks(pi.extensions, isOfCall);
  const [rows, times, start] = [{} as Record<string, object>, [] as number[], kilobytesIn(STORE)];
  for (let prompt = 1; prompt <= PROMPTS; prompt++) {
    clock.ms = 0;
    await pi.play("Go on", bash(`echo ${randomBytes(8).toString("hex")} > a.txt`));
    pi.sent.length = 0;
    times.push(clock.ms);
    if (prompt !== PROMPTS / 10 && prompt !== PROMPTS) continue;
    rows[`prompt ${prompt}`] = {
      "waits, ms": rounded(median(times.slice(-50))),
      "/undo, ms": rounded(await millisecondsOf(() => pi.play("/undo --yes"))),
      "store, KB": kilobytesIn(STORE) - start,
    };
  }
  console.table(rows);
  await pi.close();
}

await largeProject();
await manyPrompts();
