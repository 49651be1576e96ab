import { setImmediate } from "node:timers/promises";

/** Long work that yields, between short steps, how far it has come (0 to 1). */
export type Steps<Result> = Generator<number, Result>;

/** How long the work may hold up the terminal at a time. */
const SLICE_MS = 8;

/**
 * Runs `steps` to its end or until `signal` aborts. Work that fits in one slice is done before this returns,
 * so a key that was typed ahead sees its outcome.
 */
export async function runSliced(steps: Steps<void>, signal?: AbortSignal, onPause?: (progress: number) => void) {
  let sliceEnd = performance.now() + SLICE_MS;
  for (const progress of steps) {
    if (performance.now() < sliceEnd) continue;
    onPause?.(progress);
    await setImmediate();
    if (signal?.aborted) return;
    sliceEnd = performance.now() + SLICE_MS;
  }
}
