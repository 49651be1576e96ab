// Prices requests as a provider with a prefix cache would.
import { hash } from "node:crypto";
import * as ai from "@earendil-works/pi-ai";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

const CACHED_PRICE = 0.1;
/** What a chat format spends on a message's role and bounds. */
const FRAME_TOKENS = 4;

export class Meter {
  input = 0;
  peak = 0;
  /** In uncached input tokens. */
  cost = 0;
  /** The part of the cost that paid for tool schemas and the system prompt. */
  headCost = 0;
  /** Requests that did not begin with the whole of the one before. */
  breaks = 0;
  /** The tokens of the last block of each prefix that has been sent. */
  readonly #cache = new Map<string, number>();
  #last: string | undefined;

  /** A request is its tools, its system prompt and its messages. It is cached up to the first of them that is new. */
  add(messages: ai.Message[]): void {
    const tools = ai
      .getCurrentTools(messages)
      .map(({ name, description, parameters }) => ({ name, description, parameters }));
    const head = [JSON.stringify(tools), ai.getCurrentSystemPrompt(messages)];
    const blocks = [...head, ...messages.filter(({ role }) => role !== "system").map(textOf)];
    let [prefix, size, continues] = ["", 0, this.#last === undefined];
    for (const [index, block] of blocks.entries()) {
      prefix = hash("sha1", prefix + block);
      const cached = this.#cache.get(prefix);
      const tokens = cached ?? countTokens(block) + FRAME_TOKENS;
      const cost = tokens * (cached === undefined ? 1 : CACHED_PRICE);
      this.#cache.set(prefix, tokens);
      size += tokens;
      this.cost += cost;
      if (index < head.length) this.headCost += cost;
      continues ||= prefix === this.#last;
    }
    this.#last = prefix;
    this.input += size;
    this.peak = Math.max(this.peak, size);
    if (!continues) this.breaks++;
  }
}

export function textOf({ content }: ai.Message): string {
  if (typeof content === "string") return content;
  return content
    .map((it) =>
      it.type === "toolCall" ? `${it.name} ${JSON.stringify(it.arguments)}` : it.type === "text" ? it.text : "",
    )
    .join("\n");
}
