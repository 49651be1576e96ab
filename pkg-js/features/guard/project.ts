import { disk, placeOf } from "../../core/disk.ts";
import type { Host } from "../../core/host.ts";
import type { Engine, Guard } from "../../engine.ts";
import { Watch } from "./watch.ts";

/** The guard's state in one Pi session. It outlives a trap, after which the engine's part is built again. */
export class Project {
  readonly watch = new Watch(
    () => this.guard,
    (versions) => this.#host.store.prune(versions),
  );
  /** What the user has typed after `/toolflow allow`, by the name that is shown. Never stored, so never forged. */
  readonly allowed = new Map<string, string>();
  readonly #host: Host;
  readonly #cwd: string;
  #built: { engine: Engine; guard: Guard } | undefined;

  constructor(host: Host, cwd: string) {
    this.#host = host;
    this.#cwd = cwd;
  }

  get guard(): Guard {
    const { engine } = this.#host;
    if (this.#built?.engine !== engine) {
      const isAgentsOwn = (path: string) => this.watch.own.has(path);
      this.#built = { engine, guard: engine.guard(placeOf(this.#cwd), { ...disk, isAgentsOwn }) };
      for (const [shown, typed] of this.allowed) {
        try {
          this.#built.guard.allow(typed);
        } catch {
          // The folder is gone.
          this.allowed.delete(shown);
        }
      }
    }
    return this.#built.guard;
  }

  allow(typed: string): string {
    const shown = this.guard.allow(typed);
    this.allowed.set(shown, typed);
    return shown;
  }

  revokeAll(): void {
    this.allowed.clear();
    this.#built = undefined;
  }
}
