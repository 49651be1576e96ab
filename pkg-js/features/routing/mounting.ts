// Keeps the engine's router, Pi's tools and the session's entries in step.
import { isDeepStrictEqual } from "node:util";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Host } from "../../core/host.ts";
import type { Claim } from "../../core/loadout.ts";
import { LOADER } from "../../core/names.ts";
import { phaseOf } from "../../core/stored-task.ts";
import {
  type Decision,
  type Engine,
  isTrap,
  type Mounts,
  type Request,
  type Router,
  type RouterEvent,
  type RouterQuery,
  type RouterReport,
  type RouterState,
  type RouterUpdate,
  type Task,
  type ToolRegistration,
} from "../../engine.ts";
import { McpExposures } from "../../pi/exposures.ts";
import { Catalog } from "./catalog.ts";

const ENTRY = "toolflow-routing";
const VERSION = 1;
const NOTHING: Mounts = { tools: [], unpinned: [], spent: 0 };
/** Two claims, so that the long list of what is off is not stored again with each mount. */
const [BASE, MOUNTS] = ["routing", "routing-mounts"];
/** The owner of the claim with which a phase forbids tools. */
const PHASE = "toolflow";
/** So little text is far below the default threshold, and the module need not be loaded to say so. */
const SURELY_SMALL = 6000;

export class Mounting {
  readonly #host: Host;
  readonly #registrations = new Map<string, ToolRegistration>();
  #built: { engine: Engine; router: Router; state: RouterState; catalog?: Catalog; revision?: string } | undefined;
  #catalog: Catalog | undefined;
  #stored = NOTHING;
  /** What the claims were last made from. Among a thousand tools, even comparing them takes time. */
  #claimed: { state: RouterState; revision: string } | undefined;
  #session: ExtensionContext | undefined;
  /** The tools of the last request that this process sent. */
  declared: string[] = [];
  /** The tools that the model has called on this branch. */
  called = new Set<string>();

  constructor(host: Host) {
    this.#host = host;
  }

  restore(ctx: ExtensionContext): void {
    this.#session = ctx;
    const branch = ctx.sessionManager.getBranch();
    const messages = branch.flatMap((entry) => (entry.type === "message" ? entry.message : []));
    this.called = new Set(messages.flatMap((message) => (message.role === "toolResult" ? message.toolName : [])));
    const entry = branch.findLast(
      (entry) =>
        entry.type === "custom" &&
        entry.customType === ENTRY &&
        (entry.data as { version?: number })?.version === VERSION,
    );
    this.#stored = entry?.type === "custom" ? (entry.data as { mounts: Mounts }).mounts : NOTHING;
    this.#built = undefined;
    this.declared = [];
  }

  /** Whether tools are unmounted on routing's account. */
  get isRouting(): boolean {
    return this.#host.loadout.claimOf(BASE) !== undefined;
  }

