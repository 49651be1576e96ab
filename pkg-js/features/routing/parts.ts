import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Host } from "../../core/host.ts";
import type { Journal } from "./journal.ts";
import type { Mounting } from "./mounting.ts";
import type { Plugins } from "./plugins.ts";

/** What routing's hooks and commands share. */
export interface Parts {
  host: Host;
  mounting: Mounting;
  plugins: Plugins;
  journal: Journal;
  /** Runs a step of routing. If it fails, the model gets all of the user's tools, and the user is told. */
  safely<Result>(ctx: ExtensionContext | undefined, step: () => Result): Result | undefined;
}
