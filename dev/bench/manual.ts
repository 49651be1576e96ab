// How long `/tool` and `/toolflow doctor` take on a branch of 5,000 entries, with many tools and a large store.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fauxAssistantMessage } from "@earendil-works/pi-ai";
import { createReadTool, SessionManager } from "@earendil-works/pi-coding-agent";
import { install } from "../testkit/catalog.ts";
import { agentDir, openPi } from "../testkit/pi.ts";
import { project } from "../testkit/tasks.ts";
import { median, millisecondsOf, rounded } from "./measure.ts";

const ENTRIES = 5000;
const STORED_FILES = 20_000;
const ROUNDS = 21;

const cwd = project();
const sessionManager = SessionManager.inMemory(cwd);
for (let turn = 0; turn < ENTRIES / 2; turn++) {
  sessionManager.appendMessage({ role: "user", content: `Question ${turn}`, timestamp: turn });
  sessionManager.appendMessage(fauxAssistantMessage(`Answer ${turn}`));
}
const store = join(agentDir, "toolflow", "checkpoints");
mkdirSync(store, { recursive: true, mode: 0o700 });
for (let file = 0; file < STORED_FILES; file++) writeFileSync(join(store, `${file}`), "x");

const pi = await openPi({ cwd, sessionManager, extensions: [(pi) => install(pi)] });
await pi.ask("Hello");
const read = createReadTool(cwd);
const command = (line: string): [string, () => unknown] => [line, () => pi.session.prompt(line)];
const rows: Record<string, object> = {};
for (const [name, work] of [
  ["baseline: Pi's read, called directly", () => read.execute("id", { path: "notes.md" })],
  ...["/tool read notes.md", "/tool", "/toolflow doctor", "/toolflow display"].map(command),
] as [string, () => unknown][]) {
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await millisecondsOf(work));
  rows[name] = { "first, ms": rounded(times[0] ?? 0), "median, ms": rounded(median(times)) };
}
const failure = pi.notices.find((notice) => /^\/tool\w*( \w+)?: |✗/.test(notice));
if (failure) throw new Error(failure);
console.log(`${ENTRIES} entries, ${pi.session.getAllTools().length} tools, ${STORED_FILES} stored files`);
console.table(rows);
await pi.close();
