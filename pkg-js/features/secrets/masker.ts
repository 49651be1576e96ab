// The engine's masker as one session uses it. Nothing is loaded or read before the first use.
import type { ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import { disk } from "../../core/disk.ts";
import type { Host } from "../../core/host.ts";
import type { Call } from "../../core/stages.ts";
import type { Engine, NotRestored, SecretSource, Unmasked } from "../../engine.ts";
import { textOf } from "../../pi/messages.ts";
import { runSliced } from "../../ui/sliced.ts";
import { placeholderKey } from "./key.ts";
import { MAX_FOLDERS_OUTSIDE_PROJECT, Sources } from "./sources.ts";
import { mapStrings, stringsIn } from "./strings.ts";

/** Where a text came from. */
export type Origin = Omit<Unmasked, "texts">;

export class Masker {
  readonly #host: Host;
  readonly #onMask: (labels: string[], ctx: ExtensionContext) => void;
  /** What it knows lives in the engine, which a trap or a new session replaces. */
  #started: { engine: Engine; sources: Sources } | undefined;

  constructor(host: Host, onMask: (labels: string[], ctx: ExtensionContext) => void) {
    this.#host = host;
    this.#onMask = onMask;
  }

  get isStarted(): boolean {
    return this.#started !== undefined;
  }

  /** Looks for files of secrets without holding up the terminal, so that the next `mask` finds that done. */
  survey(ctx: ExtensionContext, scope: "explore" | "refreshAll"): Promise<void> {
    return runSliced(this.#start(ctx).sources[scope]());
  }

  /** The value with the secrets in its strings masked, or the same value if it has none. ToolFlow's own text has no origin. */
  mask<Value>(value: Value, ctx: ExtensionContext, origin: Origin | undefined): Value {
    const { engine, sources } = this.#start(ctx);
    sources.refresh();
    const texts = [...new Set(stringsIn(value).map(([, text]) => text))];
    const { changed, labels } = engine.secrets({ mask: { texts, ...origin } }, disk);
    if (changed.length === 0) return value;
    if (origin) this.#onMask(labels, ctx);
    const masked = new Map(changed.map(([index, text]) => [texts[index], text]));
    return mapStrings(value, (text) => masked.get(text) ?? text);
  }

  /** The call's input with real values in place of its placeholders. */
  restore({ toolName: tool, input }: Call, ctx: ExtensionContext): { input: Call["input"] } | NotRestored {
    const { engine, sources } = this.#start(ctx);
    sources.refresh();
    const { path } = originOf(input);
    const attempt = () => engine.secrets({ restore: { tool, path, arguments: stringsIn(input) } }, disk);
    let restored = attempt();
    if ("unknown" in restored && restored.unknown.length > 0) {
      // No copy of a secret is kept, so after a resume it is looked for where the model first saw it.
      const origins = [path ?? "", ...originsOf(restored.unknown, ctx.sessionManager.getEntries())];
      for (const origin of new Set(origins)) engine.secrets({ learn: { origin } }, disk);
      restored = attempt();
    }
    if ("reason" in restored) return restored;
    const values = restored.values();
    return { input: mapStrings(input, (text) => values.next().value ?? text) };
  }

  #start(ctx: ExtensionContext) {
    const { engine, policy } = this.#host;
    if (this.#started?.engine === engine) return this.#started;
    const { place } = policy.project(ctx);
    const root = engine.secrets({ start: { place, key: placeholderKey(this.#host) } }, disk);
    const learn = (source: SecretSource) => engine.secrets({ learn: source }, disk);
    const limit = [place.home, "/"].includes(root) ? MAX_FOLDERS_OUTSIDE_PROJECT : undefined;
    this.#started = { engine, sources: new Sources(learn, [place.cwd, root], limit) };
    return this.#started;
  }
}

export function originOf({ path, command }: Call["input"]): Origin {
  const text = (value: unknown) => (typeof value === "string" ? value : undefined);
  return { path: text(path), command: text(command) };
}

/** Texts that may name the files in which these placeholders were seen. */
function* originsOf(placeholders: string[], entries: SessionEntry[]): Generator<string> {
  const holdsOne = (text: string) => placeholders.some((placeholder) => text.includes(placeholder));
  const inputs = new Map<string, Call["input"]>();
  for (const message of entries.flatMap((entry) => (entry.type === "message" ? [entry.message] : []))) {
    if (message.role === "assistant") {
      for (const block of message.content) if (block.type === "toolCall") inputs.set(block.id, block.arguments);
    } else if (message.role === "bashExecution") {
      if (holdsOne(message.output)) yield message.command;
    } else if (message.role === "toolResult" || message.role === "user") {
      const text = textOf(message.content);
      if (!holdsOne(text)) continue;
      if (message.role === "toolResult") yield* stringsIn(inputs.get(message.toolCallId)).map(([, value]) => value);
      // Searches, diffs and `@file` arguments name their files in the text.
      yield* text
        .split("\n")
        .filter((line) => holdsOne(line) || /^(\+\+\+ |<file name=)/.test(line))
        .map((line) => line.replace("+++ b/", ""));
    }
  }
}
