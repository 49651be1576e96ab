// How a task's phases take part in a rollback.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { RollbackTarget } from "../../engine.ts";

export interface Phases {
  names(): string[];
  /** With no name: the phase or task that the call with this record may belong to. */
  start(name: string, record: string | undefined, ctx: ExtensionContext): RollbackTarget | undefined;
  /** The id under which the task knows the last restore. */
  lastRestore(): string | undefined;
  /** Moves the task with its files, and returns what there is to say of that. With no visit, the last restore is reversed. */
  follow(visit: number | undefined, restore: string, ctx: ExtensionContext): string[];
}
