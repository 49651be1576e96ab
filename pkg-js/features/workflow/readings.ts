// The files that the model has read, and the turns of reading that outlast a hand-off.
import { type BoundaryState, estimateTokens } from "@earendil-works/pi-coding-agent";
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
    // The result of a second read may only point at the first.
    const isFirst = paths.every((path) => !seen.has(path));
    for (const path of paths) seen.add(path);
    if (index < start || !isFirst || paths.length === 0 || calls.some((call) => pathsOf(call).length === 0)) return [];
    const parts = [entry, ...calls.flatMap(({ id }) => results.get(id) ?? [])];
    const tokens = parts.flatMap(({ messages }) => messages).reduce((sum, it) => sum + estimateTokens(it), 0);
    return { parts, paths, tokens };
  });
  const kept = flow.host.engine.keptReadings(flow.task, {
    turns: turns.map(({ paths, tokens }) => ({ paths, tokens })),
  });
  return new Set([...kept].flatMap((index) => turns[index]?.parts ?? []));
}
