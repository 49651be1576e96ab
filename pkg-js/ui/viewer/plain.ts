// A log as numbered plain text, for when there is no terminal UI.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { pipe, print } from "../../pi/output.ts";
import type { LogFile, Piece } from "./log-file.ts";

/** Only a line that is longer than this goes on in a second, unnumbered one. */
const BATCH_BYTES = 1024 * 1024;
const TAIL_LINES = 200;
const TAIL_BYTES = 32 * 1024;

export async function printWhole(ctx: ExtensionContext, log: LogFile, lines: number): Promise<void> {
  let [batch, batchBytes, line] = ["", 0, 0];
  for (let piece: Piece | undefined = log.pieceAt(0); piece && !pipe.isClosed; piece = log.after(piece)) {
    if (piece.startsLine) batch += `${batch && "\n"}${gutter(++line, lines)}`;
    else batch ||= gutter("", lines);
    batch += piece.text;
    batchBytes += piece.end - piece.start;
    if (batchBytes < (piece.endsLine ? BATCH_BYTES / 16 : BATCH_BYTES) && piece.end < log.size) continue;
    await print(ctx, batch);
    [batch, batchBytes] = ["", 0];
  }
}

/** For a client that gets the answer as one message. */
export function printTail(ctx: ExtensionContext, log: LogFile, lines: number, path: string): Promise<void> {
  let [text, line] = ["", lines];
  for (let piece = log.lastPiece(); ; ) {
    text = piece.text + text;
    const before = log.before(piece);
    if (!before || log.size - before.start > TAIL_BYTES || (piece.startsLine && lines - line + 1 >= TAIL_LINES)) {
      const heading = before ? `The end of the log. All of it is in ${path}` : `The whole log, from ${path}`;
      return print(ctx, `${heading}\n${gutter(line, lines)}${piece.startsLine ? "" : "…"}${text}`);
    }
    if (piece.startsLine) text = `\n${gutter(line--, lines)}${text}`;
    piece = before;
  }
}

function gutter(line: number | "", lines: number): string {
  return `${`${line}`.padStart(`${lines}`.length)}\t`;
}
