// The end of a running tool's output, as it comes.
import { setImmediate } from "node:timers/promises";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { oneLine, plain } from "../../../ui/lines.ts";
import type { Input } from "../arguments.ts";
import { callText, textOf } from "../reports.ts";
import type { Run } from "../run.ts";
import { keyOf, showDialog } from "./dialog.ts";

const WIDGET = "toolflow-tool";
const MOST_ROWS = 10;
const LONGEST_ROW = 500;
const REDRAW_MS = 100;

/** Starts the run, and where there is a UI, shows it until it has ended. */
export async function runInView(ctx: ExtensionContext, run: Run, name: string, input: Input): Promise<void> {
  if (!ctx.hasUI) return run.start();
  const call = callText(input);
  let seen: { partial: Run["partial"]; rows: string[] } = { partial: undefined, rows: [] };
  /** However fast updates come, only those that are drawn are read. */
  function latest(): string[] {
    const { partial } = run;
    if (partial && partial !== seen.partial) {
      const rows = textOf(partial).split("\n").slice(-MOST_ROWS);
      seen = { partial, rows: rows.map((row) => plain(row.slice(0, LONGEST_ROW))) };
    }
    return seen.rows;
  }

  let redraw = () => {};
  const timer = setInterval(() => redraw(), REDRAW_MS).unref();
  try {
    if (ctx.mode !== "tui") {
      let sent: string[] | undefined;
      const { ui } = ctx;
      redraw = () => {
        if (sent === latest()) return;
        sent = latest();
        ui.setWidget(WIDGET, [`Running ${oneLine(name)}. /tool --abort stops it.`, ...sent]);
      };
      run.start();
      await run.outcome;
      return ui.setWidget(WIDGET, undefined);
    }
    // Only once the view is up, since it would cover a question that the tool asked before.
    setImmediate().then(run.start);
    await showDialog(ctx, ({ tui, theme, keys, close }) => {
      redraw = () => tui.requestRender();
      run.outcome.then(() => close());
      return {
        hints: () => [run.isAborted ? ["…", "aborting"] : [keyOf(keys, "cancel"), "abort"]],
        press: (data) => (keys.matches(data, "tui.select.cancel") ? run.abort() : undefined),
        paint: (_width, height) => [
          `${theme.fg("accent", `${Math.floor(run.milliseconds / 1000)} s`)} ${theme.bold(oneLine(name))} ${theme.fg("muted", call)}`,
          ...latest().slice(1 - height),
        ],
      };
    });
  } finally {
    clearInterval(timer);
  }
}
