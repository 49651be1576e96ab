// Mounts the batch tools. They are registered only when first wanted, so most sessions never load them.
import { BATCH_TOOLS } from "../../core/batch.ts";
import { READERS } from "../../core/calls.ts";
import type { Host } from "../../core/host.ts";
import type { Claim } from "../../core/loadout.ts";
import { definitionOf } from "./tools.ts";

const OWNER = "batch";

export function register(host: Host): void {
  const { pi, loadout } = host;
  const ours = new Set<string>();
  // Their schemas cost more than they save with a model that makes parallel calls.
  const isWanted = () => host.display.options.batchToolsEnabled;
  const isFree = (name: string) => ours.has(name) || !pi.getAllTools().some((tool) => tool.name === name);
  /** Pi runs an item only if its tool is active, so that is where a batch tool fits. */
  const fitting = (active: string[]) =>
    [...BATCH_TOOLS].filter(([name, base]) => active.includes(base) && isFree(name)).map(([name]) => name);

  function claim(next: Claim): void {
    if (JSON.stringify(loadout.claimOf(OWNER)) !== JSON.stringify(next)) loadout.claim(OWNER, next);
  }

  function mount(): void {
    const phase = host.phase.current;
    if (!isWanted()) {
      loadout.withdraw(OWNER);
      return;
    }
    // A phase names its own tools. Outside one, Pi has these two off.
    const searches = phase ? [] : ["grep", "find"];
    claim({ ...loadout.claimOf(OWNER), mount: searches });
    const names = fitting(pi.getActiveTools());
    for (const name of names.filter((name) => !ours.has(name))) {
      pi.registerTool(definitionOf(name));
      ours.add(name);
      // Each item is checked as a call of its own. Another extension's tool of this name gets no such trust.
      READERS.add(name);
    }
    claim({ mount: searches, require: names });
  }

  host.phase.onChange(mount);
  pi.on("session_start", mount);
  pi.on("session_tree", mount);
  pi.on("before_agent_start", mount);
  pi.on("session_shutdown", () => {
    for (const name of ours) READERS.delete(name);
  });
  host.forecasts.push((_task, active) => (isWanted() ? { require: fitting(active) } : {}));
}
