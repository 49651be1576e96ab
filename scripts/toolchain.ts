// Puts a Rust that can build the module on the PATH. What the machine has comes first;
// the rest is installed once, outside the checkout.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { outputOf, run } from "./run.ts";

export const TARGET = "wasm32-unknown-unknown";
const CONDA_RUST = "1.96.0";
export const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "toolflow");

export function ensureToolchain(): void {
  ensureRust();
  if (!outputOf("wasm-pack", ["--version"])) cargoInstall("wasm-pack", "wasm-pack", []);

  // The command and the crate must be the same version.
  const version = /name = "wasm-bindgen"\nversion = "(.+)"/.exec(readFileSync("Cargo.lock", "utf8"))?.[1];
  if (outputOf("wasm-bindgen", ["--version"]) !== `wasm-bindgen ${version}`) {
    cargoInstall("wasm-bindgen-cli", `wasm-bindgen-${version}`, ["--version", `=${version}`, "--bin", "wasm-bindgen"]);
  }
}

function ensureRust(): void {
  if (hasTarget()) return;
  const prefix = join(cache, "toolchain");
  if (!existsSync(join(prefix, "bin", "wasm-pack"))) {
    outputOf("rustup", ["target", "add", TARGET]);
    if (hasTarget()) return;
    if (!outputOf("micromamba", ["--version"])) {
      throw new Error(`Building needs Rust with the ${TARGET} target. Install rustup (https://rustup.rs) and retry.`);
    }
    const packages = [`rust=${CONDA_RUST}`, `rust-std-${TARGET}=${CONDA_RUST}`, "wasm-pack"];
    run("micromamba", ["create", "-q", "-y", "-p", prefix, "-c", "conda-forge", ...packages]);
  }
  prependToPath(prefix);
}

function hasTarget(): boolean {
  return existsSync(outputOf("rustc", ["--print", "target-libdir", "--target", TARGET]) ?? "");
}

function cargoInstall(crate: string, folder: string, args: string[]): void {
  const root = join(cache, folder);
  if (!existsSync(join(root, "bin"))) run("cargo", ["install", crate, ...args, "--locked", "--debug", "--root", root]);
  prependToPath(root);
}

function prependToPath(prefix: string): void {
  process.env.PATH = join(prefix, "bin") + delimiter + process.env.PATH;
}
