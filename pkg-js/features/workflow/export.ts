// `/toolflow export`.

import { hash } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { contentOf, stateOf } from "../../core/changes/states.ts";
import { toEngine } from "../../core/disk.ts";
import { Displaced } from "../../core/store/displaced.ts";
import { askTask } from "../../core/stored-task.ts";
import type { Task } from "../../engine.ts";
import { inert, print } from "../../pi/output.ts";
import type { Runner } from "./runner.ts";

const NAME = "BLUEPRINT.md";
/** The last line vouches for the rest, so that a file which the user has edited no longer counts as ours. */
const SEAL = /\n<!-- toolflow blueprint 1 (\w+) -->\n$/;
const sealOf = (text: string) => hash("sha256", text).slice(0, 16);

export async function exportBlueprint({ flow, workspace }: Runner, argument: string, ctx: ExtensionCommandContext) {
  const isConfirmed = ["--yes", "-y"].includes(argument);
  if (argument && !isConfirmed) throw new Error("export takes only --yes.");
  const { task } = flow;
  if (!task?.text) throw new Error("there is no task to export. /toolflow <task> starts one.");
  const file = join(ctx.cwd, NAME);
  const read = (path = toEngine(file), state = stateOf(path, "project")) =>
    state && { ...state.version, content: contentOf(path, state) };
  const present = read();
  if (present?.kind === "folder") throw new Error(`${NAME} is a folder.`);

  let kept = "";
  if (present && !(present.kind === "file" && isOurs(`${present.content}`))) {
    const problem = `${NAME} exists, and is not as ToolFlow wrote it.`;
    if (!isConfirmed && !ctx.hasUI) throw new Error(`${problem} Add --yes to replace it; a copy is kept.`);
    const mayReplace = isConfirmed || (await ctx.ui.confirm(`Replace ${NAME}?`, `${problem} A copy is kept.`));
    if (!mayReplace) return print(ctx, `${NAME} is unchanged.`);
    const latest = read() ?? present;
    kept = ` The earlier file is at ${new Displaced(workspace.root).keep(toEngine(file), latest, "before an export")}`;
  }
  // What changed after the task ended is not the task's doing.
  const changed = flow.running ? (await workspace.progress(ctx))?.changed : undefined;
  // Masked before it is laid out, since Markdown's escapes would change a secret's spelling.
  const mask = (_key: string, value: unknown) =>
    typeof value === "string" ? flow.host.pipeline.maskText(value, ctx) : value;
  const masked: Task = JSON.parse(JSON.stringify(task), mask);
  const text = inert(
    askTask(flow.host, "blueprint", { task: masked, changed: changed?.filter((line) => !line.endsWith(NAME)) }),
  );
  // Removed first, since writing would go through a link.
  rmSync(file, { force: true });
  writeFileSync(file, `${text}\n<!-- toolflow blueprint 1 ${sealOf(text)} -->\n`, { flag: "wx" });
  await print(ctx, `Wrote ${NAME}.${kept}`);
}

function isOurs(content: string): boolean {
  const text = content.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  const seal = SEAL.exec(text);
  return seal !== null && seal[1] === sealOf(text.slice(0, seal.index));
}
