// The stamp ties the committed module to the sources it was built from. Git keeps no file times, so it is a hash.
import { createHash } from "node:crypto";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BUNDLE, bundleOf } from "./bundle.ts";

export const STAMP_FILE = "pkg-js/wasm/stamp.txt";

/** Whether the module and the bundle were built from the sources as they are now. */
export function isCurrent(root: string): boolean {
  const read = (path: string) => readFileSync(join(root, path), "utf8");
  return read(STAMP_FILE) === stampOf(root) && read(BUNDLE) === bundleOf(root);
}

export function stampOf(root: string): string {
  const inputs = ["Cargo.toml", "Cargo.lock", "src/**/*.*", "pkg-js/wasm/toolflow*"];
  const files = globSync(inputs, { cwd: root }).map((file) => file.replaceAll("\\", "/"));
  const hash = createHash("sha256");
  for (const file of files.sort()) hash.update(`${file}\0`).update(readFileSync(join(root, file)));
  return `${hash.digest("hex")}\n`;
}
