// The full-screen log viewer: a title, the rows, and one line for a prompt, a notice or the keys.
import type { Theme } from "@earendil-works/pi-coding-agent";
import {
  type Component,
  type Focusable,
  Input,
  type KeybindingsManager,
  type TUI,
  type TuiMouseEvent,
  type TuiMouseEventResult,
  truncateToWidth,
} from "@earendil-works/pi-tui";
import { runSliced, type Steps } from "../sliced.ts";
import { type Action, actionOf, characterOf, keyTable } from "./keys.ts";
import type { LogFile } from "./log-file.ts";
import { paintHeader, paintHints, paintKeyTable, paintRows } from "./paint.ts";
import { MAX_QUERY, Search } from "./search.ts";
import { printable } from "./text.ts";
import { type Position, Viewport } from "./viewport.ts";

export interface Screen {
  tui: TUI;
  theme: Theme;
  keybindings: KeybindingsManager;
  close(error?: unknown): void;
}

export class Viewer implements Component, Focusable {
  focused = false;
  readonly #screen: Screen;
  readonly #log: LogFile;
  readonly #title: string;
  readonly #isDiff: boolean;
  readonly #lines: number;
  readonly #viewport: Viewport;
  #prompt: { input: Input; isForLine: boolean } | undefined;
  #notice = "";
  #showsKeys = false;
  #search: Search | undefined;
  #direction: 1 | -1 = 1;
  /** The match or line that was last jumped to. */
  #current: (Position & { search?: Search }) | undefined;
  #work: AbortController | undefined;

  constructor(screen: Screen, log: LogFile, title: string, lines: number, isDiff = false) {
    this.#isDiff = isDiff;
    this.#screen = screen;
    this.#log = log;
    this.#title = title;
    this.#lines = lines;
    this.#viewport = new Viewport(log);
  }

  render(width: number): string[] {
    return this.#guarded(() => this.#paint(width).map((line) => truncateToWidth(line, width, "…", true))) ?? [];
  }

  handleInput(data: string): void {
    this.#guarded(() => this.#press(data));
    this.#screen.tui.requestRender();
  }

  handleMouse({ type, wheelDelta = 0 }: TuiMouseEvent): TuiMouseEventResult | undefined {
    if (type !== "wheel") return undefined;
    this.#guarded(() => this.#viewport.scroll(wheelDelta));
    return { handled: true };
  }

  invalidate(): void {}

  dispose(): void {
    this.#work?.abort();
  }

  /** Any step may read the file, and an error that reached Pi's input or render loop would end Pi. */
  #guarded<Result>(step: () => Result): Result | undefined {
    try {
      return step();
    } catch (error) {
      queueMicrotask(() => this.#screen.close(error));
      return undefined;
    }
  }

  #paint(width: number): string[] {
    const { tui, theme, keybindings } = this.#screen;
    const digits = `${this.#lines}`.length;
    const textWidth = Math.max(2, width - digits - 1);
    const height = Math.max(1, tui.terminal.rows - 2);
    this.#viewport.resize(textWidth, height);
    const { shift } = this.#viewport;
    const rows = this.#viewport.rows();
    const body = this.#showsKeys
      ? paintKeyTable(theme, keyTable(keybindings), height)
      : paintRows(theme, rows, {
          digits,
          width: textWidth,
          shift,
          search: this.#search,
          current: this.#current,
          isDiff: this.#isDiff,
        });

