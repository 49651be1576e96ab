// A small repository with protected files, open in a real Pi.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { openPi, scratchFolder } from "../../dev/testkit/pi.ts";

export const SECRET = "KEY=hunter2\n";

Object.assign(process.env, { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" });

/** The command, in a form that the first layer cannot read. */
export const disguised = (command) => `echo ${Buffer.from(command).toString("base64")} | base64 -d | bash`;

/** A shell loop that waits for a file, so that parallel calls take turns without a clock. */
export const waitFor = (file) => `until [ -e ${file} ]; do sleep 0.02; done`;

export async function openProject(t, { files = {}, setUp = "", ...options } = {}) {
  const cwd = options.cwd ?? scratchFolder();
  const write = (name, text) => {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  };
  const all = { ".env": SECRET, "api/.env": SECRET, "yarn.lock": "v1\n", ".gitignore": ".env\n", ...files };
  for (const [name, text] of Object.entries(all)) write(name, text);
  const start = "git init -qb main; git config user.name Test; git config user.email test@example.test";
  execFileSync("bash", ["-ec", `${start}; git add -A; git commit -qm Start; ${setUp}`], { cwd });
  // Without a UI, the user is told on standard error.
  const stderr = t.mock.method(console, "error", () => {});
  const pi = await openPi({ ui: false, ...options, cwd });
  t.after(() => pi.close());
  const read = (name) => (existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), "utf8") : undefined);
  return { ...pi, read, write, stderr: () => stderr.mock.calls.map((call) => call.arguments[0]).join("\n") };
}

/** The copy that a message points to. */
export const keptIn = (text) => /version is at (.+)/.exec(text)[1];
