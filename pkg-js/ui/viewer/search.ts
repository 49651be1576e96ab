// Finds text as the viewer shows it: through colour codes, and across the cuts in a long line.
import type { Steps } from "../sliced.ts";
import { BLOCK, type LogFile, MAX_PIECE, type Piece } from "./log-file.ts";
import { decode, expandTabs } from "./text.ts";

/** Well under a piece, so that a match spans two at most. */
export const MAX_QUERY = 500;

/** An index into the text of a piece, after its tabs are expanded. */
export interface Place {
  piece: Piece;
  index: number;
}

export class Search {
  readonly query: string;
  readonly #log: LogFile;
  readonly #pattern: RegExp;

  /** The query is plain text. Case counts only if it has a capital, and a gap between words matches any gap. */
  constructor(log: LogFile, query: string) {
    const literal = query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    const source = literal.replace(/ +/g, (gap, at) => (at === 0 ? `[ \\t]{${gap.length}}` : "[ \\t]+"));
    this.query = query;
    this.#log = log;
    this.#pattern = new RegExp(source, query === query.toLowerCase() ? "gi" : "g");
  }

  /** The matches that touch a piece. One that starts in the piece before has a negative `from`. */
  matchesIn(piece: Piece): { from: number; to: number }[] {
    const lead = piece.startsLine ? "" : expandTabs(this.#log.before(piece)?.text ?? "");
    const trail = piece.endsLine ? "" : expandTabs(this.#log.after(piece)?.text ?? "");
    const text = expandTabs(piece.text);
    return [...(lead + text + trail).matchAll(this.#pattern)]
      .map(({ 0: { length }, index }) => ({ from: index - lead.length, to: index + length - lead.length }))
      .filter(({ from, to }) => to > 0 && from < text.length);
  }

  /** The nearest match past `origin`, going on from the other end of the log if need be. */
  *next(origin: Place, direction: 1 | -1): Steps<(Place & { wrapped: boolean }) | undefined> {
    const { start, end } = origin.piece;
    const near = this.#firstIn(origin.piece, direction, origin.index);
    if (near) return { ...near, wrapped: false };
    const { size } = this.#log;
    const ahead = yield* direction > 0 ? this.#scan(end, size, 1) : this.#scan(0, start, -1);
    if (ahead) return { ...ahead, wrapped: false };
    const behind = yield* direction > 0 ? this.#scan(0, end, 1) : this.#scan(start, size, -1);
    return behind && { ...behind, wrapped: true };
  }

  *#scan(from: number, to: number, direction: 1 | -1): Steps<Place | undefined> {
    for (let done = 0; done < to - from; done += BLOCK) {
      const start = direction > 0 ? from + done : Math.max(from, to - done - BLOCK);
      const end = direction > 0 ? Math.min(to, start + BLOCK) : to - done;
      const place = this.#firstBetween(start, end, direction);
      if (place) return place;
      if (end - start === BLOCK) yield start / this.#log.size;
    }
    return undefined;
  }

  /** Rules out a stretch in one pass over its text, and halves the rest: reading piece by piece is far slower. */
  #firstBetween(start: number, end: number, direction: 1 | -1): Place | undefined {
    if (decode(this.#log.read(start, end + 2 * MAX_PIECE)).search(this.#pattern) < 0) return undefined;
    if (end - start > MAX_PIECE) {
      const middle = Math.floor((start + end) / 2);
      const lower = () => this.#firstBetween(start, middle, direction);
      const upper = () => this.#firstBetween(middle, end, direction);
      return direction > 0 ? (lower() ?? upper()) : (upper() ?? lower());
    }
    for (let at = direction > 0 ? start : end - 1; at >= start && at < end; ) {
      const piece = this.#log.pieceAt(at);
      // A piece belongs to the stretch in which it starts, or matches could come out of order.
      const place = piece.start >= start && this.#firstIn(piece, direction, -direction * Infinity);
      if (place) return place;
      at = direction > 0 ? piece.end : piece.start - 1;
    }
    return undefined;
  }

  #firstIn(piece: Piece, direction: 1 | -1, past: number): Place | undefined {
    const matches = this.matchesIn(piece).filter(({ from }) => from >= 0 && (from - past) * direction > 0);
    const match = matches.at(direction > 0 ? 0 : -1);
    return match && { piece, index: match.from };
  }
}
