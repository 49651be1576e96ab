import { globSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { outputOf, run } from "./run.ts";

/** Compiles the engine and its JavaScript bindings, and returns the scratch folder that holds them. */
export function compile(): string {
  const folder = "target/wasm-pack";
  // Panic messages would otherwise carry the builder's own paths into the module.
  const cargoHome = process.env.CARGO_HOME ?? join(homedir(), ".cargo");
  const remapped = {
    [cargoHome]: "cargo",
    ...Object.fromEntries(globSync("registry/src/*", { cwd: cargoHome }).map((it) => [join(cargoHome, it), "crates"])),
    [outputOf("rustc", ["--print", "sysroot"]) ?? "/rustc"]: "rust",
    [process.cwd()]: "toolflow",
  };
  const flags = [
    "-Ctarget-feature=+simd128",
    ...Object.entries(remapped).map(([a, b]) => `--remap-path-prefix=${a}=${b}`),
  ];
  // The nodejs target is CommonJS, which engine.ts can load late, synchronously, and again after a trap.
  const args = ["build", "--target", "nodejs", "--mode", "no-install", "--no-pack", "--out-name", "toolflow"];
  run("wasm-pack", [...args, "--out-dir", resolve(folder), "src/module", "--", "--locked"], {
    env: { ...process.env, CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f") },
  });
  return folder;
}
