// Reads a log of any size by offset, in pieces: a piece is a line, or a few KB of a longer one.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import type { Steps } from "../sliced.ts";
import { decode, printable } from "./text.ts";

/** A long line is cut near multiples of this offset, so it falls into the same pieces from either direction. */
const GRID = 4096;
/** How far a cut may move back to keep a character or an escape sequence whole. */
const CUT_REACH = 64;
/** No piece is longer. */
export const MAX_PIECE = 2 * GRID + CUT_REACH;
/** What one step of a scan takes in. */
export const BLOCK = 256 * 1024;
const NEWLINE = 0x0a;
const ESCAPE = 0x1b;

export interface Piece {
  start: number;
  end: number;
  startsLine: boolean;
  endsLine: boolean;
  text: string;
}

export class LogFile {
  readonly size: number;
  readonly #file: number;
  readonly #window = Buffer.alloc(BLOCK + 4 * MAX_PIECE);
  #windowStart = 0;
  #windowEnd = 0;
  /** The number of line ends before each block, as far as anyone has asked. */
  readonly #newlinesBefore = [0];

  constructor(path: string) {
    this.#file = openSync(path, "r");
    this.size = fstatSync(this.#file).size;
  }

  close(): void {
    closeSync(this.#file);
  }

  /** Up to a block and two pieces long, valid until the next call. */
  read(from: number, to: number): Buffer {
    const [start, end] = [Math.max(from, 0), Math.min(to, this.size)];
    if (start < this.#windowStart || end > this.#windowEnd) {
      // A multiple of four, so that a block can be counted in whole words.
      this.#windowStart = Math.max(0, start - (start % 4) - MAX_PIECE);
      this.#windowEnd = this.#windowStart + readSync(this.#file, this.#window, { position: this.#windowStart });
      if (this.#windowEnd < end) throw new Error("the log was changed while it was being read.");
    }
    return this.#window.subarray(start - this.#windowStart, end - this.#windowStart);
  }

  /** The piece that holds the byte at `offset`. */
  pieceAt(offset: number): Piece {
    const base = Math.max(0, offset - MAX_PIECE - GRID);
    const bytes = this.read(base, offset + MAX_PIECE);
    const lineStart = offset > base ? base + bytes.lastIndexOf(NEWLINE, offset - base - 1) + 1 : 0;
    const lineEnd = base + (bytes.indexOf(NEWLINE, offset - base) + 1 || bytes.length);
    let [start, end] = [lineStart, lineEnd];
    // A line is cut where it has filled a whole step of the grid, and goes on for more than its line end.
    for (let grid = (Math.ceil(lineStart / GRID) + 1) * GRID; grid < lineEnd - 2 && end === lineEnd; grid += GRID) {
      const cut = base + cutBefore(bytes, grid - base);
      if (cut <= offset) start = cut;
      else end = cut;
    }
    const text = printable(decode(bytes.subarray(start - base, end - base)));
    return { start, end, startsLine: start === lineStart, endsLine: end === lineEnd, text };
  }

  lastPiece(): Piece {
    return this.pieceAt(Math.max(0, this.size - 1));
  }

  after({ end }: Piece): Piece | undefined {
    return end < this.size ? this.pieceAt(end) : undefined;
  }

  before({ start }: Piece): Piece | undefined {
    return start > 0 ? this.pieceAt(start - 1) : undefined;
  }

  /** The number, from 1, of the line that holds the byte at `offset`. */
  *lineAt(offset: number): Steps<number> {
    const block = Math.floor(offset / BLOCK);
    while (this.#newlinesBefore.length <= block) yield this.#countNextBlock();
    return 1 + (this.#newlinesBefore[block] ?? 0) + countNewlines(this.read(block * BLOCK, offset));
  }

  *offsetOf(line: number): Steps<number> {
    const counts = this.#newlinesBefore;
    while (counts.length * BLOCK < this.size && (counts.at(-1) ?? 0) < line - 1) yield this.#countNextBlock();
    const block = counts.findLastIndex((count, index) => index === 0 || count < line - 1);
    const bytes = this.read(block * BLOCK, (block + 1) * BLOCK);
    let at = 0;
    for (let passed = counts[block] ?? 0; passed < line - 1; passed++) at = bytes.indexOf(NEWLINE, at) + 1;
    return block * BLOCK + at;
  }

  #countNextBlock(): number {
    const start = (this.#newlinesBefore.length - 1) * BLOCK;
    this.#newlinesBefore.push((this.#newlinesBefore.at(-1) ?? 0) + countNewlines(this.read(start, start + BLOCK)));
    return start / this.size;
  }
}

function cutBefore(bytes: Buffer, at: number): number {
  const sequence = bytes.subarray(at - CUT_REACH, at).lastIndexOf(ESCAPE);
  if (sequence >= 0) return at - CUT_REACH + sequence;
  let cut = at;
  while (cut > at - 3 && ((bytes[cut] ?? 0) & 0xc0) === 0x80) cut--;
  return cut;
}

/** Four bytes at a time: a call to `indexOf` for each line takes seconds on a log of short lines. */
function countNewlines(bytes: Buffer): number {
  const words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
  let count = bytes.subarray(words.length * 4).filter((byte) => byte === NEWLINE).length;
  for (let index = 0; index < words.length; index++) {
    const word = (words[index] as number) ^ 0x0a0a0a0a;
    const zeroBytes = ~(((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word) & 0x80808080;
    count += Math.imul(zeroBytes >>> 7, 0x01010101) >>> 24;
  }
  return count;
}
