import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Host } from "../../core/host.ts";
import { Records } from "../../core/store/analytics.ts";
import { messageOf } from "../../pi/output.ts";
import { watchCalls } from "./calls.ts";
import { addCommands } from "./commands.ts";
import { Journal } from "./journal.ts";
import { registerLoader } from "./loader.ts";
import { Mounting } from "./mounting.ts";
import type { Parts } from "./parts.ts";
import { Plugins } from "./plugins.ts";
import { routePrompts } from "./prompts.ts";

export function register(host: Host): void {
  let session: ExtensionContext | undefined;
  const warn = (ctx: ExtensionContext | undefined, topic: string, message: string) => {
    const context = ctx ?? session;
    if (context) host.warnOnce(context, topic, message);
  };
  const mounting = new Mounting(host);
  const records = new Records(host, (error) =>
    warn(undefined, "analytics", `tool analytics could not be saved (${messageOf(error)}).`),
  );
  const parts: Parts = {
    host,
    mounting,
    plugins: new Plugins(host, mounting),
    journal: new Journal(host, mounting, records),
    safely(ctx, step) {
      try {
        return step();
      } catch (error) {
        host.recover(error);
        mounting.withdraw();
        warn(ctx, "routing", `routing failed (${messageOf(error)}), so the model has all of your tools.`);
        return undefined;
      }
    },
  };

  host.pi.on("session_start", (_event, ctx) => {
    session = ctx;
  });
  host.pi.on("session_shutdown", () => {
    records.flush();
    session = undefined;
  });
  host.forecasts.push((task) => mounting.forecast(task));
  host.routingProblems = () => (mounting.refresh().isEnabled ? parts.plugins.allProblems() : []);
  registerLoader(parts);
  routePrompts(parts);
  watchCalls(parts);
  addCommands(parts, records);
}
