// The store's own work, at the usual size and at ten times that, in ms.
import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fauxText } from "@earendil-works/pi-ai";
import { SessionManager } from "@earendil-works/pi-coding-agent";
import { ARCHIVE_FOLDER, Archive } from "../../pkg-js/core/store/archive.ts";
import { sizeOf } from "../../pkg-js/core/store/files.ts";
import { prune } from "../../pkg-js/core/store/retention.ts";
import { createEngine } from "../../pkg-js/engine.ts";
import { scratchFolder } from "../testkit/pi.ts";
import { median, millisecondsOf, rounded } from "./measure.ts";

const OUTPUT = "src/cart.ts:12: const total = items.reduce((sum, item) => sum + item.price, 0);\n".repeat(50);
const ROUNDS = 5;
const engine = createEngine(undefined);

async function timesOf(outputs: number): Promise<Record<string, number>> {
  const cwd = scratchFolder();
  const session = SessionManager.inMemory(cwd);
  const result = { toolCallId: "", toolName: "bash", content: [fauxText(OUTPUT)], isError: false, timestamp: 0 };
  for (let n = 0; n < outputs; n++) session.appendMessage({ role: "toolResult", ...result });
  const open = () => new Archive(cwd, session, (archive) => archive.hold());
  const [archive, text, folder] = [open(), Array(outputs).fill(OUTPUT).join(""), join(cwd, ARCHIVE_FOLDER)];
  mkdirSync(folder, { recursive: true });
  for (let n = 0; n < outputs; n++) {
    writeFileSync(join(folder, `old-${n}.log`), OUTPUT);
    utimesSync(join(folder, `old-${n}.log`), 1, 1);
  }
  const logs = { title: "logs", limits: { maxAgeDays: 7 }, list: () => archive.list() };
  return {
    "archive them as one shed": await millisecondsOf(() => archive.write(archive.nextPath().path, text)),
    "baseline: one plain write": await millisecondsOf(() => writeFileSync(join(cwd, "plain"), text)),
    "resume a session with them": await millisecondsOf(open),
    "measure as many files": await millisecondsOf(() => sizeOf(folder)),
    "prune as many files": await millisecondsOf(() => prune(logs, { engine })),
  };
}

const table: Record<string, Record<string, number>> = {};
for (const outputs of [400, 4000]) {
  const rounds: Record<string, number>[] = [];
  while (rounds.length < ROUNDS) rounds.push(await timesOf(outputs));
  for (const job of Object.keys(rounds[0] ?? {})) {
    table[job] = { ...table[job], [`${outputs} outputs of 4 kB`]: rounded(median(rounds.map((it) => it[job] ?? 0))) };
  }
}
console.table(table);