  get catalog(): Catalog {
    const all = this.#host.loadout.tools;
    if (!this.#catalog?.isOf(all)) this.#catalog = new Catalog(all, () => this.exposures());
    return this.#catalog;
  }

  exposures(): McpExposures {
    return new McpExposures(this.#host.pi, this.#session);
  }

  /** Whether there is certainly nothing to decide. It asks no engine. */
  isIdle(): boolean {
    if (this.isRouting || this.#built?.catalog || this.#registrations.size > 0) return false;
    const { toolflow, toolRouter } = this.#settings();
    return toolRouter === undefined && toolflow?.routing === undefined && this.catalog.isSmallerThan(SURELY_SMALL);
  }

  /** As of the router's last look at the tools. */
  get state(): RouterState {
    return this.#build().state;
  }

  /** Whether the router has some catalog, which is enough to price a call. */
  get isIndexed(): boolean {
    return this.#build().catalog !== undefined;
  }

  send(event: RouterEvent): RouterUpdate {
    const built = this.#build();
    const update = built.router.update(event);
    built.state = update.state ?? built.state;
    return update;
  }

  report(query: RouterQuery): RouterReport {
    return this.#build().router.report(query);
  }

  /** Whether no request has declared a choice of tools yet. */
  get isNew(): boolean {
    return !this.isRouting && this.declared.length === 0;
  }

  /** A request for the text, with what the conversation shows. */
  requestFor(text: string): Request {
    const cache = this.#session && !this.isNew ? this.#host.context.cache(this.#session) : undefined;
    return { text, cache, phase: this.#host.phase.current?.name, called: [...this.called] };
  }

  explain(request: Request): Decision {
    return this.report({ explain: request }).decision as Decision;
  }

  /** While routing is off, rules and strategies still decide, and no tool changes. */
  route(request: Request): Decision {
    if (!this.isOn) return { ...this.explain(request), added: [], dropped: [] };
    return this.send({ route: request }).decision as Decision;
  }

  /** Tells the router of the tools as they are now. */
  refresh(): RouterState {
    const built = this.#build();
    if (!built.state.isEnabled) return built.state;
    const { catalog } = this;
    const { revision } = this.#host.loadout;
    if (built.catalog === catalog && built.revision === revision) return built.state;
    if (built.catalog !== catalog) this.send({ catalog: catalog.specs() });
    this.send({ switchedOff: this.#switchedOff(catalog, built.state.isOn) });
    Object.assign(built, { catalog, revision });
    return built.state;
  }

  /** Whether routing may change the tool list now. */
  get isOn(): boolean {
    return this.#isWanted && this.#built?.catalog?.hasLoader === true && this.state.isOn;
  }

  /** A task can ask for core tools only, or for everything. */
  get #isWanted(): boolean {
    return (this.#host.phase.current?.toolchain ?? "routed") === "routed";
  }

  get index(): string | undefined {
    return this.isOn ? this.state.index : undefined;
  }

  register(registration: ToolRegistration): void {
    this.#registrations.set(registration.name, registration);
    this.#built?.router.update({ register: registration });
  }

  /** Stores the mounts and lays them over Pi's tools. `isSettled` is false while servers may still be connecting. */
  apply(isSettled = true): void {
    const { loadout } = this.#host;
    if (this.isOn) {
      if (this.#claimed?.state === this.state && this.#claimed.revision === loadout.revision) return;
      if (!this.isRouting) this.send({ adopt: { declared: this.declared, called: [...this.called] } });
      const built = this.#build();
      const isCurrent = built.revision === loadout.revision;
      this.#claim(MOUNTS, { mount: this.state.mounted });
      this.#claim(BASE, { unmount: built.catalog?.direct ?? [], require: this.index ? [LOADER] : [] });
      this.#claimed = { state: this.state, revision: loadout.revision };
      // Routing's own claims switch nothing off.
      if (isCurrent) built.revision = loadout.revision;
    } else if (isSettled || !this.state.isEnabled || !this.#isWanted) {
      this.withdraw();
    }
    this.store();
  }

  /** What would be claimed in the task's phase. Nothing is mounted or stored. */
  forecast(task: Task): Claim {
    if (task.options.toolchain !== "routed" || this.isIdle()) return {};
    if (!this.refresh().isOn || !this.catalog.hasLoader) return {};
    const { tools } = this.explain({ text: task.text, phase: phaseOf(task)?.name, startsPhase: true });
    return {
      mount: tools.map(({ name }) => name),
      unmount: this.catalog.direct,
      require: this.state.index ? [LOADER] : [],
    };
  }

  store(): void {
    const { mounts } = this.state;
    const was = this.#stored;
    this.#stored = mounts;
    if (mounts !== was && !isDeepStrictEqual(mounts, was))
      this.#host.pi.appendEntry(ENTRY, { version: VERSION, mounts });
  }

  /** Gives the user's own tools back. */
  withdraw(): void {
    this.#host.loadout.withdraw(BASE);
    this.#host.loadout.withdraw(MOUNTS);
  }

  #claim(owner: string, claim: Claim): void {
    const { loadout } = this.#host;
    if (!isDeepStrictEqual(loadout.claimOf(owner), claim)) loadout.claim(owner, claim);
  }

  #switchedOff(catalog: Catalog, isOn: boolean): string[] {
    const { loadout, pi } = this.#host;
    // Below the threshold nothing is mounted, so only what is on can be offered.
    const usable = new Set(isOn ? loadout.mountable().map(({ name }) => name) : pi.getActiveTools());
    for (const name of loadout.claimOf(PHASE)?.forbid ?? []) usable.delete(name);
    return catalog.tools.map(({ info }) => info.name).filter((name) => !usable.has(name));
  }

  /** The router is built afresh with the engine, as after a trap. */
  #build() {
    const { engine } = this.#host;
    if (this.#built?.engine !== engine) {
      const router = engine.router(JSON.stringify(this.#settings().toolRouter ?? null));
      const restore = (mounts: Mounts) => router.update({ restore: mounts }).state as RouterState;
      let state: RouterState;
      try {
        state = restore(this.#stored);
      } catch (error) {
        if (isTrap(error)) throw error;
        // A damaged entry costs its mounts, which routing makes anew.
        this.#host.recover(error);
        state = restore(NOTHING);
      }
      for (const register of this.#registrations.values()) router.update({ register });
      this.#built = { engine, router, state };
    }
    return this.#built;
  }

  #settings() {
    return this.#host.pi.getSettings() as { toolflow?: { routing?: unknown } | null; toolRouter?: unknown };
  }
}
