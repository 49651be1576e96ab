// Text for the user, in each of Pi's modes. None of it reaches the model.
import { Writable } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";

/** The answer to a command. */
export async function print(ctx: ExtensionContext, text: string): Promise<void> {
  if (ctx.hasUI) return ctx.ui.notify(inert(text), "info");
  // In JSON mode, standard output is the event stream. In print mode Pi points `process.stdout.write`
  // at standard error to keep stray logging out of its answer, and here this text is the answer.
  const stream = ctx.mode === "print" ? process.stdout : process.stderr;
  // The listener stays, because Pi flushes the same pipe as it exits. An earlier load of this file may have added it.
  if (!stream.listeners("error").some(({ name }) => name === ignoreClosedPipe.name))
    stream.on("error", ignoreClosedPipe);
  const error = await new Promise((done) => Writable.prototype.write.call(stream, `${inert(text)}\n`, "utf8", done));
  pipe.isClosed = Boolean(error);
}

export const pipe = { isClosed: false };

/** A reader such as `head` closes the pipe when it has had enough. Unheard, that error would crash Pi. */
function ignoreClosedPipe(error: NodeJS.ErrnoException): void {
  if (error.code !== "EPIPE") throw error;
}

export function warn(ctx: ExtensionContext, text: string): void {
  if (ctx.hasUI) ctx.ui.notify(inert(text), "warning");
  else console.error(inert(text));
}

/** A question that opens by itself may get the Enter of a message that was being typed, so No comes first. */
export async function confirmUnbidden(ctx: ExtensionContext, question: string, text: string): Promise<boolean> {
  if (ctx.mode !== "tui") return ctx.ui.confirm(inert(question), inert(text));
  return (await ctx.ui.select(inert(`${question}\n${text}`), ["No", "Yes"], { blockedKind: "permission" })) === "Yes";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Text from tools, files or the model must not act on the terminal. */
export function inert(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, "");
}
