import { setTimeout } from "node:timers/promises";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

/** As long as Pi's first prompt waits for its servers. */
const CONNECT_WAIT_MS = 10_000;

/** The MCP servers whose tools have yet to come, by namespace. */
export function connecting(pi: ExtensionAPI): string[] {
  return pi.getPendingNamespaces().map(({ namespace }) => namespace.name);
}

/** Waits for those servers to connect or fail. With `-p`, a command runs before any has had the time. */
export async function waitForServers(pi: ExtensionAPI, names = connecting(pi)): Promise<void> {
  const awaited = pi.getPendingNamespaces().filter(({ namespace }) => names.includes(namespace.name));
  if (awaited.length === 0) return;
  const done = new AbortController();
  const limit = setTimeout(CONNECT_WAIT_MS, undefined, { signal: done.signal }).catch(() => {});
  await Promise.race([Promise.allSettled(awaited.map(({ ready }) => ready)), limit]);
  done.abort();
}
