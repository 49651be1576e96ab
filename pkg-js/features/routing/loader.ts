// The tool with which the model mounts others. It is declared only while routing is on.
import type { ToolDefinition } from "@earendil-works/pi-coding-agent";
import { LOADER } from "../../core/names.ts";
import type { Loaded, Wanted } from "../../engine.ts";
import type { Parts } from "./index.ts";

const PARAMETERS = {
  type: "object",
  properties: {
    names: { type: "array", items: { type: "string" }, description: "Tools or servers" },
    query: { type: "string", description: "Or what you need to do" },
  },
};

export function registerLoader({ host, mounting, journal, safely }: Parts): void {
  function apply({ mounted, text }: Loaded): string {
    const before = new Set(host.pi.getActiveTools());
    mounting.apply(false);
    journal.modelMounted(mounted.filter((name) => !before.has(name)));
    return text;
  }

  host.pi.registerTool({
    name: LOADER,
    label: "Mount tools",
    description: "Load more tools, callable from your next turn. Ask for all you need at once.",
    parameters: PARAMETERS as ToolDefinition["parameters"],
    exposure: "model-only",
    defaultActive: false,
    annotations: { readOnlyHint: true, openWorldHint: false },
    // So that Pi waits for servers that are still connecting.
    reachesTools: () => "all",
    prepareArguments(given) {
      // Models write one name without its list, and guess the key.
      const { names, name, server, tools, query } = (given ?? {}) as Record<string, unknown>;
      return { names: [names, name, server, tools].flatMap((value) => value ?? []), query: query ?? "" };
    },
    directCallError: (name) =>
      safely(undefined, () => {
        const loaded = mounting.isRouting ? mounting.current().loadCalled(name) : undefined;
        return loaded && apply(loaded);
      }),
    async execute(_id, wanted, _signal, _onUpdate, ctx) {
      const loaded = safely(ctx, () => {
        const loaded = mounting.current().load(wanted as Wanted);
        apply(loaded);
        return loaded;
      });
      const text = loaded?.text ?? "Routing has failed, so all of the user's tools are on from your next turn.";
      if (loaded?.mounted.length === 0) throw new Error(text);
      return { content: [{ type: "text", text }], details: { mounted: loaded?.mounted ?? [] } };
    },
  });
}
