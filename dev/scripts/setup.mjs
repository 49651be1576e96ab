// Installs the development dependencies when they are missing or out of date.
// Plain JavaScript, because it runs on whatever Node the machine has: Node 22 is one of those dependencies.
import { execSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync } from "node:fs";

const installed = "node_modules/.installed-lock.json";

if (!existsSync(installed) || !readFileSync(installed).equals(readFileSync("package-lock.json"))) {
  console.error("Installing development dependencies...");
  execSync("npm ci --include=dev --loglevel=error", { stdio: ["ignore", 2, 2] });
  copyFileSync("package-lock.json", installed);
}
