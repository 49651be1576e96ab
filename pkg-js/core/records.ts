// The tool analytics of all the user's Pis: one file of JSON lines a day, in `<agent dir>/toolflow/analytics/`.
import {
  appendFileSync,
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  rmSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { getAgentDir } from "@earendil-works/pi-coding-agent";
import type { ToolRecord } from "../engine.ts";
import { DAY_MS } from "./disk.ts";

/** Writing waits for a pause, so that no hook waits for the disk. */
const WRITE_DELAY_MS = 200;
const CHUNK_BYTES = 1 << 20;
/** Nothing else in the folder is ever read or deleted. */
const FILE_NAME = /^\d{4}-\d\d-\d\d\.jsonl$/;

const fileOf = (time: number) => `${new Date(Math.max(time, 0)).toISOString().slice(0, 10)}.jsonl`;

/** One append is not interleaved with another Pi's. The first line end parts it from a record torn by a crash. */
export function appendLines(file: string, lines: string[]): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  appendFileSync(file, `\n${lines.join("\n")}\n`, { mode: 0o600 });
}

export class Records {
  readonly #folder = join(getAgentDir(), "toolflow", "analytics");
  readonly #onError: (error: unknown) => void;
  #waiting: ToolRecord[] = [];
  #timer: NodeJS.Timeout | undefined;
  #retentionDays = Number.POSITIVE_INFINITY;
  #prunedFor: string | undefined;

  constructor(onError: (error: unknown) => void) {
    this.#onError = onError;
  }

  add(record: ToolRecord, retentionDays: number): void {
    this.#waiting.push(record);
    this.#retentionDays = retentionDays;
    this.#timer ??= setTimeout(() => this.flush(), WRITE_DELAY_MS).unref();
  }

  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const lines = this.#waiting.splice(0).map((record) => JSON.stringify(record));
    if (lines.length === 0) return;
    try {
      appendLines(join(this.#folder, fileOf(Date.now())), lines);
      this.prune(this.#retentionDays);
    } catch (error) {
      this.#onError(error);
    }
  }

  prune(retentionDays: number): void {
    const oldest = fileOf(Date.now() - retentionDays * DAY_MS);
    if (oldest === this.#prunedFor) return;
    this.#prunedFor = oldest;
    for (const name of this.#files().filter((name) => name < oldest)) rmSync(join(this.#folder, name), { force: true });
  }

  /** Yields the whole lines that each file has gained since `offsets`, and moves those on. */
  *read(offsets: Map<string, number>): Generator<string> {
    this.flush();
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    for (const name of this.#files()) {
      // Another Pi may have pruned it.
      if (!existsSync(join(this.#folder, name))) continue;
      const file = openSync(join(this.#folder, name), "r");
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

  #files(): string[] {
    return existsSync(this.#folder)
      ? readdirSync(this.#folder)
          .filter((name) => FILE_NAME.test(name))
          .sort()
      : [];
  }
}
