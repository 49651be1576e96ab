import type { Checks } from "./checks.ts";
import type { Flow } from "./flow.ts";
import type { Workspace } from "./workspace.ts";

/** What the steps of a task work with. */
export interface Work {
  flow: Flow;
  workspace: Workspace;
  checks: Checks;
}
