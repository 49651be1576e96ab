// The two ways in which the user gives the model a file or a command's output without a tool.
import type { ExtensionContext, SessionManager } from "@earendil-works/pi-coding-agent";
import type { Message } from "./messages.ts";

type ShellMessage = Extract<Message, { role: "bashExecution" }>;

const CLOSING_TAG = "\n</file>\n";

/** Rewrites each file that an `@file` argument has put into a prompt, with its tags. The user's words follow the last. */
export function replaceFileArguments(prompt: string, replace: (path: string, text: string) => string): string {
  const end = Math.max(0, prompt.lastIndexOf(CLOSING_TAG));
  const parts = prompt.slice(0, end).split(/(?=<file name="[^\n]*">\n)/);
  const rewrite = (part: string) => {
    const path = /^<file name="([^\n]*)">\n/.exec(part)?.[1];
    return path === undefined ? part : replace(path, part);
  };
  return parts.map(rewrite).join("") + prompt.slice(end);
}

/**
 * Rewrites the record of each `!` command on its way into the session, and returns what stops that.
 *
 * No hook sees that record. `user_bash` could supply the output, but only its first answer counts, so it would run
 * here what a later extension means to run in a sandbox or on another machine.
 */
export function interceptShellMessages(ctx: ExtensionContext, rewrite: (message: ShellMessage) => ShellMessage) {
  const session = ctx.sessionManager as SessionManager;
  const original = session.appendMessage;
  let isActive = true;
  const intercept: typeof original = (message, ...more) => {
    const isSent = isActive && message.role === "bashExecution" && !message.excludeFromContext;
    return original.call(session, isSent ? rewrite(message) : message, ...more);
  };
  session.appendMessage = intercept;
  return () => {
    isActive = false;
    if (session.appendMessage === intercept) session.appendMessage = original;
  };
}
