// What a call would do, and what the user has allowed in this Pi session. The engine gives the verdicts.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Analysis, Disk, GuardedProject, Place, PolicyRequest } from "../engine.ts";
import { callOf } from "./calls.ts";
import { disk, placeOf } from "./disk.ts";
import type { Runtime } from "./runtime.ts";
import type { Call } from "./stages.ts";

export class Policy {
  /** The paths that the guard is lifted from, by the name that is shown. Never stored, so never forged. */
  readonly allowed = new Map<string, string[]>();
  /** With what this session knows of whose a file is. */
  readonly disk: Disk = { ...disk };
  readonly #runtime: Runtime;
  #place: Place | undefined;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    runtime.pi.on("session_start", () => {
      this.#place = undefined;
      this.allowed.clear();
    });
  }

  project(ctx: ExtensionContext): GuardedProject {
    this.#place ??= placeOf(ctx.cwd);
    return { place: this.#place, allowed: [...this.allowed.values()].flat() };
  }

  /** For the pipeline alone. Stages use `call.analysis()`. */
  analyse(call: Pick<Call, "toolName" | "input">, ctx: ExtensionContext): Analysis {
    const { pi, engine } = this.#runtime;
    return engine.analyse(callOf(pi, call), this.project(ctx).place, disk);
  }

  query(request: PolicyRequest, ctx: ExtensionContext) {
    return this.#runtime.engine.policy(request, this.project(ctx), this.disk);
  }
}
