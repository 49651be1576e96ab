// Going to another point of the session, by `/tree` or a fork, may take the files along.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { journalOf } from "../../core/changes/journal.ts";
import type { Host } from "../../core/host.ts";
import { print, warn } from "../../pi/output.ts";
import { confirm, previewOf, restore } from "./restoring.ts";

const MOMENT = "at that point of the conversation";

export async function offer(host: Host, from: string | null, to: string | null, ctx: ExtensionContext): Promise<void> {
  if (!ctx.hasUI) return;
  const [leaving = [], entering = []] = [from, to].map((id) => (id ? ctx.sessionManager.getBranch(id) : []));
  let shared = 0;
  while (shared < leaving.length && leaving[shared]?.id === entering[shared]?.id) shared++;
  const [entries = [], branch = []] = [leaving, entering].map((path) => journalOf(path.slice(shared)));
  if ([...entries, ...branch].every(({ kind }) => kind === "prompt" || kind === "mark")) return;

  const project = await host.changes.current(ctx);
  const selection = project.ask("select", { entries, target: { branch }, paths: [] });
  const preview = selection && (await previewOf(host, selection, ctx));
  if (!selection || !preview?.plan.steps.length) return;
  const agreed = await confirm(host, selection, `Put the files back as they were ${MOMENT}?`, preview, ctx);
  if (!agreed) return;
  const { lines, hasFailed } = await restore(
    host,
    agreed,
    { cause: "navigation", undoes: [], paths: [], moment: MOMENT },
    ctx,
  );
  await (hasFailed ? warn : print)(ctx, lines.join("\n"));
}
