// Which rows of a log are on the screen. It only ever reads around them.
import { visibleWidth } from "@earendil-works/pi-tui";
import type { LogFile, Piece } from "./log-file.ts";
import type { Place } from "./search.ts";
import { expandTabs, rowStarts } from "./text.ts";

export interface Position extends Place {
  line: number;
}

export interface Row extends Position {
  text: string;
}

/** Rows kept above a place that is jumped to. */
const CONTEXT = 3;
const MAX_WRAPPED = 1000;

export class Viewport {
  /** How many columns are hidden on the left, while lines are not wrapped. */
  shift = 0;
  readonly #log: LogFile;
  /** Where the rows start in recent pieces, by offset: measuring wide characters is most of a key's cost. */
  readonly #wrapped = new Map<number, number[]>();
  #wraps = true;
  #width = 80;
  #height = 24;
  #top: Position;

  constructor(log: LogFile) {
    this.#log = log;
    this.#top = { piece: log.pieceAt(0), index: 0, line: 1 };
  }

  get wraps(): boolean {
    return this.#wraps;
  }

  get height(): number {
    return this.#height;
  }

  resize(width: number, height: number): void {
    if (width === this.#width && height === this.#height) return;
    [this.#width, this.#height] = [width, height];
    this.#wrapped.clear();
    this.moveTo(this.#top);
  }

  toggleWrap(): void {
    this.#wraps = !this.#wraps;
    this.shift = 0;
    this.moveTo(this.#top);
  }

  /** Moves sideways by half a screen, which first turns wrapping off. */
  pan(direction: 1 | -1): void {
    if (this.#wraps && direction > 0) this.toggleWrap();
    const shift = Math.max(0, this.shift + direction * Math.ceil(this.#width / 2));
    if (direction < 0 || this.rows().some(({ text }) => visibleWidth(text) > this.shift + this.#width)) {
      this.shift = shift;
    }
  }

  rows(): Row[] {
    return this.#walk(this.#top, 1, this.#height);
  }

  scroll(rows: number): void {
    this.moveTo(this.#step(this.#top, rows));
  }

  /** Puts `position` at the top, or as near as it can be with the screen still full. */
  moveTo(position: Position): void {
    this.#top = this.#step(position, this.#walk(position, 1, this.#height).length - this.#height);
  }

  reveal(position: Position): void {
    if (!this.shows(position)) this.moveTo(this.#step(position, -Math.min(CONTEXT, this.#height >> 2)));
    if (this.#wraps) return;
    const column = visibleWidth(expandTabs(position.piece.text).slice(0, position.index));
    const isWellInside = column >= this.shift && column < this.shift + this.#width * 0.75;
    if (!isWellInside) this.shift = Math.max(0, column - (this.#width >> 2));
  }

  shows(place: Place): boolean {
    return this.rows().some(
      ({ piece, index, text }) =>
        piece.start === place.piece.start && place.index >= index && place.index < index + Math.max(text.length, 1),
    );
  }

  #step(from: Position, rows: number): Position {
    return this.#walk(from, rows < 0 ? -1 : 1, Math.abs(rows) + 1).at(-1) ?? from;
  }

  /** Up to `count` rows, starting with the one that holds `from`. */
  #walk(from: Position, direction: 1 | -1, count: number): Row[] {
    let { piece, line } = from;
    const first = this.#rowsOf(piece, line);
    const at = first.findLastIndex(({ index }) => index <= from.index);
    const rows = direction > 0 ? first.slice(at) : first.slice(0, at + 1).reverse();
    while (rows.length < count) {
      const next = direction > 0 ? this.#log.after(piece) : this.#log.before(piece);
      if (!next) break;
      if (direction > 0 ? next.startsLine : next.endsLine) line += direction;
      piece = next;
      rows.push(...(direction > 0 ? this.#rowsOf(piece, line) : this.#rowsOf(piece, line).reverse()));
    }
    return rows.slice(0, count);
  }

  #rowsOf(piece: Piece, line: number): Row[] {
    const text = expandTabs(piece.text);
    const starts = this.#wraps ? this.#wrap(piece, text) : [0];
    return starts.map((index, row) => ({ piece, line, index, text: text.slice(index, starts[row + 1]) }));
  }

  #wrap({ start }: Piece, text: string): number[] {
    const starts = this.#wrapped.get(start) ?? rowStarts(text, this.#width);
    if (this.#wrapped.size >= MAX_WRAPPED) this.#wrapped.clear();
    this.#wrapped.set(start, starts);
    return starts;
  }
}
