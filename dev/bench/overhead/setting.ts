// Sessions of a chosen size.
import { readFileSync } from "node:fs";
import * as ai from "@earendil-works/pi-ai";
import { createBashToolDefinition, SessionManager, type ToolDefinition } from "@earendil-works/pi-coding-agent";
import { CATALOG, install } from "../../testkit/catalog.ts";
import { buildLog } from "../../testkit/logs.ts";
import { type Options, openPi, scratchFolder } from "../../testkit/pi.ts";

export const PROMPTS: string[] = readFileSync(new URL("../../../tests/routing/cases.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line).task);

/** Its shell starts no process: `make N …` fails with a log of N lines, and anything else says ok. */
export function openSized({ tools = 0, entries = 0, cwd = scratchFolder(), ...options }: Size & Options) {
  const catalog = Array.from({ length: tools }, (_, at) => at).flatMap((at) => {
    const [tool, copy] = [CATALOG[at % CATALOG.length], Math.floor(at / CATALOG.length)];
    return tool ? { ...tool, server: tool.server + (copy ? `_${copy}` : "") } : [];
  });
  const shell = createBashToolDefinition(cwd, {
    operations: {
      async exec(command, _cwd, { onData }) {
        const lines = Number(/^make (\d+)/.exec(command)?.[1]);
        onData(Buffer.from(lines ? buildLog("build", lines) : "ok\n"));
        return { exitCode: lines ? 1 : 0 };
      },
    },
  });
  return openPi({
    ...options,
    cwd,
    extensions: [(pi) => install(pi, catalog)],
    customTools: [shell as ToolDefinition],
    sessionManager: sessionOf(cwd, entries),
  });
}

interface Size {
  /** Beside Pi's own. */
  tools?: number;
  /** On the branch, when the session opens. */
  entries?: number;
}

function sessionOf(cwd: string, entries: number): SessionManager {
  const session = SessionManager.inMemory(cwd);
  for (let n = 0; n < entries; n += 4) {
    const call = ai.fauxToolCall("bash", { command: `git show HEAD~${n}` });
    const result = { toolCallId: call.id, toolName: "bash", content: [ai.fauxText("ok")], isError: false };
    session.appendMessage({ role: "user", content: "Go on.", timestamp: 0 });
    session.appendMessage(ai.fauxAssistantMessage(call, { stopReason: "toolUse" }));
    session.appendMessage({ role: "toolResult", ...result, timestamp: 0 });
    session.appendMessage(ai.fauxAssistantMessage("Done."));
  }
  return session;
}
