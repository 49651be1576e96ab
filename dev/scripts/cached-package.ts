import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cache } from "./toolchain.ts";

/** Installs large npm packages once, outside the checkout, and returns the folder that has their node_modules. */
export function cachedPackage(spec: string, ...more: string[]): string {
  const suffix = more.length > 0 ? `-${hash("sha1", more.join()).slice(0, 6)}` : "";
  const folder = join(cache, spec.replace(/\W+/g, "-").replace(/^-/, "") + suffix);
  if (!existsSync(join(folder, "complete"))) {
    const quietly = ["--ignore-scripts", "--no-audit", "--loglevel=error"];
    execFileSync("npm", ["install", "--prefix", folder, ...quietly, spec, ...more]);
    writeFileSync(join(folder, "complete"), "");
  }
  return folder;
}
