import { type ExtensionAPI, VERSION } from "@earendil-works/pi-coding-agent";

export type * from "./features/routing/types.ts";

const OLDEST_PI = "1.11";

export default async function toolflow(pi: ExtensionAPI): Promise<void> {
  if (VERSION.localeCompare(OLDEST_PI, "en", { numeric: true }) < 0) {
    pi.on("session_start", (_event, ctx) => {
      const message = `ToolFlow needs Pi ${OLDEST_PI} or later, and this is Pi ${VERSION}. It is off until you update Pi.`;
      if (ctx.hasUI) ctx.ui.notify(message, "warning");
      else console.error(message);
    });
    return;
  }
  // Imported only now, because an older Pi may lack what these modules import from it.
  const [
    { Host },
    dehydrate,
    guard,
    workflow,
    routing,
    rows,
    batch,
    overlay,
    readCache,
    inspect,
    ledger,
    manual,
    doctor,
  ] = await Promise.all([
    import("./host/host.ts"),
    import("./features/dehydrate/index.ts"),
    import("./features/guard/index.ts"),
    import("./features/workflow/index.ts"),
    import("./features/routing/index.ts"),
    import("./features/rows/index.ts"),
    import("./features/batch/index.ts"),
    import("./features/overlay/index.ts"),
    import("./features/read-cache/index.ts"),
    import("./features/inspect/index.ts"),
    import("./features/ledger/index.ts"),
    import("./features/manual/index.ts"),
    import("./features/doctor/index.ts"),
  ]);

  const host = new Host(pi);
  dehydrate.register(host);
  readCache.register(host);
  ledger.register(host);
  // After the digests, so that what the guard adds to a result is never digested away.
  guard.register(host);
  // After the guard, so that a read-only phase finds protected files already put back.
  workflow.register(host);
  // After the workflow, so that a call which its phase refuses is not charged for.
  routing.register(host);
  rows.register(host);
  // After the workflow, since it follows the tools that a phase has mounted.
  batch.register(host);
  overlay.register(host);
  inspect.register(host);
  manual.register(host);
  doctor.register(host);
}
