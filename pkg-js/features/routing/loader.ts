// The tool with which the model mounts others. It is declared only while routing is on.
import type { ToolDefinition } from "@earendil-works/pi-coding-agent";
import { LOADER } from "../../core/names.ts";
import type { RouterEvent, RouterUpdate, Wanted } from "../../engine.ts";
import type { Parts } from "./parts.ts";

const PARAMETERS = {
  type: "object",
  properties: {
    names: { type: "array", items: { type: "string" }, description: "Tools or servers" },
    query: { type: "string", description: "Or what you need to do" },
  },
};

export function registerLoader({ host, mounting, journal, safely }: Parts): void {
  function mount(event: RouterEvent): RouterUpdate {
    const before = new Set(host.pi.getActiveTools());
    mounting.refresh();
    const update = mounting.send(event);
    mounting.apply(false);
    journal.modelMounted(update.tools.filter((name) => !before.has(name)));
    return update;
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
      safely(undefined, () => (mounting.isRouting ? mount({ unmountedCall: name }).text : undefined)),
    async execute(_id, wanted, _signal, _onUpdate, ctx) {
      const loaded = safely(ctx, () => mount({ load: wanted as Wanted }));
      const text = loaded?.text ?? "Routing has failed, so all of the user's tools are on from your next turn.";
      if (loaded?.tools.length === 0) throw new Error(text);
      return { content: [{ type: "text", text }], details: { mounted: loaded?.tools ?? [] } };
    },
  });
}
