// Masks secrets on every way to the model and the session, and puts them back into calls.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { BATCH_TOOLS } from "../../core/batch.ts";
import type { Host } from "../../core/host.ts";
import { END_TOOL, LOADER } from "../../core/names.ts";
import type { Call } from "../../core/stages.ts";
import { messageOf } from "../../pi/output.ts";
import { interceptShellMessages, replaceFileArguments } from "../../pi/user-output.ts";
import { Masker, type Origin, originOf } from "./masker.ts";
import { Notices } from "./notices.ts";
import { stringsIn } from "./strings.ts";

/** Most calls hold no placeholder, and need not go to the engine. */
const PLACEHOLDER_PREFIX = "MASKED_";
/** What these are given goes into the session, or on to calls of their own, which are restored in their turn. */
const KEEP_PLACEHOLDERS = [END_TOOL, LOADER, ...BATCH_TOOLS.keys(), "codemode", "tool_search"];

export function register(host: Host): void {
  const { pi } = host;
  const notices = new Notices(pi);
  const masker = new Masker(host, (labels, ctx) => notices.add(labels, ctx));
  /** The input as the model gave it, for each call of this turn that got real values. */
  const restored = new Map<string, Call["input"]>();
  let stopIntercepting: (() => void) | undefined;

  /** A trap discards the engine, so a second try has a new one. What cannot be masked then is not sent. */
  function mask<Value>(
    value: Value,
    ctx: ExtensionContext,
    origin: Origin | undefined,
    withheld: (text: string) => Value,
  ): Value {
    for (let tries = 1; ; tries++) {
      try {
        return host.settings.secrets?.enabled ? masker.mask(value, ctx, origin) : value;
      } catch (error) {
        host.recover(error);
        if (host.standsAside) return value;
        if (tries === 1) continue;
        const failure = `secrets could not be masked (${messageOf(error)}), so some output was withheld.`;
        host.warnOnce(ctx, "secrets", `${failure} toolflow.secrets.enabled switches masking off.`);
        return withheld("[ToolFlow withheld this output, because it could not be checked for secrets.]");
      }
    }
  }
  const maskText = (text: string, ctx: ExtensionContext, origin?: Origin) => mask(text, ctx, origin, String);

  /** `mask` finishes whatever this leaves undone, and reports a failure. */
  async function survey(ctx: ExtensionContext, scope: "explore" | "refreshAll"): Promise<void> {
    try {
      if (host.settings.secrets?.enabled) await masker.survey(ctx, scope);
    } catch (error) {
      host.recover(error);
    }
  }

  host.pipeline.add({
    name: "masking",
    maskText,
    unmask(call, ctx) {
      const hasPlaceholder = stringsIn(call.input).some(([, text]) => text.includes(PLACEHOLDER_PREFIX));
      if (!hasPlaceholder || KEEP_PLACEHOLDERS.includes(call.toolName)) return undefined;
      const outcome = masker.restore(call, ctx);
      if ("reason" in outcome) return { reason: `ToolFlow: ${outcome.reason}`, cause: outcome.cause };
      restored.set(call.toolCallId, { ...call.input });
      Object.assign(call.input, outcome.input);
      return undefined;
    },
    // The first search of a large project goes on while the call runs.
    watch: (_call, ctx) => void setImmediate(survey, ctx, "explore"),
    async mask(call, { content, details, structuredContent }, ctx) {
      const origin = originOf(call.input);
      // Later stages and extensions quote the input, and store it.
      Object.assign(call.input, restored.get(call.toolCallId));
      await survey(ctx, "explore");
      // Only a script is given the structured result, which can be twenty times the size of the text.
      const result = { content, details, ...(call.origin === "script" && { structuredContent }) };
      const withheld = (text: string) => ({
        content: [{ type: "text" as const, text }],
        details: {},
        structuredContent: undefined,
      });
      const masked = mask<typeof result>(result, ctx, origin, withheld);
      return masked === result ? undefined : masked;
    },
  });

  pi.on("message_end", ({ message }, ctx) => {
    // Another extension may refuse a call after it got its real values, and quote them.
    const mayQuote = message.role === "custom" || (message.role === "toolResult" && restored.has(message.toolCallId));
    if (!mayQuote) return undefined;
    const content = mask(message.content, ctx, {}, (text) => [{ type: "text" as const, text }]);
    return content === message.content ? undefined : { message: { ...message, content } as typeof message };
  });
  pi.on("turn_end", () => restored.clear());
  pi.on("agent_start", (_event, ctx) => void (masker.isStarted && setImmediate(survey, ctx, "refreshAll")));

  pi.on("input", ({ text }, ctx) => {
    const masked = replaceFileArguments(text, (path, content) => maskText(content, ctx, { path }));
    return masked === text ? undefined : { action: "transform", text: masked };
  });
  pi.on("session_start", (_event, ctx) => {
    stopIntercepting?.();
    stopIntercepting = interceptShellMessages(ctx, (message) => {
      const { command, output } = message;
      const masked = mask({ command, output }, ctx, { command }, (text) => ({ command: "…", output: text }));
      return { ...message, ...masked };
    });
  });
  pi.on("session_shutdown", () => stopIntercepting?.());
}
