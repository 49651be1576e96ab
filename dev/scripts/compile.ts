import { globSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { outputOf, run } from "./run.ts";

/** Where the module and its JavaScript bindings are put. */
export const COMPILED = "target/wasm-pack";
const SIMD = "-Ctarget-feature=+simd128";
// The nodejs target is CommonJS, which engine.ts can load late, synchronously, and again after a trap.
const BINDINGS = ["--target", "nodejs", "--out-name", "toolflow", "--out-dir", resolve(COMPILED)];

/** Incremental and barely optimised: a few seconds after an edit. */
export function compileQuickly(): void {
  const target = "wasm32-unknown-unknown";
  // Not through dev/module: without link-time optimisation, the linker would drop types that no export names.
  run("cargo", ["rustc", "-q", "--lib", "--crate-type", "cdylib", "--target", target, "--profile", "quick"], {
    env: { ...process.env, CARGO_ENCODED_RUSTFLAGS: SIMD },
  });
  run("wasm-bindgen", [...BINDINGS, `target/${target}/quick/toolflow.wasm`]);
}

export function compile(): void {
  // Panic messages would otherwise carry the builder's own paths into the module.
  const cargoHome = process.env.CARGO_HOME ?? join(homedir(), ".cargo");
  const remapped = {
    [cargoHome]: "cargo",
    ...Object.fromEntries(globSync("registry/src/*", { cwd: cargoHome }).map((it) => [join(cargoHome, it), "crates"])),
    [outputOf("rustc", ["--print", "sysroot"]) ?? "/rustc"]: "rust",
    [process.cwd()]: "toolflow",
  };
  const flags = [SIMD, ...Object.entries(remapped).map(([a, b]) => `--remap-path-prefix=${a}=${b}`)];
  run("wasm-pack", ["build", "--mode", "no-install", "--no-pack", ...BINDINGS, "dev/module", "--", "--locked"], {
    env: { ...process.env, CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f") },
  });
}
