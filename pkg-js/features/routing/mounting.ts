// Keeps the engine's router, Pi's tools and the session's entries in step.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Host } from "../../core/host.ts";
import type { Claim } from "../../core/loadout.ts";
import { LOADER } from "../../core/names.ts";
import { phaseOf } from "../../core/stored-task.ts";
import { type Engine, isTrap, type Mounts, type Router, type Task, type ToolRegistration } from "../../engine.ts";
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
  #built: { engine: Engine; router: Router; catalog?: Catalog; off?: string; index?: string | undefined } | undefined;
  #catalog: Catalog | undefined;
  #stored = NOTHING;
  #session: ExtensionContext | undefined;
  /** The tools of the last request that this process sent. */
  declared: string[] = [];

  constructor(host: Host) {
    this.#host = host;
  }

  restore(ctx: ExtensionContext): void {
    this.#session = ctx;
    const entry = ctx.sessionManager
      .getBranch()
      .findLast(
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

  /** The router as it last saw the tools. It is built afresh with the engine, as after a trap. */
  get router(): Router {
    return this.#build().router;
  }

  /** The router with some catalog, which is enough to price a call and costs no look at the tools. */
  indexed(): Router {
    const { router, catalog } = this.#build();
    return catalog ? router : this.current();
  }

  /** The router, told of the tools as they are now. */
  current(): Router {
    const built = this.#build();
    const { router } = built;
    if (!router.isEnabled) return router;
    const { catalog } = this;
    if (built.catalog !== catalog) {
      router.setCatalog(catalog.specs());
      Object.assign(built, { catalog, off: undefined, index: router.index() });
    }
    const off = this.#switchedOff(catalog, router.isOn);
    if (built.off !== off.join()) router.setOff(off);
    built.off = off.join();
    return router;
  }

  /** Whether routing may change the tool list now. */
  get isOn(): boolean {
    return this.#isWanted && this.#built?.catalog?.hasLoader === true && this.router.isOn;
  }

  /** A task can ask for core tools only, or for everything. */
  get #isWanted(): boolean {
    return (this.#host.phase.current?.toolchain ?? "routed") === "routed";
  }

  get index(): string | undefined {
    return this.isOn ? this.#built?.index : undefined;
  }

  register(registration: ToolRegistration): void {
    this.#registrations.set(registration.name, registration);
    this.#built?.router.register(registration);
  }

  /** Stores the mounts and lays them over Pi's tools. `isSettled` is false while servers may still be connecting. */
  apply(isSettled = true): void {
    const { router } = this;
    if (this.isOn) {
      if (!this.isRouting) router.adopt(this.declared);
      this.#claim(MOUNTS, { mount: JSON.parse(router.mountedJson()) });
      this.#claim(BASE, { unmount: this.#built?.catalog?.names("direct") ?? [], require: this.index ? [LOADER] : [] });
    } else if (isSettled || !router.isEnabled || !this.#isWanted) {
      this.withdraw();
    }
    this.store();
  }

  /** What would be claimed in the task's phase. Nothing is mounted or stored. */
  forecast(task: Task): Claim {
    if (task.options.toolchain !== "routed" || this.isIdle()) return {};
    const router = this.current();
    if (!router.isEnabled || !router.isOn || !this.catalog.hasLoader) return {};
    const { tools } = router.explain({
      text: task.text,
      phase: phaseOf(task)?.name,
      cacheBreaks: true,
      startsPhase: true,
    });
    return {
      mount: tools.map(({ name }) => name),
      unmount: this.catalog.names("direct"),
      require: router.index() ? [LOADER] : [],
    };
  }

  store(): void {
    const mounts: Mounts = JSON.parse(this.router.mountsJson());
    if (JSON.stringify(mounts) === JSON.stringify(this.#stored)) return;
    this.#stored = mounts;
    this.#host.pi.appendEntry(ENTRY, { version: VERSION, mounts });
  }

  /** Gives the user's own tools back. */
  withdraw(): void {
    this.#host.loadout.withdraw(BASE);
    this.#host.loadout.withdraw(MOUNTS);
  }

  #claim(owner: string, claim: Claim): void {
    const { loadout } = this.#host;
    if (JSON.stringify(loadout.claimOf(owner)) !== JSON.stringify(claim)) loadout.claim(owner, claim);
  }

  #switchedOff(catalog: Catalog, isOn: boolean): string[] {
    const { loadout, pi } = this.#host;
    // Below the threshold nothing is mounted, so only what is on can be offered.
    const usable = new Set(isOn ? loadout.mountable().map(({ name }) => name) : pi.getActiveTools());
    for (const name of loadout.claimOf(PHASE)?.forbid ?? []) usable.delete(name);
    return catalog.tools.map(({ info }) => info.name).filter((name) => !usable.has(name));
  }

  #build() {
    const { engine } = this.#host;
    if (this.#built?.engine !== engine) {
      const router = engine.router(JSON.stringify(this.#settings().toolRouter ?? null));
      try {
        router.restore(this.#stored);
      } catch (error) {
        // A damaged entry costs its mounts, which routing makes anew.
        if (isTrap(error)) throw error;
      }
      for (const registration of this.#registrations.values()) router.register(registration);
      this.#built = { engine, router };
    }
    return this.#built;
  }

  #settings() {
    return this.#host.pi.getSettings() as { toolflow?: { routing?: unknown } | null; toolRouter?: unknown };
  }
}
