// `/toolflow` with no argument.
import type { Host } from "../../host/host.ts";
import type { Library } from "./library.ts";

export function register(host: Host): void {
  const loadedAt = Date.now();
  let library: Library | undefined;
  host.commands.setBare(async (ctx, help) => {
    const { Library, open } = await import("./open.ts");
    library ??= new Library(host.pi, loadedAt);
    await open(host, library, ctx, help);
  });
}
