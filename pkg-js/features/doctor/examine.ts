// Gathers the facts that the engine's doctor judges. It only reads.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CONFIG_DIR_NAME, type ExtensionContext, getAgentDir, VERSION } from "@earendil-works/pi-coding-agent";
import { ask, disk } from "../../core/disk.ts";
import { CALM, type Display } from "../../core/display.ts";
import type { Host } from "../../core/host.ts";
import { showReport } from "../../core/reports.ts";
import { storePath } from "../../core/store/files.ts";
import type { DisplayFacts, Installation, SettingsFile } from "../../engine.ts";
import { PACKAGE_ROOT } from "../../engine.ts";
import { connecting, waitForServers } from "../../pi/servers.ts";
import { extensionsOf } from "./extensions.ts";
import { storesOf } from "./stores.ts";

export async function examine(host: Host, ctx: ExtensionContext): Promise<void> {
  const { pi } = host;
  if (!ctx.hasUI) await waitForServers(host, ctx);
  const { packages, toolRouter = null } = pi.getSettings() as { packages?: unknown; toolRouter?: unknown };
  const packaged = (...path: string[]) => readFileSync(join(PACKAGE_ROOT, ...path), "utf8");
  const found: Installation = {
    version: JSON.parse(packaged("package.json")).version,
    build: packaged("pkg-js", "wasm", "stamp.txt").slice(0, 8),
    pi: VERSION,
    runtime: process.versions.bun ? `Bun ${process.versions.bun}` : `Node ${process.versions.node}`,
    git: ask(ctx.cwd, "git", ["--version"])?.replace("git version", "").trim(),
    ...searchPrograms(ctx.cwd),
    files: settingsFiles(ctx),
    toolRouter: JSON.stringify(toolRouter),
    // One that is written as an object, with no extensions, is switched off.
    packages: (Array.isArray(packages) ? packages : []).flatMap((it) =>
      it?.extensions?.length === 0 ? [] : String(it?.source ?? it),
    ),
    display: displayFacts(host),
    routing: host.routingProblems(),
    tools: pi.getAllTools().flatMap(({ name, exposure }) => (exposure === "hidden" ? [] : name)),
    connecting: connecting(host, ctx),
    extensions: extensionsOf(pi),
    templates: pi.getCommands().flatMap(({ name, source }) => (source === "prompt" ? name : [])),
    stores: await storesOf(ctx.cwd),
    debugLog: storePath("debug"),
  };
  await showReport(pi, ctx, host.engine.report({ doctor: { found, project: host.policy.project(ctx) } }, disk));
}

export function examineDisplay(host: Host, ctx: ExtensionContext): Promise<void> {
  return showReport(host.pi, ctx, host.engine.report({ display: displayFacts(host) }, disk));
}

/** Pi looks in the folder to which it downloads them, and then on the PATH. Debian calls fd fdfind. */
function searchPrograms(cwd: string) {
  const downloaded = (name: string) => join(getAgentDir(), "bin", name);
  const runs = (...programs: string[]) => programs.some((program) => ask(cwd, program, ["--version"]) !== undefined);
  return { hasRipgrep: runs(downloaded("rg"), "rg"), hasFd: runs(downloaded("fd"), "fd", "fdfind") };
}

function displayFacts({ display: { options, inherited } }: Host): DisplayFacts {
  const json = (display: Display) =>
    JSON.stringify(display, (_key, value) => (value instanceof Map ? Object.fromEntries(value) : value));
  return {
    options: json(options),
    defaults: json(CALM),
    inherited: inherited?.path,
    problems: inherited?.problems ?? [],
  };
}

function settingsFiles(ctx: ExtensionContext): SettingsFile[] {
  const folders = [
    { folder: getAgentDir(), isTrusted: true },
    { folder: join(ctx.cwd, CONFIG_DIR_NAME), isTrusted: ctx.isProjectTrusted() },
  ];
  return folders.flatMap(({ folder, isTrusted }) => {
    const path = join(folder, "settings.json");
    const text = disk.read(path);
    return text === undefined ? [] : { path, text, isTrusted };
  });
}
