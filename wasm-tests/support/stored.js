// The samples of wasm-tests/stored/, laid out where ToolFlow looks for them.
import { hash } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { SessionManager } from "@earendil-works/pi-coding-agent";
import { install } from "../../dev/testkit/catalog.ts";
import { scratchFolder } from "../../dev/testkit/pi.ts";
import { put, SMALL_PROJECT } from "../../dev/testkit/tasks.ts";
import { ownStores } from "./faults.js";
import { openScreen } from "./screens.js";
import { open } from "./tasks.js";

export const sample = (name) => fs.readFileSync(join(import.meta.dirname, "../stored", name), "utf8");

const sampleIn = (cwd, name) => sample(name).replaceAll('"/project', `"${cwd}`);

function sessionFile(name, cwd, edit = (entries) => entries) {
  const entries = sampleIn(cwd, name)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const file = join(scratchFolder("sessions"), name);
  fs.writeFileSync(
    file,
    edit(entries)
      .map((entry) => `${JSON.stringify(entry)}\n`)
      .join(""),
  );
  return file;
}

/** Resumes, in the terminal, the recorded session that has a pointer, the ledger's marks and a report. */
export function openInspected(t, edit) {
  const cwd = scratchFolder();
  return openScreen(t, { cwd, args: ["--session", sessionFile("inspected-1.jsonl", cwd, edit)], rows: 80 });
}

/** The files as the recorded task left them. */
const { "notes.md": _, ...LEFT } = { ...SMALL_PROJECT, "answer.txt": "forty-two\n", "new.txt": "" };

/** Resumes the recorded session, in the middle of Implement. `edit` may change its entries first. */
export async function openStored(t, { checkpoints = "checkpoints-1.json", session = "session-1.jsonl", edit } = {}) {
  const [cwd, stores] = [scratchFolder(), ownStores(t)];
  const store = join(stores, "checkpoints", hash("sha256", cwd).slice(0, 20));
  for (const [name, text] of Object.entries(JSON.parse(sample(checkpoints)))) {
    put(store, { [name]: name.startsWith("objects/") ? Buffer.from(text, "base64") : text });
    // Older than the project's files, as it was, and too young to be pruned.
    fs.utimesSync(join(store, name), Date.now() / 1000 - 60, Date.now() / 1000 - 60);
  }
  fs.mkdirSync(join(store, "indexes"));
  put(cwd, { ...LEFT, ".env": "KEY=mine\n" });
  put(join(stores, "displaced/20270104T000000-sample"), JSON.parse(sampleIn(cwd, "displaced-1.json")));

  const file = sessionFile(session, cwd, edit);
  const pi = await open(t, { cwd, extensions: [(pi) => install(pi)], sessionManager: SessionManager.open(file) });
  return { ...pi, stores, store };
}
