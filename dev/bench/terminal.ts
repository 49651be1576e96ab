// The overlay and the rows, in Pi's real terminal UI. terminal-probe.ts times them from inside.
// `node bench/terminal.ts overlay` runs one part: overlay or rows.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import * as ai from "@earendil-works/pi-ai";
import { SessionManager } from "@earendil-works/pi-coding-agent";
import { type CliOptions, createCli } from "../testkit/cli.ts";
import { PACKAGE, scratchFolder } from "../testkit/pi.ts";
import { put } from "../testkit/tasks.ts";
import { openTerminal } from "../testkit/tmux.ts";
import { median, rounded } from "./measure.ts";

const PROBE = join(import.meta.dirname, "terminal-probe.ts");
const parts = process.argv.slice(2);
const ifAsked = <T>(part: string, cases: T[]) => (parts.length === 0 || parts.includes(part) ? cases : []);
const KEYS = [
  ..."1234",
  "\x1b[C",
  "\x1b[D",
  ...Array(20).fill("\x1b[B"),
  "\x1b[6~",
  ..."/task 12",
  "\x7f",
  "\x7f",
  "\r",
  "\r",
  ..."Fix it",
];

async function probe(job: object, options: CliOptions, args: string[] = [], files: Record<string, string> = {}) {
  const file = join(scratchFolder("probe"), "job.json");
  writeFileSync(file, JSON.stringify(job));
  const cli = createCli({
    ...options,
    packages: [...(options.packages ?? [PACKAGE]), PROBE],
    env: { PROBE_FILE: file },
  });
  put(cli.agentDir, files);
  const terminal = await openTerminal({ cli, args, columns: 120, rows: 40 });
  if (args.length > 0) await terminal.waitFor(/make test-1999|Shell [\d,]+ command/);
  await setTimeout(1000);
  terminal.submit("/probe");
  // Not by watching the screen, which would compete for the processor.
  while (readFileSync(file, "utf8") === JSON.stringify(job)) await setTimeout(500);
  await setTimeout(50);
  terminal.close();
  return JSON.parse(readFileSync(file, "utf8")) as {
    opens: number[];
    keys: number[];
    frames: number[];
    idleTimers: number;
  };
}

for (const count of ifAsked("overlay", [1000, 10_000])) {
  const template = (n: number) => [
    `prompts/task-${n}.md`,
    `---\ndescription: Does job ${n} 仕事 well\n---\n${"Work on $1 with care.\n".repeat(40)}`,
  ];
  const files = Object.fromEntries(Array.from({ length: count }, (_, n) => template(n)));
  const { opens, keys } = await probe({ keys: KEYS }, {}, [], files);
  console.log(
    `${count} templates: first open ${rounded(opens[0] ?? 0)} ms, later ${rounded(median(opens.slice(1)))} ms; key median ${rounded(median(keys))} ms, worst ${rounded(Math.max(...keys))} ms`,
  );
}

function sessionOf(calls: number, perRun: number): string {
  const session = SessionManager.create(scratchFolder(), scratchFolder("sessions"));
  session.appendMessage({ role: "user", content: "Go", timestamp: 0 });
  for (let n = 0; n < calls; n++) {
    const call =
      n % 2 ? ai.fauxToolCall("bash", { command: `make test-${n}` }) : ai.fauxToolCall("read", { path: `src/${n}.ts` });
    session.appendMessage(
      ai.fauxAssistantMessage([...(n % perRun ? [] : [ai.fauxText("Next.")]), call], { stopReason: "toolUse" }),
    );
    const content = [ai.fauxText("const a = 1;\n".repeat(12))];
    session.appendMessage({
      role: "toolResult",
      toolCallId: call.id,
      toolName: call.name,
      content,
      isError: n % 50 === 1,
      timestamp: 0,
    });
  }
  return session.getSessionFile() ?? "";
}

for (const perRun of ifAsked("rows", [1, 10, 2000])) {
  for (const [name, packages] of [
    ["Pi", []],
    ["ToolFlow", [PACKAGE]],
  ] as [string, string[]][]) {
    const { frames, idleTimers } = await probe({}, { packages }, ["--session", sessionOf(2000, perRun)]);
    console.log(
      `2000 calls in runs of ${perRun}, ${name}: frame ${rounded(median(frames))} ms; in 2 idle seconds ${idleTimers} timers`,
    );
  }
}
