// `/toolflow display`.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Host } from "../../host/host.ts";
import { print } from "../../host/output.ts";
import { BUILT_IN } from "./ownership.ts";

export function report(host: Host, ctx: ExtensionContext): Promise<void> {
  const { options, inherited } = host.display;
  const { registerToolOverrides: builtIn, customToolOverrides: custom } = options;
  const json = (value: unknown) => JSON.stringify(value instanceof Map ? Object.fromEntries(value) : value);
  const keepsPisRow = (tool: string) => tool === "powershell" || builtIn.get(tool)?.enabled === false;
  const doubts = [
    options.spinnerIntervalMs < 50 &&
      "spinnerIntervalMs is under 50, which redraws the screen more than a spinner needs.",
    options.expandedBodyMaxLines === 0 && "expandedBodyMaxLines is 0, so an expanded call shows no output.",
    BUILT_IN.keys().every(keepsPisRow) && "registerToolOverrides leaves all of Pi's tools with Pi's rows.",
    options.batchToolsEnabled === false && "batchToolsEnabled is false, so tasks get no batch tools.",
    ...builtIn
      .keys()
      .map((tool) => !BUILT_IN.has(tool) && `${tool} is not one of Pi's tools: list it in customToolOverrides.`),
    ...custom
      .keys()
      .map((tool) => BUILT_IN.has(tool) && `${tool} is one of Pi's tools: list it in registerToolOverrides.`),
    ...(inherited?.problems ?? []),
  ];
  const lines = [
    ...(inherited ? [`Read from ${inherited.path}, then from toolflow.display.`] : []),
    ...Object.entries({ batchToolsEnabled: "during tasks", ...options }).map(
      ([name, value]) => name.padEnd(24) + json(value),
    ),
    ...doubts.flatMap((doubt) => (doubt ? `! ${doubt}` : [])),
  ];
  return print(ctx, lines.join("\n"));
}
