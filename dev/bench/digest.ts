// Times the digest hook in a real Pi, beside oh-my-pi's native minimizer on the same logs.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { gunzipSync } from "node:zlib";
import { cachedPackage } from "../scripts/cached-package.ts";
import { openPi, PACKAGE, scratchFolder } from "../testkit/pi.ts";
import { clockHooks, median, millisecondsOf, rounded } from "./measure.ts";

/** Recorded logs, each stretched to a size by repeating the lines before its failure. */
const LOGS = [
  { command: "cargo test", id: "cargo-test-one-assert", filler: /^test .* ok$/ },
  { command: "pytest -v", id: "pytest-two-failures", filler: / PASSED / },
  { command: "make -k", id: "make-k-error-early", filler: /^(?!.*(?:error|Error|remade))/ },
];
/** The minimizer gives up past 4 MiB. */
const SIZES = [2e4, 2e5, 3.6e6];
/** The guard, masking and shedding have benchmarks of their own. */
const OFF = { enabled: false };
const DIGESTS_ONLY = { settings: { toolflow: { guard: OFF, secrets: OFF, shed: OFF } } };

const peerPackage = `@oh-my-pi/pi-natives-${process.platform}-${process.arch}`;
const peerFile = `pi_natives.${process.platform}-${process.arch}${process.arch === "x64" ? "-modern" : ""}.node`;
const peer = createRequire(import.meta.url)(
  join(cachedPackage(`${peerPackage}@18.2.3`), "node_modules", peerPackage, peerFile),
);

// Both choose what to do by the command's name, so programs of those names replay the log.
const bin = scratchFolder("bin");
const logFile = join(bin, "log");
for (const { command } of LOGS) {
  writeFileSync(join(bin, command.split(" ")[0] ?? ""), `#!/bin/sh\ncat '${logFile}'\nexit 1\n`, { mode: 0o755 });
}
const PATH = bin + delimiter + process.env.PATH;
process.env.PATH = PATH;

function writeLog({ id, filler }: { id: string; filler: RegExp }, size: number): void {
  const lines = gunzipSync(readFileSync(join(PACKAGE, `tests/corpus/logs/${id}.log.gz`)))
    .toString()
    .split("\n");
  const fillers = lines.filter((line) => filler.test(line));
  const first = lines.findIndex((line) => filler.test(line));
  const rest = lines
    .slice(first)
    .filter((line) => !filler.test(line))
    .join("\n");
  writeFileSync(
    logFile,
    lines
      .slice(0, first)
      .map((line) => `${line}\n`)
      .join(""),
  );
  for (let left = size - rest.length, at = 0; left > 0; ) {
    let block = "";
    while (block.length < Math.min(left, 1e6)) block += `${fillers[at++ % fillers.length]}\n`;
    writeFileSync(logFile, block, { flag: "a" });
    left -= block.length;
  }
  writeFileSync(logFile, rest, { flag: "a" });
}

/** A new session each time, so that the growing transcript does not slow the rounds down. */
async function hookTimes(command: string, rounds: number, between?: () => Promise<void>): Promise<number[]> {
  const pi = await openPi(DIGESTS_ONLY);
  const clock = clockHooks(pi.extensions, (event) => event === "tool_result");
  const times = [];
  for (let round = 0; round < rounds; round++) {
    clock.ms = 0;
    if (!(await pi.bash(command)).text.includes("[Digest.")) throw new Error(`no digest of ${command}`);
    times.push(clock.ms);
    await between?.();
  }
  await pi.close();
  return times;
}

function peerRun(command: string, enabled: boolean): Promise<number> {
  return millisecondsOf(async () => {
    const { minimized } = await peer.executeShell(
      { command, cwd: bin, env: { PATH }, minimizer: { enabled } },
      () => {},
    );
    if (enabled && !minimized) unminimized.add(command);
  });
}

const unminimized = new Set<string>();
const [cargo] = LOGS as [(typeof LOGS)[number]];
writeLog(cargo, 2e4);
const loading = await millisecondsOf(() => createRequire(import.meta.url)(join(PACKAGE, "pkg-js/wasm/toolflow.cjs")));
const [cold = 0] = await hookTimes(cargo.command, 60);
console.log(
  `The first digest of a process: ${rounded(loading + cold)} ms, of which ${rounded(loading)} load the module`,
);

const rows = [];
for (const log of LOGS) {
  for (const size of SIZES) {
    writeLog(log, size);
    const [on, off]: [number[], number[]] = [[], []];
    unminimized.clear();
    const hook = median(
      await hookTimes(log.command, size > 1e6 ? 11 : 41, async () => {
        on.push(await peerRun(log.command, true));
        off.push(await peerRun(log.command, false));
      }),
    );
    const minimizer = unminimized.size > 0 ? Number.NaN : median(on) - median(off);
    const times = { hookMs: hook, peerRunMs: median(on), peerMinimizerMs: minimizer, timesFaster: minimizer / hook };
    rows.push({
      log: log.command,
      kB: size / 1000,
      ...Object.fromEntries(Object.entries(times).map(([name, ms]) => [name, rounded(ms)])),
    });
  }
}
console.log(
  "\nhookMs includes writing the archive. peerMinimizerMs is the peer's run less the same run with its minimizer off.",
);
console.table(rows);

const large = [];
for (const log of LOGS) {
  const size = 1e8;
  writeLog(log, size);
  const delays = monitorEventLoopDelay({ resolution: 1 });
  const pi = await openPi(DIGESTS_ONLY);
  const handlers = pi.extensions[0]?.handlers.get("tool_result") ?? [];
  let [start, ms, memory] = [0, 0, 0];
  handlers.unshift(async () => {
    [start, memory] = [performance.now(), process.memoryUsage.rss()];
    delays.enable();
  });
  handlers.push(async () => {
    [ms, memory] = [performance.now() - start, process.memoryUsage.rss() - memory];
    delays.disable();
  });
  await pi.bash(log.command);
  await pi.close();
  const extraMB = Math.max(0, Math.round(memory / 1e6));
  large.push({
    log: log.command,
    MB: size / 1e6,
    hookMs: rounded(ms),
    longestPauseMs: rounded(delays.max / 1e6),
    extraMB,
  });
}
console.table(large);
