// Pi's tools, as the engine is told of them.
import type { ToolInfo } from "@earendil-works/pi-coding-agent";
import { LOADER } from "../../core/names.ts";
import type { Exposure, ToolSpec } from "../../engine.ts";
import type { McpExposures } from "../../pi/exposures.ts";

/** By name too, since an extension can replace them. */
const PIS_OWN = new Set(["read", "bash", "powershell", "edit", "write", "grep", "find", "ls"]);
/** They belong to no one server, and Pi gives them the widest exposure among the servers. */
const RESOURCE_TOOLS = new Set(["list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource"]);

export class Catalog {
  #all: ToolInfo[];
  readonly tools: { info: ToolInfo; exposure: Exposure }[];
  /** The names of those that Pi declares unless routing unmounts them. */
  readonly direct: string[];
  /** False when `--tools` or `--exclude-tools` leaves the model no way to get a tool back. */
  readonly hasLoader: boolean;

  constructor(all: ToolInfo[], readExposures: () => McpExposures) {
    this.#all = all;
    const ownPath = all.find(({ name }) => name === LOADER)?.sourceInfo.path;
    this.hasLoader = ownPath !== undefined;
    this.tools = all.flatMap((info) =>
      info.exposure === "hidden" ? [] : { info, exposure: exposureOf(info, ownPath) },
    );
    let configured: McpExposures | undefined;
    for (const tool of this.tools) {
      const { namespace, name } = tool.info;
      if (tool.exposure !== "deferred" || !(namespace || RESOURCE_TOOLS.has(name))) continue;
      configured ??= readExposures();
      const isCodemode = namespace ? configured.isCodemode(namespace.name, name) : configured.areAllCodemode();
      if (isCodemode) tool.exposure = "codemode";
    }
    this.direct = this.tools.filter(({ exposure }) => exposure === "direct").map(({ info }) => info.name);
  }

  /** Pi hands out the same objects until a tool is registered again. */
  isOf(all: ToolInfo[]): boolean {
    const isSame = (now: ToolInfo, at: number) => {
      const was = this.#all[at];
      return (
        was?.name === now.name &&
        was.exposure === now.exposure &&
        was.description === now.description &&
        was.parameters === now.parameters
      );
    };
    if (all !== this.#all && !(all.length === this.#all.length && all.every(isSame))) return false;
    // One look at the tools is asked about several times.
    this.#all = all;
    return true;
  }

  /** Whether the text of the extra tools is shorter than `characters`. */
  isSmallerThan(characters: number): boolean {
    let left = characters;
    for (const tool of this.tools) {
      if (tool.exposure === "core") continue;
      const { name, description, parameters } = specOf(tool);
      left -= name.length + description.length + parameters.length;
      if (left < 0) return false;
    }
    return true;
  }

  specs(): ToolSpec[] {
    return this.tools.map(specOf);
  }
}

/** Tools that ask the user or lead to other tools are needed on no prompt's evidence, so they count as core. */
function exposureOf({ name, exposure, namespace, reachesTools, sourceInfo }: ToolInfo, ownPath?: string): Exposure {
  const isPis = PIS_OWN.has(name) || (sourceInfo.source === "builtin" && !namespace);
  // pi-mcp-adapter's gateway does not say that it leads to other tools.
  if (isPis || reachesTools || name === "mcp" || exposure === "model-only" || sourceInfo.path === ownPath)
    return "core";
  return exposure as Exposure;
}

function specOf({ info, exposure }: Catalog["tools"][number]): ToolSpec {
  const text = (value: unknown) => (typeof value === "string" ? value : "");
  return {
    name: info.name,
    server: text(info.namespace?.name),
    serverDescription: text(info.namespace?.description),
    description: text(info.description),
    parameters: schemaText(info.parameters),
    exposure,
    destructive: info.annotations?.destructiveHint === true,
  };
}

function schemaText(schema: unknown): string {
  try {
    return JSON.stringify(schema) ?? "{}";
  } catch {
    // It is circular or endlessly deep. With no text the engine takes it for one that cannot be declared.
    return "";
  }
}
