// The stamp ties the committed module to the sources it was built from. Git keeps no file times, so it is a hash.
import { createHash } from "node:crypto";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const STAMP_FILE = "pkg-js/wasm/stamp.txt";

export function stampOf(root: string): string {
  const inputs = ["Cargo.toml", "Cargo.lock", "src/**/*.{rs,txt,toml}", "pkg-js/wasm/toolflow*"];
  const files = globSync(inputs, { cwd: root }).map((file) => file.replaceAll("\\", "/"));
  const hash = createHash("sha256");
  for (const file of files.sort()) hash.update(`${file}\0`).update(readFileSync(join(root, file)));
  return `${hash.digest("hex")}\n`;
}
