// Adds what a session saves to the ledger of all the user's sessions.
import { hash } from "node:crypto";
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { orNothing } from "../../core/disk.ts";
import type { Host } from "../../core/host.ts";
import { appendLines, storePath, writeWhole } from "../../core/store/files.ts";
import type { StatsFacts } from "../../engine.ts";
import { sessionEvents } from "./events.ts";
import { Schemas } from "./schemas.ts";

/** A line is written this often while the session works, so that a crash loses little, and when it ends. */
const WRITE_EVERY_MS = 300_000;
const CONDENSE_FROM_BYTES = 256_000;
const FAILURE = "the savings could not be recorded";

const projectOf = ({ cwd }: ExtensionContext) => hash("sha256", orNothing(() => realpathSync(cwd)) ?? cwd).slice(0, 12);

export class Ledger {
  readonly #host: Host;
  /** How many of the session's entries the ledger has, or an earlier run of Pi was to give it. */
  #recorded = 0;
  #isBehind = false;
  #writtenAt = performance.now();

  constructor(host: Host) {
    this.#host = host;
    const { pi } = host;
    const schemas = new Schemas(host);
    pi.on("session_start", (_event, ctx) => {
      this.#recorded = ctx.sessionManager.getEntries().length;
    });
    // Pi sends a system message whenever the declared tools or the prompt change.
    pi.on("message_end", ({ message }, ctx) => {
      if (message.role === "system") host.attempt(ctx, FAILURE, () => schemas.mark(ctx));
    });
    pi.on("turn_end", (_event, ctx) => {
      this.#isBehind = true;
      if (performance.now() - this.#writtenAt < WRITE_EVERY_MS) return;
      // After the hook, so that the next request does not wait. A session that has ended meanwhile throws.
      setImmediate()
        .then(() => this.#record(ctx))
        .catch((error) => host.recover(error));
    });
    pi.on("session_shutdown", (_event, ctx) => this.#record(ctx));
  }

  facts(ctx: ExtensionContext): StatsFacts {
    const { nodes, indexOf } = sessionEvents(this.#host, ctx);
    const header = ctx.sessionManager.getHeader();
    const forkedAt = header?.parentSession ? header.timestamp : "";
    const inherited = ctx.sessionManager.getEntries().filter(({ timestamp }) => timestamp < forkedAt).length;
    const stored = () => (existsSync(storePath("ledger")) ? readFileSync(storePath("ledger"), "utf8") : "");
    return {
      nodes,
      inherited: indexOf(inherited),
      recorded: indexOf(this.#recorded),
      project: projectOf(ctx),
      ledger: this.#host.settings.ledger?.enabled ? stored() : undefined,
    };
  }

  #record(ctx: ExtensionContext): void {
    const host = this.#host;
    // Until the engine has been needed, ToolFlow has neither saved nor cost a token.
    if (!this.#isBehind || !host.hasEngine) return;
    [this.#isBehind, this.#writtenAt] = [false, performance.now()];
    host.attempt(ctx, FAILURE, () => {
      if (!host.settings.ledger?.enabled) return;
      const { nodes, indexOf } = sessionEvents(host, ctx);
      const [recorded, project, now] = [indexOf(this.#recorded), projectOf(ctx), Date.now() / 1000];
      appendLines(storePath("ledger"), [host.engine.store({ ask: "ledgerLine", nodes, recorded, project, now })]);
      this.#recorded = ctx.sessionManager.getEntries().length;
      this.#condense(storePath("ledger"), now);
    });
  }

  #condense(file: string, now: number): void {
    const before = statSync(file);
    if (before.size < CONDENSE_FROM_BYTES) return;
    const condensed = this.#host.engine.store({ ask: "condensedLedger", lines: readFileSync(file, "utf8"), now });
    // If another Pi has written meanwhile, this is left to the next time.
    writeWhole(file, condensed, () => {
      const { ino, size } = statSync(file);
      return ino === before.ino && size === before.size;
    });
  }
}
