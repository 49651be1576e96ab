// Pi and the engine as one session uses them, and what happens when something fails.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import {
  type Configuration,
  createEngine,
  discardModule,
  type Engine,
  EngineUnavailable,
  isTrap,
  type Settings,
} from "../engine.ts";
import { messageOf, warn } from "../pi/output.ts";

export class Runtime {
  readonly pi: ExtensionAPI;
  /** Notes a decision, while the debug log is on. Never give it file contents, commands or prompts. */
  debug: ((topic: string, facts: Record<string, string | number | boolean | string[] | undefined>) => void) | undefined;
  #built: (Configuration & { engine: Engine; isUsed?: true }) | undefined;
  #session: ExtensionContext | undefined;
  #validation: NodeJS.Timeout | undefined;
  #unavailable: EngineUnavailable | undefined;
  readonly #told = new Set<string>();

  constructor(pi: ExtensionAPI) {
    this.pi = pi;
    pi.on("session_start", (_event, ctx) => {
      [this.#built, this.#session] = [undefined, ctx];
      // The engine validates the settings, and start-up does not wait for it. With no user to tell, its first use will do.
      if (!ctx.hasUI || this.userSettings === undefined) return;
      this.#validation = setTimeout(() =>
        this.attempt(ctx, "the settings could not be read", () => this.#build()),
      ).unref();
    });
    pi.on("session_shutdown", () => {
      clearTimeout(this.#validation);
      this.#session = undefined;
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

  /** The module could not be loaded at all, so Pi runs as it would without ToolFlow. */
  get standsAside(): boolean {
    return this.#unavailable !== undefined;
  }

  get settings(): Settings {
    return this.#build().settings;
  }

  /** The `toolflow` key as the user wrote it, for what must be known without loading the module. */
  get userSettings(): unknown {
    return (this.pi.getSettings() as { toolflow?: unknown }).toolflow;
  }

  /**
   * Runs work, synchronous or not, that must not take Pi down with it. If it throws, the user is told once that
   * `failure`, such as "the read cache failed", and the result is undefined.
   */
  attempt<Result>(ctx: ExtensionContext, failure: string, work: () => Result): Attempted<Result> {
    const fail = (error: unknown) => {
      this.recover(error);
      this.warnOnce(ctx, failure, `${failure} (${messageOf(error)}).`);
    };
    try {
      const result = work();
      return (result instanceof Promise ? result.catch(fail) : result) as Attempted<Result>;
    } catch (error) {
      return fail(error) as Attempted<Result>;
    }
  }

  /** Call with every error that is caught and not thrown on. It is logged, and a trapped engine is built afresh. */
  recover(error: unknown): undefined {
    // The message may quote a file or a command, so the log gets the kind of error and where it was thrown.
    const { name, code, stack } = Object(error) as Partial<NodeJS.ErrnoException>;
    this.debug?.("error", { name, code, at: stack?.match(/(?<=^ +at ).+/gm)?.slice(0, LOGGED_FRAMES) });
    if (!isTrap(error)) return;
    discardModule();
    this.#built = undefined;
  }

  /** Tells the user, unless this topic has come up before in the session. */
  warnOnce(ctx: ExtensionContext, topic: string, message: string): void {
    // Without an engine every feature fails for the same reason, which is worth one message.
    const [key, text] = this.#unavailable ? ["engine", this.#unavailable.message] : [topic, message];
    if (this.#told.has(key)) return;
    this.#told.add(key);
    warn(ctx, `ToolFlow: ${text}`);
  }

  #build() {
    if (this.#unavailable) throw this.#unavailable;
    try {
      if (this.#built) return this.#built;
      const engine = createEngine(this.userSettings);
      this.#built = { engine, ...engine.configuration() };
      const { problems } = this.#built;
      if (this.#session && problems.length > 0) {
        this.warnOnce(this.#session, "settings", ["ignored in settings.json:", ...problems].join("\n  "));
      }
      return this.#built;
    } catch (error) {
      if (error instanceof EngineUnavailable) this.#unavailable = error;
      throw error;
    }
  }
}

type Attempted<Result> = Result extends Promise<infer Value> ? Promise<Value | undefined> : Result | undefined;

const LOGGED_FRAMES = 4;
