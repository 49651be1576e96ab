import type {
  ExtensionAPI,
  ExtensionContext,
  ToolCallEventResult,
  ToolResultEvent,
  ToolResultEventResult,
} from "@earendil-works/pi-coding-agent";
import { createEngine, discardModule, type Engine, isTrap, type Settings, type Task } from "../engine.ts";
import { messageOf, warn } from "../pi/output.ts";
import { Commands } from "./commands.ts";
import { type DisplayReading, readDisplay } from "./display.ts";
import { type Claim, Loadout } from "./loadout.ts";
import { MARK, type Mark } from "./names.ts";
import { PhaseNotice } from "./phase.ts";
import { drawReport, REPORT_ENTRY } from "./reports.ts";

type CommandOptions = Parameters<ExtensionAPI["registerCommand"]>[1];

/** What every feature is given: Pi, the engine built from the settings, and the `/toolflow` command. */
export class Host {
  readonly pi: ExtensionAPI;
  readonly commands: Commands;
  readonly loadout: Loadout;
  readonly loadedAt = performance.now();
  readonly phase = new PhaseNotice();
  /** What features would claim in the current phase of a task that has not started, given the tools so far. */
  readonly forecasts: ((task: Task, active: string[]) => Claim)[] = [];
  /** Told before and after the user runs a tool by hand, which none of Pi's hooks sees. */
  readonly manualCallListeners: ((call: { toolName: string; input: object }, cwd: string) => void)[] = [];
  /** What routing skips of its settings, for the doctor. */
  routingProblems: () => string[] = () => [];
  /** Notes a decision, while the debug log is on. Never give it file contents, commands or prompts. */
  debug: ((topic: string, facts: Record<string, string | number | boolean | string[] | undefined>) => void) | undefined;
  #display: DisplayReading | undefined;
  #built: { engine: Engine; settings: Settings; isUsed?: true } | undefined;
  readonly #told = new Set<string>();

  constructor(pi: ExtensionAPI) {
    this.pi = pi;
    this.commands = new Commands(this);
    this.loadout = new Loadout(pi);
    pi.registerEntryRenderer(REPORT_ENTRY, drawReport);
    pi.on("session_start", (_event, ctx) => {
      this.#built = undefined;
      this.#display = undefined;
      // With nothing to validate, the module stays unloaded and start-up pays nothing for it.
      if (this.#userSettings() === undefined) return;
      const problems = this.#build().engine.problems();
      if (problems.length > 0) this.warnOnce(ctx, "settings", ["ignored in settings.json:", ...problems].join("\n  "));
    });
  }

  get engine(): Engine {
    const built = this.#build();
    built.isUsed = true;
    return built.engine;
  }

  /** Whether a feature has needed the engine for more than the settings. */
  get hasEngine(): boolean {
    return this.#built?.isUsed === true;
  }

  get settings(): Settings {
    return this.#build().settings;
  }

  get display(): DisplayReading {
    this.#display ??= readDisplay(this, (this.#userSettings() as Settings | undefined)?.display !== undefined);
    return this.#display;
  }

  /** Adds a command beside `/toolflow`. Its errors are told to the user. */
  addCommand(name: string, { handler, ...options }: CommandOptions): void {
    this.pi.registerCommand(name, {
      ...options,
      handler: (typed, ctx) =>
        handler(typed, ctx).catch((error) => {
          this.recover(error);
          warn(ctx, `/${name}: ${messageOf(error)}`);
        }),
    });
  }

  /** The same for one that the inspectors' off switch covers. */
  addInspector(name: string, { handler, ...options }: CommandOptions): void {
    this.addCommand(name, {
      ...options,
      handler: async (typed, ctx) => {
        if (this.settings.inspectors?.enabled) return handler(typed, ctx);
        warn(ctx, `/${name} is switched off by toolflow.inspectors.enabled in settings.json.`);
      },
    });
  }

  /** Leaves a fact for the ledger in the session. */
  mark(mark: Omit<Mark, "version">): void {
    this.pi.appendEntry<Mark>(MARK, { version: 1, ...mark });
  }

  /** What a `tool_call` hook returns to refuse the call. */
  refuse(reason: string): ToolCallEventResult {
    this.mark({ refused: true, added: this.engine.tokens(reason) });
    return { block: true, reason };
  }

  /** What a `tool_result` hook returns to tell the model something after the result. */
  withNote({ content, structuredContent }: ToolResultEvent, text: string): ToolResultEventResult {
    if (this.hasEngine) this.mark({ added: this.engine.tokens(text) });
    return { content: [...content, { type: "text", text }], structuredContent };
  }

  /** Call with whatever was thrown around the engine. After a trap, the next use builds it afresh. */
  recover(error: unknown): void {
    if (!isTrap(error)) return;
    discardModule();
    this.#built = undefined;
  }

  /** Tells the user, unless this topic has come up before in the session. */
  warnOnce(ctx: ExtensionContext, topic: string, message: string): void {
    if (this.#told.has(topic)) return;
    this.#told.add(topic);
    warn(ctx, `ToolFlow: ${message}`);
  }

  #build() {
    if (!this.#built) {
      const engine = createEngine(this.#userSettings());
      this.#built = { engine, settings: engine.settings() };
    }
    return this.#built;
  }

  #userSettings(): unknown {
    return (this.pi.getSettings() as { toolflow?: unknown }).toolflow;
  }
}
