// Shows a full log to the user. Nothing here writes to the session, so none of it can reach the model.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { runSliced } from "../sliced.ts";
import { LogFile } from "./log-file.ts";
import { printTail, printWhole } from "./plain.ts";
import { printable } from "./text.ts";
import { Viewer } from "./viewer.ts";

export interface Log {
  file: string;
  title: string;
  /** As counted for the digest, which spares a pass over the file. */
  lines: number;
  bytes: number;
  isDiff?: boolean;
}

export async function showLog(ctx: ExtensionContext, { file, title, lines, bytes, isDiff }: Log): Promise<void> {
  const log = new LogFile(file);
  function* recount() {
    lines = yield* log.lineAt(log.lastPiece().start);
  }
  try {
    // Someone has edited the archive.
    if (log.size !== bytes) await runSliced(recount());
    if (!ctx.hasUI) return await printWhole(ctx, log, lines);
    if (ctx.mode !== "tui") return await printTail(ctx, log, lines, file);
    const error = await ctx.ui.custom<unknown>(
      (tui, theme, keybindings, close) =>
        new Viewer({ tui, theme, keybindings, close }, log, printable(title), lines, isDiff),
      { overlay: true, overlayOptions: { width: "100%", maxHeight: "100%", anchor: "top-left" } },
    );
    if (error) throw error;
  } finally {
    log.close();
  }
}
