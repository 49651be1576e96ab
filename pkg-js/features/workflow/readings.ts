// The files that the model has read, and the turns of reading that outlast a hand-off.
import { type BoundaryState, estimateTokens } from "@earendil-works/pi-coding-agent";
import { pointerOf } from "../../core/reads.ts";
import type { Flow } from "./flow.ts";
import { BRIEF } from "./names.ts";

type Entry = BoundaryState["context"]["contextEntries"][number];
type Message = Entry["messages"][number];

const callsIn = (message: Message | undefined) =>
  message?.role === "assistant" ? message.content.filter((block) => block.type === "toolCall") : [];

function pathsOf({ name, arguments: { path, paths } }: ReturnType<typeof callsIn>[number]): string[] {
  if (name === "read") return [`${path}`];
  return name === "read_files" && Array.isArray(paths) ? paths.map(String) : [];
}

export const pathsReadIn = (message: Message) => callsIn(message).flatMap(pathsOf);

/** A turn stays whole or not at all, since providers refuse a call without its result. */
export function keptReadings(flow: Flow, entries: Entry[]): Set<Entry> {
  if (!flow.task) return new Set();
  const start = entries.findLastIndex(({ messages: [it] }) => it?.role === "custom" && it.customType === BRIEF);
  const results = new Map(
    entries.flatMap((entry) =>
      entry.messages.flatMap((it) => (it.role === "toolResult" ? [[it.toolCallId, entry]] : [])),
    ),
  );
  const seen = new Set<string>();
  const turns = entries.flatMap((entry, index) => {
    const calls = callsIn(entry.messages[0]);
    const paths = calls.flatMap(pathsOf);
    if (index < start || paths.length === 0 || calls.some((call) => pathsOf(call).length === 0)) return [];
    const parts = [entry, ...calls.flatMap(({ id }) => results.get(id) ?? [])];
    const messages = parts.flatMap(({ messages }) => messages);
    const asked = JSON.stringify(calls.map((call) => call.arguments));
    // A pointer would outlast the text that it stands for.
    if (seen.has(asked) || messages.some(pointerOf)) return [];
    seen.add(asked);
    return { parts, paths, tokens: messages.reduce((sum, it) => sum + estimateTokens(it), 0) };
  });
  const kept = flow.host.engine.keptReadings(flow.task, {
    turns: turns.map(({ paths, tokens }) => ({ paths, tokens })),
  });
  return new Set([...kept].flatMap((index) => turns[index]?.parts ?? []));
}
