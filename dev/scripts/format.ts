import { run } from "./run.ts";
import { ensureToolchain } from "./toolchain.ts";

ensureToolchain();
run("cargo", ["fmt"]);
run("biome", ["check", "--write"]);
