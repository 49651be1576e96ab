// What changes while a call runs may be another Pi's work. So while a Pi compares the whole project, it leaves a file
// in `<agent folder>/toolflow/watching/`, to which other Pis add what they are changing.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { orNothing } from "../disk.ts";
import { namesIn, storePath } from "../store/files.ts";
import { isWithin } from "./states.ts";

/** In place of a path, for a call that could change any. */
export const ANY_PATH = "*";
/** Set for the programs that this Pi starts. What a Pi among them does is the work of the call that started it. */
const ANCESTORS = "TOOLFLOW_PARENT_PIDS";

const ancestors = () => process.env[ANCESTORS]?.split(",").filter((pid) => pid !== `${process.pid}`) ?? [];

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

export class Neighbours {
  readonly #root: string;
  readonly #name = `${process.pid}-${randomUUID()}`;

  constructor(root: string) {
    this.#root = root;
    process.env[ANCESTORS] = [...ancestors(), process.pid].join();
  }

  /** In a full or read-only agent folder it hears nothing. What is then undone is kept all the same. */
  listen(): void {
    orNothing(() => {
      fs.mkdirSync(storePath("watching"), { recursive: true, mode: 0o700 });
      fs.writeFileSync(storePath("watching", this.#name), `${this.#root}\0`);
    });
  }

  /** Stops listening, and returns the files and folders that others have named. */
  heard(): string[] {
    const file = storePath("watching", this.#name);
    const paths = orNothing(() => fs.readFileSync(file, "utf8").split("\0").slice(1, -1)) ?? [];
    orNothing(() => fs.rmSync(file));
    return paths;
  }

  tell(paths: string[]): void {
    for (const name of namesIn(storePath("watching"))) {
      const [file, pid] = [join(storePath("watching"), name), Number.parseInt(name, 10)];
      if (name === this.#name || ancestors().includes(`${pid}`)) continue;
      // Its call may end at any moment, so the file is never created here.
      orNothing(() => {
        if (!isAlive(pid)) return fs.rmSync(file);
        const [root = ""] = fs.readFileSync(file, "utf8").split("\0", 1);
        if (!isWithin(root, this.#root) && !isWithin(this.#root, root)) return;
        const flag = (fs.constants.O_WRONLY | fs.constants.O_APPEND) as never;
        fs.writeFileSync(file, paths.map((path) => `${path}\0`).join(""), { flag });
      });
    }
  }
}
