import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { AutocompleteItem } from "@earendil-works/pi-tui";
import { messageOf, print, warn } from "../pi/output.ts";
import type { Runtime } from "./runtime.ts";

export interface Subcommand {
  name: string;
  /** How its argument is written in the help, such as `[n]`. */
  argument?: string;
  description: string;
  run(argument: string, ctx: ExtensionCommandContext): Promise<void>;
  /** The values that its argument can take now. */
  choices?(): { value: string; description?: string }[];
}

/** Does one feature's part of `/toolflow reset`, and returns what there is to say of it. */
type Reset = (ctx: ExtensionCommandContext) => Promise<string | undefined>;

type Bare = (ctx: ExtensionCommandContext, help: string) => Promise<void>;

/** The subcommand that gets text which names no other. */
const FREE_TEXT = "start";
const FREE_TEXT_HINT = `To start a task with these words, put ${FREE_TEXT} before them.`;
/** After a subcommand that takes no words, this many words make a sentence, as in `export users as CSV`. */
const SENTENCE_WORDS = 3;

/** `/toolflow`, to which features add their subcommands. */
export class Commands {
  readonly #subcommands = new Map<string, Subcommand>();
  readonly #resets: Reset[] = [];
  #bare: Bare | undefined;
  readonly #runtime: Runtime;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    runtime.pi.registerCommand("toolflow", {
      description: "Run a task in phases, or see ToolFlow's logs, savings and help",
      getArgumentCompletions: (typed) => this.#complete(typed),
      handler: (typed, ctx) => this.run(typed, ctx),
    });
  }

  add(subcommand: Subcommand): void {
    this.#subcommands.set(subcommand.name, subcommand);
  }

  /** Sets what `/toolflow` does with no argument. */
  setBare(run: Bare): void {
    this.#bare = run;
  }

  /** The parts run in the opposite order to that in which they were added, and one that fails stops no other. */
  addToReset(description: string, reset: Reset): void {
    this.#resets.unshift(reset);
    const earlier = this.#subcommands.get("reset")?.description;
    // So that it stands in the help after all that it resets.
    this.#subcommands.delete("reset");
    this.add({
      name: "reset",
      description: earlier ? `${earlier}, and ${description}` : description,
      run: async (_argument, ctx) => {
        const said: (string | undefined)[] = [];
        for (const part of this.#resets) said.push(await part(ctx).catch((error) => this.#fail("reset", error, ctx)));
        if (said.some(Boolean)) await print(ctx, said.filter(Boolean).join("\n"));
      },
    });
  }

  /** Does what `/toolflow <typed>` does, and tells the user of any error. */
  async run(typed: string, ctx: ExtensionCommandContext): Promise<void> {
    await this.#dispatch(typed, ctx).catch((error) => this.#fail(typed, error, ctx));
  }

  #fail(typed: string, error: unknown, ctx: ExtensionCommandContext): undefined {
    this.#runtime.recover(error);
    warn(ctx, `/toolflow ${typed.trim().replace(/^(.{60}).+/su, "$1…")}: ${messageOf(error)}`);
  }

  async #dispatch(typed: string, ctx: ExtensionCommandContext): Promise<void> {
    const { name, argument = "" } = split(typed);
    const words = argument.match(/\S+/g) ?? [];
    if (name === "" && this.#bare) return this.#bare(ctx, this.#help());
    if (["", "help", "--help", "-h"].includes(name) && words.length < 2) return print(ctx, this.#help());
    const subcommand = this.#subcommands.get(name);
    const takesOnlyFlags = /^(\[--\S+\] ?)*$/.test(subcommand?.argument ?? "");
    if (subcommand && (!takesOnlyFlags || words.length < SENTENCE_WORDS)) {
      if (words.length > 0 && !subcommand.argument) throw new Error(`${name} takes no argument. ${FREE_TEXT_HINT}`);
      const mayBeTask = name !== FREE_TEXT && words.length >= SENTENCE_WORDS;
      return subcommand.run(argument.trim(), ctx).catch((error) => {
        if (mayBeTask && error instanceof Error) error.message += ` ${FREE_TEXT_HINT}`;
        throw error;
      });
    }
    const meant = this.#meant(name, words);
    const start = this.#subcommands.get(FREE_TEXT);
    // One plain word is far more often a wrong guess at a subcommand than a task.
    const isOneWord = /^[a-z][\w-]*$/.test(name) && words.every((word) => word.startsWith("-"));
    if (start && !meant && !isOneWord) return start.run(typed.trim(), ctx);
    // Not the whole help, which would push this off a small screen.
    const guess = meant ? `Did you mean ${meant}?` : "/toolflow help lists them.";
    throw new Error(`no such subcommand. ${guess} ${FREE_TEXT_HINT}`);
  }

  /** The subcommands that these words would be a use of, but for a slip in the first. */
  #meant(first: string, rest: string[]): string {
    const word = first.replace(/^-+/, "");
    const plain = rest.filter((word) => !word.startsWith("-")).length;
    const fits = ({ name, argument = "" }: Subcommand) =>
      name === FREE_TEXT ? rest.length === 0 : plain <= (argument.match(/[<[]\w/g)?.length ?? 0);
    const names = [...this.#subcommands.values()].filter(fits).map(({ name }) => name);
    return this.#runtime.engine.guesses(word, names).join(" or ");
  }

  #complete(typed: string): AutocompleteItem[] | null {
    const { name, argument } = split(typed);
    const items =
      argument === undefined
        ? [...this.#subcommands.values()]
            .filter((subcommand) => subcommand.name.startsWith(name))
            .map(({ name, description }) => ({ value: name, label: name, description }))
        : (this.#subcommands.get(name)?.choices?.() ?? [])
            .filter(({ value }) => value.startsWith(argument))
            .map(({ value, description }) => ({ value: `${name} ${value}`, label: value, description }));
    // A menu that offers only what is typed would swallow the first Enter.
    return items.some(({ value }) => value !== typed) ? items : null;
  }

  #help(): string {
    const rows = [...this.#subcommands.values()].map(({ name, argument = "", description }) => ({
      usage: `/toolflow ${name} ${argument}`,
      description,
    }));
    const width = Math.max(...rows.map(({ usage }) => usage.length)) + 1;
    return rows.map(({ usage, description }) => usage.padEnd(width) + description).join("\n");
  }
}

function split(typed: string): { name: string; argument: string | undefined } {
  const [, name = "", argument] = /^\s*(\S*)(?:\s+(.*))?$/s.exec(typed) ?? [];
  return { name: name.toLowerCase(), argument };
}
