// What following and shedding the context costs in time: each step's hooks, and one shed of all that a session holds.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fauxAssistantMessage, fauxThinking, fauxToolCall } from "@earendil-works/pi-ai";
import { SessionManager } from "@earendil-works/pi-coding-agent";
import { openPi, PACKAGE, scratchFolder } from "../testkit/pi.ts";
import { put, read } from "../testkit/tasks.ts";
import { clockHooks, median, millisecondsOf, rounded } from "./measure.ts";

const STEPS = 10;
const ROUNDS = 3;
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
  // A resumed session is read and shed in one go, which is the most that a shed can have to do.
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
  return { shed, step };
}

const rows = [];
for (const [entries, tokens] of [
  [500, 400_000],
  [5000, 4_000_000],
  [50_000, 4_000_000],
] as const) {
  const runs = [];
  for (let round = 0; round < (entries > 5000 ? 1 : ROUNDS); round++) runs.push(await measure(entries, tokens));
  const [shedMs, stepMs] = [runs.map(({ shed }) => shed), runs.map(({ step }) => step)].map(median).map(rounded);
  rows.push({ entries, tokens, "read and shed, ms": shedMs, "all hooks a step, ms": stepMs });
}
console.table(rows);
