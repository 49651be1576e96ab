// The display options in force: a preset, then pi-minimal-toolcall's config.json, then `toolflow.display`.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { getAgentDir } from "@earendil-works/pi-coding-agent";
import { createEngine, type DisplaySettings, type Preset, type ToolOverride } from "../engine.ts";
import { messageOf } from "../pi/output.ts";
import type { Runtime } from "./runtime.ts";

export type Display = { [Key in keyof DisplaySettings]-?: NonNullable<DisplaySettings[Key]> };

export const CALM: Display = {
  enabled: true,
  overlay: true,
  preset: "calm",
  toolsExpandedByDefault: false,
  hiddenThinkingLabel: "thinking",
  groupingMode: "proximity",
  showArgOnSummary: "single-only",
  showDiffSuffix: true,
  showErrorMark: true,
  writeExpandMode: "content",
  expandedBodyMaxLines: 200,
  spinnerFrames: [..."⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"],
  spinnerIntervalMs: 80,
  registerToolOverrides: new Map<string, ToolOverride>(),
  customToolOverrides: new Map<string, ToolOverride>(),
  batchToolsEnabled: false,
  debug: false,
};

const PRESETS: Record<Preset, Partial<Display>> = {
  calm: {},
  verbose: {
    toolsExpandedByDefault: true,
    showArgOnSummary: "always",
    writeExpandMode: "both",
    expandedBodyMaxLines: 1000,
  },
  minimal: { hiddenThinkingLabel: "", showArgOnSummary: "never", showDiffSuffix: false, showErrorMark: false },
};

export interface DisplayReading {
  options: Display;
  /** pi-minimal-toolcall's file, if there is one, and what was wrong with it. */
  inherited?: { path: string; problems: string[] };
}

/** With nothing to validate, the module stays unloaded. */
export function readDisplay(runtime: Runtime): DisplayReading {
  const isSet = (runtime.userSettings as { display?: unknown } | undefined)?.display !== undefined;
  const path = join(getAgentDir(), "extensions", "pi-minimal-toolcall", "config.json");
  const file = existsSync(path) ? readInherited(path) : undefined;
  const layers = [file?.settings ?? {}, (isSet && runtime.settings.display) || {}];
  const given = layers.flatMap((layer) => Object.entries(layer)).filter(([, value]) => value !== undefined);
  const chosen: Partial<Display> = Object.fromEntries(given);
  const options = { ...CALM, ...PRESETS[chosen.preset ?? "calm"], ...chosen };
  for (const key of ["registerToolOverrides", "customToolOverrides"] as const) {
    options[key] = new Map(layers.flatMap((layer) => [...(layer[key] ?? [])]));
  }
  return { options, inherited: file && { path, problems: file.problems } };
}

function readInherited(path: string): { settings?: DisplaySettings; problems: string[] } {
  try {
    const text = readFileSync(path, "utf8").trim() || "{}";
    const display = JSON.parse(text, (key, value) => (/^(_comment|\$schema$|version$)/.test(key) ? undefined : value));
    const engine = createEngine({ display });
    const { settings, problems } = engine.configuration();
    engine.free();
    return { settings: settings.display, problems: problems.map((it) => it.replace(/^toolflow\.display[.:] ?/, "")) };
  } catch (error) {
    return { problems: [messageOf(error)] };
  }
}
