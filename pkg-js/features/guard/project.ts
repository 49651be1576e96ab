import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Host } from "../../core/host.ts";
import type { Engine, Guard } from "../../engine.ts";
import { Watch } from "./watch.ts";

/** The guard's state in one Pi session. It outlives a trap, after which the engine's part is built again. */
export class Project {
  readonly watch = new Watch(
    () => this.guard,
    (versions) => this.#host.store.prune(versions),
  );
  readonly #host: Host;
  readonly #ctx: ExtensionContext;
  #built: { engine: Engine; allowed: string; guard: Guard } | undefined;

  constructor(host: Host, ctx: ExtensionContext) {
    this.#host = host;
    this.#ctx = ctx;
    host.policy.disk.isAgentsOwn = (path) => this.watch.own.has(path);
  }

  get guard(): Guard {
    const { engine, policy } = this.#host;
    const project = policy.project(this.#ctx);
    const allowed = project.allowed.join("\0");
    if (this.#built?.engine !== engine || this.#built.allowed !== allowed) {
      this.#built = { engine, allowed, guard: engine.guard(project, policy.disk) };
    }
    return this.#built.guard;
  }
}
