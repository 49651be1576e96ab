// The agent's changes for the user to read: in one line, or as a diff.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { planRestore } from "../../core/changes/restore.ts";
import type { Host } from "../../core/host.ts";
import type { FileChange } from "../../engine.ts";
import { inert, print } from "../../pi/output.ts";
import { choose, readWords } from "./choice.ts";

export async function sumUp(host: Host, changes: FileChange[], ctx: ExtensionContext): Promise<void> {
  const project = host.changes.project(ctx);
  const { summary } = project.ask("describe", await planRestore(project, changes, "show"));
  if (!summary) return;
  const line = inert(`Changed ${summary}. /toolflow diff shows it, /undo takes it back.`);
  // Standard output is for the model's answer.
  if (ctx.hasUI) ctx.ui.notify(line, "info");
  else console.error(line);
}

export async function showDiff(host: Host, typed: string, ctx: ExtensionContext): Promise<void> {
  const { name, paths } = readWords(typed, ctx.cwd);
  const first = await choose(host, name, paths, ctx);
  // With no name, a task's changes are shown whole.
  const choice = !name && first?.visit ? await choose(host, "start", paths, ctx) : first;
  const project = host.changes.project(ctx);
  const plan = choice && (await planRestore(project, choice.selection.changes, "show"));
  const diff = plan && project.ask("diff", { plan, isForModel: false });
  if (!diff) return print(ctx, "The agent has no changes to show.");
  if (ctx.mode !== "tui") return print(ctx, diff.trimEnd());

  const { showLog } = await import("../../ui/viewer/show.ts");
  const folder = mkdtempSync(join(tmpdir(), "toolflow-diff-"));
  try {
    const file = join(folder, "changes.diff");
    writeFileSync(file, diff);
    const title = `Changes to ${project.ask("describe", plan).summary}`;
    await showLog(ctx, {
      file,
      title,
      lines: diff.split("\n").length - 1,
      bytes: Buffer.byteLength(diff),
      isDiff: true,
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
