// The MCP servers whose tools have yet to come. With `-p`, a command runs before any has had the time to connect.
import { setTimeout } from "node:timers/promises";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { McpExposures } from "./exposures.ts";

/** As long as Pi's first prompt waits. */
const CONNECT_MS = 10_000;
const POLL_MS = 20;

/** Pi, and when it loaded this extension. */
type Loaded = { pi: ExtensionAPI; loadedAt: number };

/** By namespace. Pi tells nothing of a `direct` server, so soon after the start, one with no tools counts too. */
export function connecting({ pi, loadedAt }: Loaded, ctx: ExtensionContext): string[] {
  const pending = pi.getPendingNamespaces().map(({ namespace }) => namespace.name);
  if (performance.now() - loadedAt > CONNECT_MS || !pi.getCommands().some(({ name }) => name === "mcp")) return pending;
  const known = new Set([...pending, ...pi.getAllTools().map(({ namespace }) => namespace?.name)]);
  return [...pending, ...new McpExposures(pi, ctx).direct().filter((name) => !known.has(name))];
}

export async function waitForServers(host: Loaded, ctx: ExtensionContext, isAwaited = (_name: string) => true) {
  const deadline = performance.now() + CONNECT_MS;
  while (connecting(host, ctx).some(isAwaited) && performance.now() < deadline) await setTimeout(POLL_MS);
}
