// The exposure that the user gave each MCP server. Pi registers the tools of `codemode` and `deferred` servers
// alike, as `deferred`, so only the configuration tells the two apart.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  CONFIG_DIR_NAME,
  type ExtensionAPI,
  type ExtensionContext,
  getAgentDir,
} from "@earendil-works/pi-coding-agent";

interface Entry {
  enabled?: boolean;
  exposure?: string;
  toolExposure?: Record<string, string>;
}

/** As Pi writes a name into a tool's. */
const identifier = (name: string) => name.replace(/[^\w*]/g, "_");

export class McpExposures {
  /** By namespace. */
  readonly #servers = new Map<string, Entry>();

  constructor(pi: ExtensionAPI, ctx: ExtensionContext | undefined) {
    const folders = [getAgentDir(), ...(ctx?.isProjectTrusted() ? [join(ctx.cwd, CONFIG_DIR_NAME)] : [])];
    const registered = pi.getMcpServers().map(({ name, config }) => [name, config] as const);
    for (const [name, config] of [...registered, ...folders.flatMap(serversIn)]) {
      const namespace = `mcp__${identifier(name)}`;
      // An entry that says nothing of how to connect changes the one before it.
      const base = ["command", "url", "type"].some((key) => key in config) ? {} : this.#servers.get(namespace);
      const { enabled, exposure, toolExposure } = { ...base, ...config } as Entry;
      this.#servers.set(namespace, { enabled, exposure, toolExposure });
    }
  }

  /** For a tool that Pi lists as `deferred`. One from anywhere but a configured server is what it says. */
  isCodemode(namespace: string, tool: string): boolean {
    const server = this.#servers.get(namespace);
    if (!server) return false;
    const own = tool.slice(namespace.length + 2);
    const overrides = Object.entries(server.toolExposure ?? {}).map(([key, to]) => [identifier(key), to] as const);
    const matches = ([key]: readonly [string, string]) => new RegExp(`^${key.replace(/\*+/g, ".*")}$`).test(own);
    const [, exposure = server.exposure] = overrides.find(([key]) => key === own) ?? overrides.find(matches) ?? [];
    return exposure !== "deferred";
  }

  /** The namespaces of the servers that are enabled and `direct`. */
  direct(): string[] {
    return [...this.#servers].flatMap(([name, it]) => (it.enabled !== false && it.exposure === "direct" ? name : []));
  }

  areAllCodemode(): boolean {
    return [...this.#servers.values()].every(({ exposure }) => exposure !== "deferred");
  }

  hasDeferred(namespace: string): boolean {
    const { exposure, toolExposure } = this.#servers.get(namespace) ?? {};
    return [exposure, ...Object.values(toolExposure ?? {})].includes("deferred");
  }
}

function serversIn(folder: string): (readonly [string, object])[] {
  try {
    const { mcpServers } = JSON.parse(readFileSync(join(folder, "mcp.json"), "utf8").replace(/^\ufeff/, ""));
    return Object.entries<object>(mcpServers).filter(([, config]) => config instanceof Object);
  } catch {
    // There is none, or Pi has reported what is wrong with it.
    return [];
  }
}
