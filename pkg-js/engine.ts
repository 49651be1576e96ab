// The only importer of the built module. It is loaded on first use, and again after a trap.
import { statSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import type * as Wasm from "./wasm/toolflow.cjs";

export type * from "./wasm/toolflow.cjs";

/** For queries and answers, which are objects with one key: their kind. */
export type TagOf<Tagged> = Tagged extends object ? keyof Tagged & string : never;
export type ContentOf<Tagged, Tag extends string> = Extract<Tagged, Record<Tag, unknown>>[Tag];

export const PACKAGE_ROOT = fileURLToPath(new URL("..", import.meta.url));

const require = createRequire(import.meta.url);
const BINDINGS = require.resolve("./wasm/toolflow.cjs");

/** The module cannot be loaded at all, as under a tight limit on virtual memory. */
export class EngineUnavailable extends Error {
  constructor(cause: unknown) {
    const why = String(cause).split("\n", 1).join();
    super(`its engine could not be loaded (${why}). It stands aside: nothing is guarded, masked or shortened.`, {
      cause,
    });
  }
}

/** One instance serves every session of the process, so that compiled code and the cue table are made once. */
function load(): typeof Wasm {
  try {
    // `/reload` after an update must not pair the new TypeScript with the old module.
    const { ctimeMs } = statSync(BINDINGS.replace(/\.cjs$/, "_bg.wasm"));
    if (require.cache[BINDINGS]?.exports.loadedFrom !== ctimeMs) discardModule();
    return Object.assign(require(BINDINGS), { loadedFrom: ctimeMs });
  } catch (error) {
    throw new EngineUnavailable(error);
  }
}

export function createEngine(settings: unknown): Wasm.Engine {
  return new (load().Engine)(JSON.stringify(settings ?? null));
}

/** A trap leaves the module's memory in an unknown state. V8 reports an exhausted stack as a RangeError. */
export function isTrap(error: unknown): boolean {
  return error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
}

export function discardModule(): void {
  delete require.cache[BINDINGS];
}
