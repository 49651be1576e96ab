// The model destroys uncommitted work, and /undo brings it back.
import { execFileSync } from "node:child_process";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openPi } from "../testkit/pi.ts";
import { conclude, copyOf, show } from "./show.ts";

const MISHAP = "git checkout -- . && git clean -fd";

export async function showUndo(): Promise<void> {
  console.log(`\n3. An undo. You have uncommitted work, and the model runs \`${MISHAP}\`.`);
  const cwd = copyOf();
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=demo", "-c", "user.email=demo@example.com", ...args], {
      cwd,
      encoding: "utf8",
    });
  const status = () => git("status", "--short").trimEnd() || "(clean)";
  git("init", "-q");
  git("add", ".");
  git("commit", "-qm", "Start", "--no-gpg-sign");
  appendFileSync(join(cwd, "src/cart.js"), "// Half of a new feature.\n");
  writeFileSync(join(cwd, "notes.md"), "An afternoon's notes.\n");
  show("git status, before", status());

  const pi = await openPi({ cwd });
  await pi.bash(MISHAP);
  show("You are told", pi.notices.splice(0).join("\n"));
  show("git status, after the call", status());
  await pi.ask("/undo --yes");
  show("/undo", pi.notices.join("\n"));
  await pi.close();
  conclude(`git status, after /undo:\n${status()}`);
}
