import type { ExtensionAPI, ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { AutocompleteItem } from "@earendil-works/pi-tui";
import { messageOf, print, warn } from "./output.ts";

export interface Subcommand {
  name: string;
  /** How its argument is written in the help, such as `[n]`. */
  argument?: string;
  description: string;
  run(argument: string, ctx: ExtensionCommandContext): Promise<void>;
  /** The values that its argument can take now. */
  choices?(): { value: string; description?: string }[];
}

/** `/toolflow`, to which features add their subcommands. */
export class Commands {
  readonly #subcommands = new Map<string, Subcommand>();

  constructor(pi: ExtensionAPI, onError: (error: unknown) => void) {
    pi.registerCommand("toolflow", {
      description: "ToolFlow's logs, savings and help",
      getArgumentCompletions: (typed) => this.#complete(typed),
      handler: async (typed, ctx) => {
        try {
          await this.#run(typed, ctx);
        } catch (error) {
          onError(error);
          warn(ctx, `/toolflow ${typed.trim()}: ${messageOf(error)}`);
        }
      },
    });
  }

  add(subcommand: Subcommand): void {
    this.#subcommands.set(subcommand.name, subcommand);
  }

  async #run(typed: string, ctx: ExtensionCommandContext): Promise<void> {
    const { name, argument = "" } = split(typed);
    const subcommand = this.#subcommands.get(name);
    if (!subcommand) {
      if (name === "" || name === "help") return print(ctx, this.#help());
      throw new Error(`no such subcommand.\n${this.#help()}`);
    }
    if (argument.trim() && !subcommand.argument) throw new Error(`${name} takes no argument.`);
    await subcommand.run(argument.trim(), ctx);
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
    return items.length > 0 ? items : null;
  }

  #help(): string {
    const rows = [...this.#subcommands.values()].map(({ name, argument = "", description }) => ({
      usage: `/toolflow ${name} ${argument}`,
      description,
    }));
    const width = Math.max(...rows.map(({ usage }) => usage.length)) + 2;
    return rows.map(({ usage, description }) => usage.padEnd(width) + description).join("\n");
  }
}

function split(typed: string): { name: string; argument: string | undefined } {
  const [, name = "", argument] = /^\s*(\S*)(?:\s+(.*))?$/s.exec(typed) ?? [];
  return { name: name.toLowerCase(), argument };
}
