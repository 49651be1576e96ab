// A list that narrows as the user types, with one highlighted item.
import { fuzzyFilter, Input, type KeybindingsManager } from "@earendil-works/pi-tui";
import { stepOf } from "./panel.ts";

export interface Searchable {
  name: string;
  description: string;
}

export class FilteredList<Item> {
  readonly search: Input;
  readonly #textOf: (item: Item) => Searchable;
  #all: Item[];
  #shown: Item[];
  #query = "";
  #index = 0;
  /** How many rows it had when it was last drawn. */
  #page = 1;

  constructor(items: Item[], textOf: (item: Item) => Searchable, search = new Input()) {
    [this.#all, this.#shown, this.#textOf, this.search] = [items, items, textOf, search];
  }

  get size(): number {
    return this.#all.length;
  }

  get current(): Item | undefined {
    return this.#shown[this.#index];
  }

  get position(): string {
    return `${this.current ? this.#index + 1 : 0}/${this.#shown.length}`;
  }

  /** The items that fit in so many rows, with the highlighted one near the middle. */
  visible(rows: number): Item[] {
    this.#page = rows;
    const first = Math.max(0, Math.min(this.#index - (rows >> 1), this.#shown.length - rows));
    return this.#shown.slice(first, first + rows);
  }

  /** Returns whether the key is one that moves. A single step wraps round, and a page stops at the end. */
  move(data: string, keybindings: KeybindingsManager): boolean {
    const step = stepOf(data, keybindings, Math.max(2, this.#page));
    const { length } = this.#shown;
    const next = Math.abs(step) === 1 ? (this.#index + step + length) % length : this.#index + step;
    this.#index = Math.max(0, Math.min(next || 0, length - 1));
    return step !== 0;
  }

  type(data: string): void {
    this.search.handleInput(data);
    const query = this.search.getValue();
    if (query !== this.#query) this.#filter(query);
  }

  clearSearch(): void {
    this.search.setValue("");
    if (this.#query) this.#filter("");
  }

  addFirst(item: Item): void {
    this.#all = [item, ...this.#all];
    this.search.setValue("");
    this.#filter("");
  }

  /** Matches in the name come first. In a description only whole pieces count, since a long one holds any letters. */
  #filter(query: string): void {
    const words = query.toLowerCase().split(/\s+/);
    const holds = (text: string) => words.every((word) => text.toLowerCase().includes(word));
    const nameOf = (item: Item) => this.#textOf(item).name;
    const byName = fuzzyFilter(this.#all, query, nameOf);
    const described = this.#all.filter((item) => holds(`${nameOf(item)} ${this.#textOf(item).description}`));
    this.#shown = [...new Set([...byName.filter((item) => holds(nameOf(item))), ...described, ...byName])];
    [this.#query, this.#index] = [query, 0];
  }
}
