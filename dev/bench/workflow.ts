// Tasks: the tokens that a hand-off saves, and the cost of a read-only phase.
// `node bench/workflow.ts`
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { PACKAGE } from "../testkit/pi.ts";
import { bash, end, openTaskPi, project, read } from "../testkit/tasks.ts";
import { clockHooks, median, rounded } from "./measure.ts";

const RUNS = 9;

async function tokens(): Promise<void> {
  const names = readdirSync(join(PACKAGE, "src"), { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".rs"),
  );
  const chosen = names.sort().slice(0, 24);
  const cwd = project(Object.fromEntries(chosen.map((name) => [name, readFileSync(join(PACKAGE, "src", name))])));
  const searches = ["pub fn", "struct", "impl", "const", "enum", "match"].map((word) =>
    bash(`grep -rn "${word}" --include=*.rs . | head -20`),
  );
  const plan = "Steps: add the setting, read it where digests are chosen, and cover it with a test.\n".repeat(20);
  const pi = await openTaskPi({ cwd });
  await pi.play("/toolflow Add a setting for the digest's width", ...chosen.map(read), ...searches, end(plan));
  const sizes = pi.sent.map(({ messages }) => {
    const system = JSON.stringify(messages.filter(({ role }) => role === "system"));
    return countTokens(
      system + JSON.stringify(messages.filter(({ role }) => role !== "system").map(({ content }) => content)),
    );
  });
  const [before = 0, after = 0] = sizes.slice(-2);
  console.table({ "after 30 calls": { research: before, implement: after, percent: rounded((100 * after) / before) } });
  await pi.close();
}

async function readOnly(): Promise<void> {
  const pi = await openTaskPi();
  await pi.play("/toolflow phase review");
  const clock = clockHooks(pi.extensions);
  const rows: Record<string, object> = {};
  for (const command of ["cat notes.md", "rm notes.md", "python3 -m this"]) {
    const times = [];
    for (let run = 0; run < RUNS; run++) {
      clock.ms = 0;
      await pi.play("Go on", bash(command));
      times.push(clock.ms);
    }
    rows[command] = { "all hooks in Review, ms": rounded(median(times)) };
  }
  console.table(rows);
  await pi.close();
}

await tokens();
await readOnly();
