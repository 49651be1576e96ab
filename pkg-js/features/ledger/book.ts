// The ledger of all the user's sessions, in `<agent dir>/toolflow/ledger.jsonl`.
import { hash } from "node:crypto";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { orNothing } from "../../core/disk.ts";
import type { Host } from "../../core/host.ts";
import { showReport } from "../../core/reports.ts";
import { appendLines, storePath } from "../../core/store/files.ts";
import { happeningsOf } from "./happenings.ts";

const file = () => storePath("ledger");
const projectOf = ({ cwd }: ExtensionContext) => hash("sha256", orNothing(() => realpathSync(cwd)) ?? cwd).slice(0, 12);

export function record(host: Host, ctx: ExtensionContext): void {
  if (!host.settings.ledger?.enabled) return;
  const line = host.engine.ledgerLine(happeningsOf(host, ctx), ctx.sessionManager.getSessionId(), projectOf(ctx));
  if (line) appendLines(file(), [line]);
}

export function showStatement(host: Host, ctx: ExtensionContext): Promise<void> {
  const stored = () => (existsSync(file()) ? readFileSync(file()) : new Uint8Array());
  const ledger = host.settings.ledger?.enabled ? stored() : undefined;
  const session = ctx.sessionManager.getSessionId();
  return showReport(host.pi, ctx, host.engine.savingsReport(happeningsOf(host, ctx), session, projectOf(ctx), ledger));
}
