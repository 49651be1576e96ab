// A schema that is never declared leaves no trace in the session, so its size is noted while the tool is at hand.
import type { ExtensionContext, ToolInfo } from "@earendil-works/pi-coding-agent";
import { orNothing } from "../../core/disk.ts";
import type { Host } from "../../core/host.ts";
import { markIn } from "../../core/names.ts";
import { declarationOf } from "../../pi/messages.ts";

export class Schemas {
  readonly #host: Host;
  /** Pi hands out the same parameters until a tool is registered again. */
  readonly #sizes = new Map<string, { parameters: unknown; tokens: number }>();

  constructor(host: Host) {
    this.#host = host;
  }

  /** Marks the sizes of what is withheld and of what is declared on ToolFlow's account, if they have changed. */
  mark(ctx: ExtensionContext): void {
    const { pi, loadout } = this.#host;
    const schemas: [number, number] = [0, 0];
    loadout.withOneLook(() => {
      const [users, active] = [new Set(loadout.usersTools()), new Set(pi.getActiveTools())];
      for (const tool of loadout.tools) {
        const isUsers = users.has(tool.name);
        if (isUsers !== active.has(tool.name)) schemas[isUsers ? 0 : 1] += this.#tokensOf(tool);
      }
    });
    const last = ctx.sessionManager.getBranch().findLast((entry) => markIn(entry)?.schemas);
    if (`${(last && markIn(last)?.schemas) ?? [0, 0]}` !== `${schemas}`) this.#host.mark({ schemas });
  }

  #tokensOf(tool: ToolInfo): number {
    const known = this.#sizes.get(tool.name);
    if (known && known.parameters === tool.parameters) return known.tokens;
    // A circular schema has no text, and could not have been declared.
    const tokens = this.#host.engine.jsonTokens(orNothing(() => declarationOf(tool)) ?? "");
    this.#sizes.set(tool.name, { parameters: tool.parameters, tokens });
    return tokens;
  }
}
