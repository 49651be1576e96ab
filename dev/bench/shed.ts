// What following and shedding the context costs in time: each step's hooks, and one shed of all that a session holds.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fauxAssistantMessage, fauxThinking, fauxToolCall } from "@earendil-works/pi-ai";
import { SessionManager } from "@earendil-works/pi-coding-agent";
import { openPi, PACKAGE, scratchFolder } from "../testkit/pi.ts";
import { put, read } from "../testkit/tasks.ts";
import { clockHooks, median, millisecondsOf, rounded } from "./measure.ts";

const STEPS = 10;
const ROUNDS = 5;
/** Pi's own code stands in for a project's. */
const FOLDER = join(PACKAGE, "node_modules/@earendil-works/pi-coding-agent/dist/core");
const CODE = readdirSync(FOLDER)
  .flatMap((name) => (name.endsWith(".js") ? readFileSync(join(FOLDER, name), "utf8") : []))
  .join("\n");
const passage = (number: number, length: number) =>
  CODE.slice((number * length) % (CODE.length - length)).slice(0, length);

function sessionOf(cwd: string, entries: number, tokens: number): SessionManager {
  const session = SessionManager.inMemory(cwd);
  session.appendMessage({ role: "user", content: "Study this project.", timestamp: Date.now() });
  for (let step = 0; step < entries / 2; step++) {
    const call =
      step % 2
        ? fauxToolCall("read", { path: `src/${step}.js` })
        : fauxToolCall("bash", { command: `git show HEAD~${step}` });
    const content = [{ type: "text" as const, text: passage(step, (8 * tokens) / entries) }];
    session.appendMessage(fauxAssistantMessage([fauxThinking("Next."), call], { stopReason: "toolUse" }));
    session.appendMessage({
      role: "toolResult",
      toolCallId: call.id,
      toolName: call.name,
      content,
      isError: false,
      timestamp: Date.now(),
    });
  }
  return session;
}

async function measure(entries: number, tokens: number) {
  const cwd = scratchFolder();
  put(cwd, Object.fromEntries(Array.from({ length: STEPS }, (_, at) => [`${at}.js`, passage(at, 4001)])));
  const sessionManager = sessionOf(cwd, entries, tokens);
  const pi = await openPi({ cwd, sessionManager, model: { contextWindow: 100_000_000 } });
  // The engine follows a session step by step. This one is new to it, as after a resume.
  const resume = await millisecondsOf(() => pi.session.prompt("/show-context"));
  const shed = await millisecondsOf(() => pi.session.prompt("/toolflow shed"));
  if (!pi.notices.at(-1)?.startsWith("Shed")) throw new Error(`nothing was shed: ${pi.notices}`);
  await pi.ask("Go on.", [read("0.js")]);
  const clock = clockHooks(pi.extensions);
  await pi.ask(
    "Go on.",
    Array.from({ length: STEPS - 1 }, (_, at) => read(`${at + 1}.js`)),
  );
  const step = clock.ms / STEPS;
  await pi.close();
  return { resume, shed, step };
}

const rows = [];
for (const [entries, tokens] of [
  [500, 400_000],
  [5000, 4_000_000],
  [50_000, 4_000_000],
] as const) {
  const runs: Awaited<ReturnType<typeof measure>>[] = [];
  for (let round = 0; round < (entries > 500 ? 1 : ROUNDS); round++) runs.push(await measure(entries, tokens));
  const of = (key: keyof (typeof runs)[number]) => rounded(median(runs.map((run) => run[key])));
  rows.push({
    entries,
    tokens,
    "/show-context, ms": of("resume"),
    "shed, ms": of("shed"),
    "hooks a step, ms": of("step"),
  });
}
console.table(rows);
