// Puts a Rust that can build the module on the PATH. What the machine has comes first;
// the rest is installed once, outside the checkout.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { outputOf, run } from "./run.ts";

const TARGET = "wasm32-unknown-unknown";
const CONDA_RUST = "1.96.0";
export const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "toolflow");

export function ensureToolchain(): void {
  ensureRust();
  ensureProgram("wasm-pack", "wasm-pack");
  // The command and the crate must be the same version.
  const version = /name = "wasm-bindgen"\nversion = "(.+)"/.exec(readFileSync("Cargo.lock", "utf8"))?.[1];
  if (outputOf("wasm-bindgen", ["--version"]) !== `wasm-bindgen ${version}`) {
    const crate = [`wasm-bindgen-cli@${version}`, "--locked", "--bin", "wasm-bindgen"];
    useCached(`wasm-bindgen-${version}`, (root) => cargo(root, ...crate));
  }
}

/** Pi's grep and find tools run these, and the tests' Pi is offline, so it cannot fetch them. */
export function ensureSearchTools(): void {
  ensureProgram("rg", "ripgrep");
  ensureProgram("fd", "fd-find");
}

/** conda-forge has them built, which saves minutes. */
function ensureProgram(program: string, name: string): void {
  if (!has(program)) useCached(name, (root) => (has("micromamba") ? conda(root, name) : cargo(root, name)));
}

function ensureRust(): void {
  const hasTarget = () => existsSync(outputOf("rustc", ["--print", "target-libdir", "--target", TARGET]) ?? "");
  if (!hasTarget() && !existsSync(join(cache, "toolchain"))) outputOf("rustup", ["target", "add", TARGET]);
  if (hasTarget()) return;
  useCached("toolchain", (root) => {
    if (!has("micromamba")) throw new Error(`Building needs Rust with the ${TARGET} target: see https://rustup.rs`);
    conda(root, `rust=${CONDA_RUST}`, `rust-std-${TARGET}=${CONDA_RUST}`);
  });
}

function useCached(folder: string, install: (root: string) => void): void {
  const root = join(cache, folder);
  if (!existsSync(join(root, "bin"))) {
    // A failed attempt may have left something behind.
    rmSync(root, { recursive: true, force: true });
    install(root);
  }
  process.env.PATH = join(root, "bin") + delimiter + process.env.PATH;
}

function has(program: string): boolean {
  return outputOf(program, ["--version"]) !== undefined;
}

function cargo(root: string, ...crate: string[]): void {
  run("cargo", ["install", ...crate, "--debug", "--root", root]);
}

function conda(root: string, ...packages: string[]): void {
  run("micromamba", ["create", "-q", "-y", "-p", root, "-c", "conda-forge", ...packages]);
}
