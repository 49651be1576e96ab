import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cache } from "./toolchain.ts";

/** Installs a large npm package once, outside the checkout, and returns the folder that has its node_modules. */
export function cachedPackage(spec: string): string {
  const folder = join(cache, spec.replace(/\W+/g, "-").replace(/^-/, ""));
  if (!existsSync(join(folder, "complete"))) {
    execFileSync("npm", ["install", "--prefix", folder, "--ignore-scripts", "--no-audit", "--loglevel=error", spec]);
    writeFileSync(join(folder, "complete"), "");
  }
  return folder;
}
