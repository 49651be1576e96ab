// Runs one tool result through the engine, archives its output, and builds the result that replaces it.
import { hash } from "node:crypto";
import { rmSync } from "node:fs";
import type { ToolResultEvent, ToolResultEventResult } from "@earendil-works/pi-coding-agent";
import { feedFile, RECORD_VERSION, type RunRecord, TITLE_LENGTH } from "../../core/digests.ts";
import { withDetails } from "../../core/outcome.ts";
import type { Archive } from "../../core/store/archive.ts";
import type { Engine } from "../../engine.ts";
import { resultOf } from "../../pi/result.ts";
import type { History } from "./history.ts";

export async function digest(
  event: ToolResultEvent,
  engine: Engine,
  archive: Archive,
  history: History,
): Promise<{ patch: ToolResultEventResult; archived: boolean } | undefined> {
  const result = resultOf(event);
  const digester = result && engine.digester(result.call);
  if (!digester) return undefined;
  const { call } = result;
  const { output, sent } = result.encode();
  if (typeof output === "string") await feedFile(digester, output);
  else digester.feed(output);

  const key = hash("sha256", `${call.tool}\0${call.input.trim()}`, "base64url").slice(0, 16);
  const previous = history.lastFindings(key);
  const { path, number } = archive.nextPath();
  const outcome = digester.finish({ archive: path, previous }, sent);
  if (!outcome.digest && !previous && outcome.findings?.passed !== false) return undefined;

  const record: RunRecord = { version: RECORD_VERSION, key, findings: outcome.findings };
  const patch: ToolResultEventResult = {};
  let details = event.details ?? {};
  if (outcome.digest) {
    await archive.store(path, output);
    // With only the archive's copy left, `/toolflow reset` and pruning really delete the log.
    if (typeof output === "string") rmSync(output, { force: true });
    const title = (call.isShell ? call.input : call.tool).slice(0, TITLE_LENGTH).toWellFormed();
    record.digest = { title, archive: path, number, saving: outcome.digest.saving };
    patch.content = [
      { type: "text", text: outcome.digest.text },
      ...event.content.filter(({ type }) => type !== "text"),
    ];
    // These describe the text that was replaced, and `truncation` holds a copy of it.
    if (typeof output === "string") details = { ...details, truncation: undefined, fullOutputPath: undefined };
  } else if (outcome.note) {
    patch.content = [...event.content, { type: "text", text: `[${outcome.note}]` }];
  }
  history.add(record);
  patch.details = withDetails(details, { toolflow: record });
  return { patch: { ...patch, structuredContent: event.structuredContent }, archived: !!outcome.digest };
}
