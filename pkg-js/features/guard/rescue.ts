// Versions of protected files that exist only in memory, because the disk was full or the engine failed after a call.
import { posix } from "node:path";
import { Displaced } from "../../core/store/displaced.ts";
import type { Version } from "../../core/versions.ts";

interface Held {
  root: string;
  path: string;
  version: Version;
  isTold?: boolean;
}

export class Rescue {
  readonly #held = new Set<Held>();

  hold(root: string, path: string, version: Version | undefined): void {
    if (version?.content) this.#held.add({ root, path, version });
  }

  /** Stores what there is room for, and returns a line for each file of which there is news. */
  save(): string[] {
    return [...this.#held].flatMap((held) => {
      const name = posix.relative(held.root, held.path);
      try {
        const copy = new Displaced(held.root).keep(held.path, held.version, "as it was before a call");
        this.#held.delete(held);
        return `ToolFlow's guard has saved ${name}. Its earlier version is at ${copy}`;
      } catch {
        if (held.isTold) return [];
        held.isTold = true;
        return `The earlier ${name} is only in memory. Free some disk space before Pi ends, and it is saved.`;
      }
    });
  }
}
