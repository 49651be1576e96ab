// Real faults, each at a moment that does not depend on a clock.
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { createCli } from "../../dev/testkit/cli.ts";
import { scratchFolder } from "../../dev/testkit/pi.ts";

/** Options for a test that needs Linux's own tools. */
export const ON_LINUX = { skip: process.platform !== "linux" && "it needs Linux" };

export const pathOf = (program) => execFileSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).trim();

/** Until the test ends. */
export function setVariables(t, variables) {
  const earlier = Object.fromEntries(Object.keys(variables).map((name) => [name, process.env[name]]));
  Object.assign(process.env, variables);
  t.after(() => Object.assign(process.env, earlier));
}

/** Gives the test an agent folder of its own, and returns the folder of ToolFlow's stores in it. */
export function ownStores(t, agentDir = scratchFolder("agent")) {
  setVariables(t, { PI_CODING_AGENT_DIR: agentDir });
  return join(agentDir, "toolflow");
}

/**
 * Each makes a folder that holds the project, the agent folder and the temporary one, with the shell commands that
 * take all room away and give it back. Nothing is returned where that is not permitted.
 */
export const DISKS = {
  "a full tmpfs"(t) {
    const folder = scratchFolder("disk");
    if (spawnSync("mount", ["-t", "tmpfs", "-o", "size=4m", "tmpfs", folder]).status !== 0) return undefined;
    t.after(() => execFileSync("umount", ["--lazy", folder]));
    return { folder, fill: `cat /dev/zero >> ${folder}/ballast 2>&- || true`, free: `rm ${folder}/ballast` };
  },
  "a file size limit of 0"(t) {
    const limit = (bytes) => `prlimit --pid ${process.pid} --fsize=${bytes}:`;
    // A write past the limit is to fail, as on a full disk. Unheard, its signal would end the process.
    process.on("SIGXFSZ", () => {});
    t.after(() => execFileSync("sh", ["-c", limit("unlimited")]));
    return { folder: scratchFolder("disk"), fill: limit(0), free: limit("unlimited") };
  },
};

/** Pi's command line with a model that plays these turns. */
export function scripted(options, ...turns) {
  const script = join(scratchFolder("script"), "turns.json");
  const load = (...turns) => fs.writeFileSync(script, JSON.stringify(turns));
  load(...turns);
  return { ...createCli({ ...options, env: { ...options.env, SCRIPTED_TURNS: script } }), load };
}

/** As `cli.print`, held to permission bits even under root, which gives up its right to ignore them. */
export function printUnprivileged({ command, cwd, env }, ...args) {
  const drop = process.getuid() === 0 ? ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] : [];
  const [program, ...rest] = [...drop, ...command, "--print", ...args];
  return spawnSync(program, rest, { cwd, env, encoding: "utf8", input: "" });
}
