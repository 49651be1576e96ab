import { fauxAssistantMessage, getCurrentSystemPrompt, getCurrentTools } from "@earendil-works/pi-ai";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { open as openTask } from "./tasks.js";

export const numbered = (name, lines) =>
  Array.from({ length: lines }, (_, at) => `export const ${name}${at + 1} = compute("${name}", ${at});\n`).join("");

export const numberIn = (text) => Number(text.replace(/[~,$]/g, ""));

/** A Pi that closes with the test, in which commands can be typed and the context compacted. */
export async function open(t, options = {}) {
  const pi = await openTask(t, {
    ...options,
    settings: { compaction: { keepRecentTokens: 100 }, ...options.settings },
  });
  /** What each request for a summary held. */
  const summarised = [];
  return {
    ...pi,
    summarised,
    async command(text) {
      await pi.session.prompt(text);
      return pi.notices.at(-1);
    },
    compact() {
      const summary = ({ messages }) => {
        summarised.push(JSON.stringify(messages));
        return fauxAssistantMessage("Things happened.");
      };
      pi.model.setResponses([summary, summary]);
      return pi.session.compact();
    },
  };
}

/** A request's o200k tokens. */
export function tokensOf(messages) {
  const textOf = (block) =>
    block.type === "toolCall" ? block.name + JSON.stringify(block.arguments) : (block.text ?? block.thinking ?? "");
  const texts = messages
    .filter(({ role }) => role !== "system")
    .flatMap(({ content }) => (typeof content === "string" ? content : content.map(textOf)));
  const schemas = getCurrentTools(messages).map(({ name, description, parameters }) =>
    JSON.stringify({ name, description, parameters }),
  );
  return [getCurrentSystemPrompt(messages), ...schemas, ...texts].reduce((sum, text) => sum + encode(text).length, 0);
}
