import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { bash, openTaskPi } from "../../dev/testkit/tasks.ts";

export const USERS_TOOLS = ["bash", "edit", "read", "write"];
export const READING_TOOLS = ["bash", "end_phase", "find", "grep", "ls", "read"];
export const ALL_TOOLS = [...READING_TOOLS, "edit", "write"].sort();

/** A Pi in a small project, which closes with the test. */
export async function open(t, options) {
  const pi = await openTaskPi(options);
  t.after(pi.close);
  return { ...pi, file: (name) => readFileSync(join(pi.cwd, name), "utf8") };
}

/** The same command, in a form that cannot be followed. */
export const opaque = (command) =>
  bash(`echo ${btoa(command)} | python3 -c "import os,sys,base64;os.system(base64.b64decode(sys.stdin.read()))"`);

/** An extension with these tools, each a name or a part of a definition. */
export const withTools =
  (...tools) =>
  (pi) => {
    for (const tool of tools) {
      pi.registerTool({
        label: "Tool",
        description: "A tool",
        parameters: { type: "object", properties: {} },
        execute: async () => ({ content: [{ type: "text", text: "ran" }], details: {} }),
        ...(typeof tool === "string" ? { name: tool } : tool),
      });
    }
  };

/** Every entry under a folder, with its mode and bytes. Names need not be UTF-8. */
export function snapshot(root, skips = (path) => path === ".pi", folder = "", found = {}) {
  const at = (path) => Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, "latin1")]);
  for (const name of readdirSync(at(folder), "latin1")) {
    const path = folder + name;
    if (skips(path)) continue;
    const stats = lstatSync(at(path));
    const content = stats.isFile()
      ? readFileSync(at(path), "latin1")
      : stats.isSymbolicLink() && readlinkSync(at(path));
    found[path] = `${stats.mode.toString(8)} ${content}`;
    if (stats.isDirectory()) snapshot(root, skips, `${path}/`, found);
  }
  return found;
}

/** A seeded source of choices. */
export function chance(seed) {
  let state = seed * 2654435761;
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  return { below, pick: (items) => items[below(items.length)] };
}
