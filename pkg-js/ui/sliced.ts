import { setImmediate } from "node:timers/promises";

/** Long work that yields, between short steps, how far it has come (0 to 1) if it knows. */
export type Steps<Result, Progress = number> = Generator<Progress, Result>;

interface Slicing<Progress> {
  signal?: AbortSignal;
  onPause?(progress: Progress): void;
  /** How long the work may hold up the terminal at a time. */
  sliceMs?: number;
}

/**
 * Runs `steps` to its end or until `signal` aborts. Work that fits in one slice is done before this returns,
 * so a key that was typed ahead sees its outcome.
 */
export async function runSliced<Progress>(steps: Steps<void, Progress>, slicing: Slicing<Progress> = {}) {
  const { signal, onPause, sliceMs = 8 } = slicing;
  let sliceEnd = performance.now() + sliceMs;
  for (const progress of steps) {
    if (performance.now() < sliceEnd) continue;
    onPause?.(progress);
    await setImmediate();
    if (signal?.aborted) return;
    sliceEnd = performance.now() + sliceMs;
  }
}
