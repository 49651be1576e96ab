// Prints the first and the later times of each hook and command. The arguments are the scale and the commands.

import { scratchFolder } from "../../testkit/pi.ts";
import { put } from "../../testkit/tasks.ts";
import { clockHooks, median, millisecondsOf, rounded } from "../measure.ts";
import { openSized, PROMPTS } from "./setting.ts";

const [scale, commands] = [Number(process.argv[2]), process.argv.slice(3)];
const ROUNDS = 8;
const cwd = scratchFolder();
const sources = Array.from({ length: 300 * scale }, (_, n) => [`src/${n >> 3}/${n}.ts`, "export {};\n"]);
put(cwd, { ".env": "KEY=1\n", ...Object.fromEntries(sources) });

const times: Record<string, number[]> = {};
const note = (name: string, ms: number) => {
  times[name] = [...(times[name] ?? []), ms];
};
const events = new Map<string, { ms: number }>();
const pi = await openSized({
  ...{ cwd, tools: 182 * scale, entries: 500 * scale },
  onLoad(extensions) {
    for (const event of new Set(extensions.flatMap(({ handlers }) => [...handlers.keys()]))) {
      events.set(
        event,
        clockHooks(extensions, (name) => name === event),
      );
    }
  },
});

/** Notes what each event's hooks have taken together since the last time. */
function noteHooks(label = ""): void {
  for (const [event, clock] of events) {
    if (clock.ms > 0) note(/^tool_(call|result)$/.test(event) ? `${event}, ${label}` : event, clock.ms);
    clock.ms = 0;
  }
}

noteHooks();
const CALLS = {
  read: { tool: "read", input: { path: "src/0/0.ts" } },
  write: { tool: "write", input: { path: "src/0/1.ts", content: "export {};\n".repeat(100 * scale) } },
  "failing build": { tool: "bash", input: { command: `make ${700 * scale}` } },
};
for (const prompt of PROMPTS.slice(0, ROUNDS)) {
  for (const [label, call] of Object.entries(CALLS)) {
    await pi.ask(prompt, [call]);
    noteHooks(label);
  }
}
for (const command of commands) {
  const requests = pi.requests.length;
  for (let round = 0; round < ROUNDS; round++) {
    note(command.split(" ", 2).join(" "), await millisecondsOf(() => pi.session.prompt(command)));
  }
  // A command that has been renamed would otherwise look fast.
  const said = pi.notices.splice(0).at(-1) ?? "";
  if (said.startsWith(`${command}:`) || pi.requests.length > requests) throw new Error(`${command}: ${said}`);
}
const entries = pi.session.sessionManager.getBranch().filter(({ type }) => type === "message");
for (const { id } of entries.slice(-ROUNDS - 1, -1).reverse()) {
  await pi.session.navigateTree(id);
  noteHooks();
}
await pi.close();
noteHooks();

const coldAndWarm = ([cold = 0, ...warm]: number[]) => (warm.length > 0 ? [cold, median(warm)] : [cold]).map(rounded);
console.log(JSON.stringify(Object.fromEntries(Object.entries(times).map(([name, all]) => [name, coldAndWarm(all)]))));
