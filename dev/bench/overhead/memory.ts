// 10,000 tool calls in one session, no two alike. One in twenty fails with a log that is digested.
import { setTimeout } from "node:timers/promises";
import { put } from "../../testkit/tasks.ts";
import { rounded } from "../measure.ts";
import { openSized } from "./setting.ts";

const [CALLS, AT_ONCE, STEP] = [10_000, 250, 2500];

let memory: WebAssembly.Memory | undefined;
WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
  construct(target, args) {
    const instance = Reflect.construct(target, args);
    if (instance.exports.engine_new) memory = instance.exports.memory;
    return instance;
  },
});

function callOf(n: number) {
  if (n % 20 === 0) return { tool: "bash", input: { command: `make 45 PART=${n}` } };
  if (n % 4 === 1) return { tool: "read", input: { path: "notes.txt" } };
  if (n % 20 === 2) return { tool: "write", input: { path: "out.txt", content: `${n}` } };
  return { tool: "bash", input: { command: `./check.sh ${n}` } };
}

const pi = await openSized({ packages: process.argv[2] === "bare" ? [] : undefined });
put(pi.cwd, { "notes.txt": "ok\n", ".env": "KEY=1\n" });
const [heap, module]: [Record<number, number>, Record<number, number>] = [{}, {}];
for (let done = 0; done < CALLS; ) {
  await pi.ask("Go on.", [Array.from({ length: AT_ONCE }, () => callOf(done++))]);
  pi.requests.length = 0;
  // The context is kept short, as compaction keeps a real one. The entries stay.
  pi.session.sessionManager.appendCompaction("Earlier work.", pi.session.sessionManager.getLeafId(), 0);
  if (done % STEP !== 0) continue;
  await setTimeout(300);
  globalThis.gc?.();
  heap[done] = rounded(process.memoryUsage().heapUsed / 1e6);
  module[done] = rounded((memory?.buffer.byteLength ?? 0) / 1e6);
}
await pi.close();
console.log(JSON.stringify({ heap, module }));
