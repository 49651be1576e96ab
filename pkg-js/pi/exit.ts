import type { ExtensionContext } from "@earendil-works/pi-coding-agent";

/**
 * Sets the status with which `pi -p` or `pi --mode json` exits, unless Pi has a failure of its own to report.
 * A program that embeds Pi keeps its own status: only Pi's command line gives the process this title.
 */
export function setExitCode({ mode }: ExtensionContext, code: number): void {
  if ((mode === "print" || mode === "json") && process.title === "pi") process.exitCode = code;
}
