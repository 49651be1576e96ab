// The tool analytics of all the user's Pis: one file of JSON lines a day.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import type { Engine, Statistics, ToolRecord } from "../../engine.ts";
import { DAY_MS, orNothing } from "../disk.ts";
import { appendLines, namesIn, secondsSince, storePath } from "./files.ts";
import type { Collection } from "./retention.ts";
import type { Store } from "./store.ts";

/** Writing waits for a pause, so that no hook waits for the disk. */
const WRITE_DELAY_MS = 200;
const CHUNK_BYTES = 1 << 20;
const FILE_NAME = /^\d{4}-\d\d-\d\d\.jsonl$/;

const dayFiles = () => namesIn(storePath("analytics"), FILE_NAME);

function days(maxAgeDays: number): Collection {
  const kept = (name: string) => {
    const endOfDay = Date.parse(name.replace(".jsonl", "")) + DAY_MS;
    return { path: storePath("analytics", name), bytes: 0, ageSeconds: secondsSince(endOfDay) };
  };
  return { title: "tool analytics", limits: { maxAgeDays }, list: async () => dayFiles().map(kept) };
}

export class Records {
  readonly #host: { store: Store; engine: Engine };
  readonly #onError: (error: unknown) => void;
  #waiting: ToolRecord[] = [];
  #timer: NodeJS.Timeout | undefined;
  #prunedAt = 0;

  constructor(host: { store: Store; engine: Engine }, onError: (error: unknown) => void) {
    this.#host = host;
    this.#onError = onError;
  }

  add(record: ToolRecord, retentionDays: number): void {
    this.#waiting.push(record);
    this.#timer ??= setTimeout(() => this.flush(), WRITE_DELAY_MS).unref();
    if (Date.now() - this.#prunedAt < DAY_MS) return;
    this.#prunedAt = Date.now();
    this.#host.store.prune(days(retentionDays));
  }

  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const lines = this.#waiting.splice(0).map((record) => JSON.stringify(record));
    if (lines.length === 0) return;
    try {
      appendLines(storePath("analytics", `${new Date().toISOString().slice(0, 10)}.jsonl`), lines);
    } catch (error) {
      this.#onError(error);
    }
  }

  /** Returns a function that gives the statistics. Each call reads only what has been added since the last. */
  async follow(retentionDays: number): Promise<() => Statistics> {
    await this.#host.store.pruneNow(days(retentionDays));
    const since = Date.now() - retentionDays * DAY_MS;
    const offsets = new Map<string, number>();
    let soFar = this.#host.engine.store({ ask: "analytics", lines: "", since });
    return () => {
      this.flush();
      for (const lines of newLines(offsets)) soFar = this.#host.engine.store({ ask: "analytics", soFar, lines, since });
      return soFar;
    };
  }
}

/** Yields the whole lines that each file has gained since `offsets`, and moves those on. */
function* newLines(offsets: Map<string, number>): Generator<string> {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  for (const name of dayFiles()) {
    const file = orNothing(() => openSync(storePath("analytics", name), "r"));
    // Another Pi has pruned it.
    if (file === undefined) continue;
    try {
      for (let offset = offsets.get(name) ?? 0; offset < fstatSync(file).size; ) {
        const length = readSync(file, buffer, 0, CHUNK_BYTES, offset);
        // No record fills the buffer, so a line that does is rubbish to get past.
        const end = buffer.subarray(0, length).lastIndexOf("\n") + 1 || (length === CHUNK_BYTES ? length : 0);
        if (end === 0) break;
        offset += end;
        offsets.set(name, offset);
        yield buffer.toString("utf8", 0, end);
      }
    } finally {
      closeSync(file);
    }
  }
}
