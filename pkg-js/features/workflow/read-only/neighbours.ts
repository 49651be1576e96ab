// A read-only phase undoes what changed while its call ran, which must not include another Pi's work. So while it
// watches, it leaves a file in `<agent folder>/toolflow/watching/`, to which other Pis add what they are changing.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { getAgentDir } from "@earendil-works/pi-coding-agent";
import { statsOf, toEngine } from "../../../core/disk.ts";

/** In place of a path, for a call that could change any. */
const ANY = "*";
const folder = () => join(getAgentDir(), "toolflow", "watching");
const contains = (outer: string, inner: string) => toEngine(join(inner, sep)).startsWith(toEngine(join(outer, sep)));

export interface Neighbours {
  /** Absolute, in the engine's spelling. */
  paths: Set<string>;
  /** One of them ran a command in the project. */
  ranCommand: boolean;
}

/** Returns the function that ends the watch. */
export function watchNeighbours(root: string): () => Neighbours {
  const file = join(folder(), `${process.pid}-${randomUUID()}`);
  try {
    fs.mkdirSync(folder(), { recursive: true, mode: 0o700 });
    fs.writeFileSync(file, `${root}\0`);
  } catch {
    // The agent folder is full or read-only. What is undone is kept all the same, or else stays.
  }
  return () => {
    const isThere = fs.existsSync(file);
    const paths = new Set(isThere ? fs.readFileSync(file, "utf8").split("\0").slice(1, -1).map(toEngine) : []);
    if (isThere) fs.rmSync(file, { force: true });
    return { ranCommand: paths.delete(ANY), paths };
  };
}

export function tellNeighbours({ toolName, input }: { toolName: string; input: object }, cwd: string): void {
  for (const name of statsOf(folder())?.isDirectory() ? fs.readdirSync(folder()) : []) {
    const file = join(folder(), name);
    try {
      process.kill(Number.parseInt(name, 10), 0);
      const [root = ""] = fs.readFileSync(file, "utf8").split("\0", 1);
      const here = fs.realpathSync.native(cwd);
      if (!contains(root, here) && !contains(here, root)) continue;
      const path = ["write", "edit"].includes(toolName) && "path" in input ? resolve(here, `${input.path}`) : undefined;
      // Without `O_CREAT`, since the watch may just have ended.
      fs.writeFileSync(file, `${path ? real(path) : ANY}\0`, {
        flag: fs.constants.O_WRONLY | fs.constants.O_APPEND,
      } as never);
    } catch (error) {
      // Its Pi was killed.
      if ((error as NodeJS.ErrnoException).code === "ESRCH") fs.rmSync(file, { force: true });
    }
  }
}

function real(path: string): string {
  return fs.existsSync(path) ? fs.realpathSync.native(path) : join(real(dirname(path)), basename(path));
}