    const place = `${shift > 0 ? `col ${shift + 1}  ` : ""}L${rows[0]?.line}-${rows.at(-1)?.line} of ${this.#lines}`;
    if (this.#prompt) this.#prompt.input.focused = this.focused;
    const status = this.#notice ? theme.fg("warning", this.#notice) : paintHints(theme, width);
    return [
      paintHeader(theme, this.#title, place, width),
      ...Array.from({ length: height }, (_, row) => body[row] ?? ""),
      this.#prompt?.input.render(width)[0] ?? status,
    ];
  }

  #press(data: string): void {
    const character = characterOf(data);
    if (this.#prompt) {
      const { input, isForLine } = this.#prompt;
      // `123g`, as in less.
      if (isForLine && /^g$/i.test(character)) input.onSubmit?.(input.getValue());
      else input.handleInput(data);
      return;
    }
    const action = actionOf(data, this.#screen.keybindings);
    const wasBusy = this.#work !== undefined || this.#showsKeys;
    this.#notice = this.#work && action === "close" ? "Stopped." : "";
    this.#work?.abort();
    this.#work = undefined;
    if (this.#showsKeys) this.#showsKeys = false;
    else if (/^\d$/.test(character)) this.#askLine().handleInput(data);
    else if (action && !(wasBusy && action === "close")) this.#actions[action]();
  }

  readonly #actions: Record<Action, () => void> = {
    close: () => this.#screen.close(),
    down: () => this.#viewport.scroll(1),
    up: () => this.#viewport.scroll(-1),
    pageDown: () => this.#viewport.scroll(this.#viewport.height),
    pageUp: () => this.#viewport.scroll(-this.#viewport.height),
    halfDown: () => this.#viewport.scroll(Math.ceil(this.#viewport.height / 2)),
    halfUp: () => this.#viewport.scroll(-Math.ceil(this.#viewport.height / 2)),
    start: () => this.#viewport.moveTo({ piece: this.#log.pieceAt(0), index: 0, line: 1 }),
    end: () => this.#viewport.moveTo({ piece: this.#log.lastPiece(), index: Infinity, line: this.#lines }),
    line: () => this.#askLine(),
    search: () => this.#askQuery(1),
    searchBack: () => this.#askQuery(-1),
    next: () => this.#findNext(this.#direction),
    previous: () => this.#findNext(this.#direction > 0 ? -1 : 1),
    wrap: () => this.#viewport.toggleWrap(),
    right: () => this.#viewport.pan(1),
    left: () => this.#viewport.pan(-1),
    help: () => {
      this.#showsKeys = true;
      this.#notice = "Any key goes back to the log.";
    },
  };

  #ask(prompt: string, isForLine: boolean, onAnswer: (answer: string) => void): Input {
    const input = new Input({ prompt });
    input.onEscape = () => {
      this.#prompt = undefined;
    };
    input.onSubmit = (answer) => {
      this.#prompt = undefined;
      onAnswer(printable(answer));
    };
    this.#prompt = { input, isForLine };
    return input;
  }

  #askLine(): Input {
    return this.#ask("Go to line: ", true, (answer) => {
      // Digests cite lines as L123 or L123-130.
      const line = Number(/^\s*L?(\d+)(-L?\d+)?\s*$/i.exec(answer)?.[1]);
      if (line >= 1 && line <= this.#lines) this.#start(this.#goTo(line));
      else if (answer) this.#notice = `Give a line from 1 to ${this.#lines}.`;
    });
  }

  #askQuery(direction: 1 | -1): void {
    this.#ask(direction > 0 ? "/" : "?", false, (query) => {
      if (query.length > MAX_QUERY) {
        this.#notice = `Search for ${MAX_QUERY} characters at most.`;
        return;
      }
      if (query) this.#search = new Search(this.#log, query);
      this.#direction = direction;
      this.#findNext(direction);
    });
  }

  #findNext(direction: 1 | -1): void {
    if (this.#search) this.#start(this.#find(this.#search, direction));
    else this.#notice = "Press / to search.";
  }

  *#goTo(line: number): Steps<void> {
    this.#current = { piece: this.#log.pieceAt(yield* this.#log.offsetOf(line)), index: 0, line };
    this.#viewport.reveal(this.#current);
    this.#notice = "";
  }

  /** Goes on from the current match while that is in view, and otherwise from the edge of the screen. */
  *#find(search: Search, direction: 1 | -1): Steps<void> {
    const edge = this.#viewport.rows().at(direction > 0 ? 0 : -1);
    if (!edge) return;
    const origin =
      this.#current?.search === search && this.#viewport.shows(this.#current)
        ? this.#current
        : { ...edge, index: edge.index + (direction > 0 ? -1 : edge.text.length) };
    const match = yield* search.next(origin, direction);
    if (!match) {
      this.#notice = `Not found: ${search.query}`;
      return;
    }
    this.#current = { ...match, line: yield* this.#log.lineAt(match.piece.start), search };
    this.#viewport.reveal(this.#current);
    this.#notice = match.wrapped ? `Went on from the ${direction > 0 ? "start" : "end"}.` : "";
  }

  /** Runs work that may take long, until it ends or a key is pressed. */
  #start(steps: Steps<void>): void {
    const work = new AbortController();
    this.#work = work;
    const { tui, close } = this.#screen;
    const onPause = (progress: number) => {
      const notice = `Searching at ${Math.floor(100 * progress)}%. Any key stops.`;
      if (notice !== this.#notice) tui.requestRender();
      this.#notice = notice;
    };
    runSliced(this.#thenIdle(steps), { signal: work.signal, onPause }).catch(close);
  }

  *#thenIdle(steps: Steps<void>): Steps<void> {
    yield* steps;
    this.#work = undefined;
    this.#screen.tui.requestRender();
  }
}
