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
  const host = new (await import("./core/host.ts")).Host(pi);
  const features = [
    import("./features/dehydrate/index.ts"),
    import("./features/secrets/index.ts"),
    import("./features/read-cache/index.ts"),
    import("./features/guard/index.ts"),
    // After the guard, so that a read-only phase finds protected files already put back.
    import("./features/workflow/index.ts"),
    import("./features/undo/index.ts"),
    import("./features/routing/index.ts"),
    import("./features/rows/index.ts"),
    // After the workflow, since it follows the tools that a phase has mounted.
    import("./features/batch/index.ts"),
    import("./features/overlay/index.ts"),
    import("./features/inspect/index.ts"),
    import("./features/manual/index.ts"),
    import("./features/doctor/index.ts"),
    // Last, so that it sees what the others have changed for the next request.
    import("./features/shed/index.ts"),
  ];
  for (const { register } of await Promise.all(features)) register(host);
}
