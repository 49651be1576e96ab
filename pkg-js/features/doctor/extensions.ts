// Pi does not list its extensions, so they are known by their commands and tools.
import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { ExtensionAPI, ExtensionContext, SourceInfo } from "@earendil-works/pi-coding-agent";
import type { Host } from "../../core/host.ts";
import { type Extension, PACKAGE_ROOT } from "../../engine.ts";

export function extensionsOf(pi: ExtensionAPI): Extension[] {
  const own = [join("bundle", "toolflow.ts"), "index.ts"].map((entry) =>
    realpathSync(join(PACKAGE_ROOT, "pkg-js", entry)),
  );
  const found = new Map<string, Extension>();
  function owner({ path, source, origin, scope }: SourceInfo): Extension {
    const isInstalled = origin === "package" && scope !== "temporary";
    const extension = found.get(path) ?? {
      path: path.replaceAll("\\", "/"),
      package: isInstalled ? `${scope === "project" ? "-l " : ""}${source}` : undefined,
      isThis: existsSync(path) && own.includes(realpathSync(path)),
      commands: [],
      tools: [],
    };
    found.set(path, extension);
    return extension;
  }
  for (const { name, source, sourceInfo } of pi.getCommands()) {
    if (source === "extension") owner(sourceInfo).commands.push(name);
  }
  for (const { name, sourceInfo } of pi.getAllTools()) {
    if (sourceInfo.source !== "builtin") owner(sourceInfo).tools.push(name);
  }
  return [...found.values()];
}

export function tellName(host: Host, ctx: ExtensionContext): void {
  const commands = extensionsOf(host.pi).find(({ isThis }) => isThis)?.commands;
  const name = commands?.find((name) => name.startsWith("toolflow:"));
  if (name)
    host.warnOnce(ctx, "name", `another extension has /toolflow too, so this one is /${name}. See /${name} doctor.`);
}
