// Pi gives an extension the schemas of the tools, and only an active tool's `prepareLoadout` the tools themselves.
// So a helper is registered, which activates it, and in the same tick is registered again as hidden, which is the
// nearest that Pi has to unregistering. No request and no other extension's handler can come between the two.
import * as sdk from "@earendil-works/pi-coding-agent";
import { bashTool } from "./bash.ts";

export type Tool = sdk.ToolLoadout["registered"][number];

export const HELPER = "toolflow_manual";
const NO_PARAMETERS = { type: "object", properties: {} } as unknown as sdk.ToolDefinition["parameters"];

type Reach = { pi: sdk.ExtensionAPI; loadout: { unchangedBy(work: () => void): void } };

/** Every tool that is not hidden, by name. */
export function reachTools({ pi, loadout }: Reach, cwd: string): Map<string, Tool> {
  let registered: readonly Tool[] | undefined;
  const helper: sdk.ToolDefinition = {
    name: HELPER,
    label: HELPER,
    description: "Lets /tool reach the other tools.",
    parameters: NO_PARAMETERS,
    execute: () => Promise.reject(new Error(`${HELPER} is not for calling.`)),
    prepareLoadout(tools) {
      registered = tools.registered;
      return { hiddenDeclarations: [HELPER] };
    },
  };
  loadout.unchangedBy(() => {
    pi.registerTool({ ...helper, exposure: "model-only" });
    pi.registerTool({ ...helper, exposure: "hidden" });
  });
  const listed = new Map(pi.getAllTools().map((tool) => [tool.name, tool]));
  // `--tools` has kept the helper out. Pi's own tools can be made anew, unless an extension has replaced them.
  const tools = registered ?? builtIn(pi, cwd).filter(({ name }) => listed.get(name)?.sourceInfo.source === "builtin");
  return new Map(tools.filter(({ name }) => listed.get(name)?.exposure !== "hidden").map((tool) => [tool.name, tool]));
}

function builtIn(pi: sdk.ExtensionAPI, cwd: string): Tool[] {
  const settings = sdk.SettingsManager.inMemory(pi.getSettings());
  return [
    sdk.createReadTool(cwd, { autoResizeImages: settings.getImageAutoResize() }),
    bashTool(pi, cwd),
    ...[sdk.createPowerShellTool, sdk.createEditTool, sdk.createWriteTool].map((create) => create(cwd)),
    ...[sdk.createGrepTool, sdk.createFindTool, sdk.createLsTool].map((create) => create(cwd)),
  ] as Tool[];
}
