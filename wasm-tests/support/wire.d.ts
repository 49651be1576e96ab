// What the benchmarks use of wire.js.
export function serve(script: unknown[]): Promise<{
  url: string;
  requests: { usage: Record<"fresh" | "written" | "read", number> }[];
  close(): void;
}>;
