// Runs a command with Pi's own bash tool, so that the shell, its prefix and its environment are those of the model's calls.
import {
  type BashToolOptions,
  createBashTool,
  type ExtensionAPI,
  SettingsManager,
  type ToolResultEvent,
} from "@earendil-works/pi-coding-agent";
import { messageOf } from "./output.ts";

export type BashResult = Pick<ToolResultEvent, "content" | "details" | "structuredContent" | "isError">;

/** `env` holds defaults, which the user's own variables override. */
export function bashTool(pi: ExtensionAPI, cwd: string, env: NodeJS.ProcessEnv = {}) {
  // The manager expands `~`, which the plain settings still hold.
  const settings = SettingsManager.inMemory(pi.getSettings());
  return createBashTool(cwd, {
    commandPrefix: settings.getShellCommandPrefix(),
    shellPath: settings.getShellPath(),
    spawnHook: (context) => ({ ...context, env: { ...env, ...context.env } }),
  } as BashToolOptions);
}

/** The tool throws after a time-out or an abort, and if the shell cannot start. Pi makes a result of that, as this does. */
export async function runBash(tool: ReturnType<typeof bashTool>, input: object, signal: AbortSignal) {
  try {
    const result = await tool.execute("toolflow", input as { command: string }, signal);
    return { isError: false, ...result } as BashResult;
  } catch (error) {
    return { content: [{ type: "text", text: messageOf(error) }], details: undefined, isError: true } as BashResult;
  }
}

export function exitCodeOf({ structuredContent }: { structuredContent?: unknown }): number | undefined {
  return (structuredContent as { exit_code?: number } | undefined)?.exit_code;
}

/** Whether a result with no exit code is that of a command which was cut short, and not of one that never started. */
export function wasInterrupted(text: string): boolean {
  return /^Command (?:aborted|timed out after|terminated without)/.test(text.slice(text.lastIndexOf("\n") + 1));
}
