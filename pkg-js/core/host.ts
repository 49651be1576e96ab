import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { Task } from "../engine.ts";
import { messageOf, warn } from "../pi/output.ts";
import { Changes } from "./changes/changes.ts";
import { Commands } from "./commands.ts";
import { Context } from "./context/context.ts";
import { type DisplayReading, readDisplay } from "./display.ts";
import { type Claim, Loadout } from "./loadout.ts";
import { MARK, type Mark } from "./names.ts";
import { PhaseNotice } from "./phase.ts";
import { Pipeline } from "./pipeline.ts";
import { Policy } from "./policy.ts";
import { drawReport, REPORT_ENTRY } from "./reports.ts";
import { Runtime } from "./runtime.ts";
import { Store } from "./store/store.ts";

type CommandOptions = Parameters<ExtensionAPI["registerCommand"]>[1];

/** What every feature is given: the runtime, and the parts that exist once. */
export class Host extends Runtime {
  readonly policy = new Policy(this);
  readonly pipeline: Pipeline;
  readonly commands: Commands;
  readonly loadout: Loadout;
  readonly store: Store;
  readonly context: Context;
  readonly changes: Changes;
  readonly loadedAt = performance.now();
  readonly phase = new PhaseNotice();
  /** What features would claim in the current phase of a task that has not started, given the tools so far. */
  readonly forecasts: ((task: Task, active: string[]) => Claim)[] = [];
  /** What routing skips of its settings, for the doctor. */
  routingProblems: () => string[] = () => [];
  #display: DisplayReading | undefined;

  constructor(pi: ExtensionAPI) {
    super(pi);
    this.pipeline = new Pipeline(this, this.policy);
    this.commands = new Commands(this);
    this.loadout = new Loadout(pi);
    this.store = new Store(this);
    this.context = new Context(this, this.store);
    this.changes = new Changes(this);
    pi.registerEntryRenderer(REPORT_ENTRY, drawReport);
    pi.on("session_start", () => {
      this.#display = undefined;
    });
  }

  get display(): DisplayReading {
    this.#display ??= readDisplay(this);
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
}
