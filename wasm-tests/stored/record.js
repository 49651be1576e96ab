// `node wasm-tests/stored/record.js <folder>` has ToolFlow write one sample of each stored format there. When a format
// gets a new version, add its sample to this folder under that number. A sample that is here is never replaced.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { fauxAssistantMessage } from "@earendil-works/pi-ai";
import { SessionManager } from "@earendil-works/pi-coding-agent";
import { install } from "../../dev/testkit/catalog.ts";
import { agentDir, scratchFolder } from "../../dev/testkit/pi.ts";
import { bash, end, openTaskPi, project, put, read, write } from "../../dev/testkit/tasks.ts";
import { disguised } from "../support/guard-project.js";
import { openScreen } from "../support/screens.js";

const { Library } = await import("../../pkg-js/features/overlay/library.ts");

const cwd = project();
put(cwd, { ".env": "KEY=mine\n", "private.txt": "Mine\n", "local.txt": "Ignored\n" });
put(cwd, { ".git/info/exclude": "/local.txt\n" });
fs.chmodSync(join(cwd, "private.txt"), 0o600);
fs.mkdirSync(join(cwd, "empty"));
fs.symlinkSync("notes.md", join(cwd, "link"));
put(agentDir, { "SYSTEM.md": "You are an agent." });

const pi = await openTaskPi({
  cwd,
  ui: false,
  extensions: [(pi) => install(pi)],
  sessionManager: SessionManager.create(cwd, scratchFolder()),
  settings: { compaction: { keepRecentTokens: 100 } },
});
await pi.play("Hello", bash(disguised("echo KEY=theirs > .env")));
await pi.play("/toolflow tools pin get_tides");
await pi.play(
  "/toolflow Make the answer 42",
  end("Steps: write 42"),
  write("answer.txt", "forty-two\n"),
  bash("rm -r notes.md private.txt empty link; touch new.txt"),
  end("Written."),
  { tool: "mcp__meteo__get_tides", input: {} },
);
pi.model.setResponses(Array(2).fill(fauxAssistantMessage("Things happened.")));
await pi.session.compact();
await pi.close();
new Library().remember({ path: "starter:fix-bug" });

const failing = await openTaskPi({ cwd, sessionManager: SessionManager.create(cwd, scratchFolder()) });
await failing.play("/toolflow --quick Add notes", end("Done."), "Shall I mend the answer too?");
await failing.close();

// Only the terminal stores reports.
const screen = await openScreen(
  { after() {} },
  {
    files: { ".env": "KEY=mine\n", "a.txt": "A line that is read twice.\n".repeat(40) },
    agentFiles: { "SYSTEM.md": "You are an agent." },
  },
);
await screen.play(read("a.txt"), read("a.txt"), bash("rm .env"));
screen.submit("/toolflow stats");
await screen.waitFor("Calls refused");
screen.close();
const [inspected] = fs.globSync(join(screen.cli.agentDir, "sessions/*/*.jsonl"));

const stores = join(agentDir, "toolflow");
const only = (folder) => join(stores, folder, fs.readdirSync(join(stores, folder))[0]);
const portable = (file) => fs.readFileSync(file, "utf8").replace(new RegExp(`${dirname(cwd)}/(\\w+)-\\w+`, "g"), "/$1");
/** A folder as one JSON file. */
function packed(folder, ...globs) {
  const read = (name) => portable(join(folder, name));
  const names = fs.globSync(globs, { cwd: folder }).sort();
  return JSON.stringify(Object.fromEntries(names.map((name) => [name, read(name)])), null, 2);
}

put(process.argv[2], {
  "session.jsonl": portable(pi.session.sessionFile),
  "task.jsonl": portable(failing.session.sessionFile),
  "inspected.jsonl": portable(inspected),
  "displaced.json": packed(only("displaced"), "about.json", "content/.env"),
  "analytics.jsonl": portable(only("analytics")),
  "recent-templates.json": portable(join(stores, "recent-templates.json")),
});
