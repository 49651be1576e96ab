// Fresh repositories of the sample projects.
import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../../testkit/pi.ts";
import { git, put } from "../../testkit/tasks.ts";

export const sample = (name: string) => join(import.meta.dirname, "projects", name);

export function repository(source: string, packages?: string, change?: (cwd: string) => void): string {
  const cwd = scratchFolder();
  cpSync(source, cwd, { recursive: true });
  put(cwd, { ".gitignore": "node_modules\ndist\n" });
  if (packages) symlinkSync(join(packages, "node_modules"), join(cwd, "node_modules"));
  change?.(cwd);
  git(cwd, "init", "-q", "-b", "main");
  git(cwd, "add", "-A");
  git(cwd, "commit", "-q", "-m", "Import the project");
  return cwd;
}
