import type { Extension } from "@earendil-works/pi-coding-agent";

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

export function rounded(value: number): number {
  return Number(value.toPrecision(3));
}

export async function millisecondsOf(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Adds the time that the extensions spend in their hooks, or in the chosen ones, to the returned clock. */
export function clockHooks(
  extensions: Extension[],
  isChosen = (_event: string, _index: number) => true,
): { ms: number } {
  const clock = { ms: 0 };
  for (const [event, handlers] of extensions.flatMap((extension) => [...extension.handlers])) {
    for (const [index, handler] of handlers.entries()) {
      if (!isChosen(event, index)) continue;
      handlers[index] = async (...args) => {
        const start = performance.now();
        try {
          return await handler(...args);
        } finally {
          clock.ms += performance.now() - start;
        }
      };
    }
  }
  return clock;
}
