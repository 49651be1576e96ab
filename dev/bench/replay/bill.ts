// What a provider with a prompt cache would charge, in units of one fresh input token.
import type { Usage } from "@earendil-works/pi-ai";
import { tokens } from "./conversations.ts";

export const PRICES = { input: 1, cacheRead: 0.1, cacheWrite: 1.25, output: 5 };
/** Pi keeps an idle cache warm for this long. */
export const CACHE_SECONDS = 1800;
const BLOCK_OVERHEAD_TOKENS = 4;

export class Bill {
  cost = 0;
  /** The largest request, in tokens. */
  peak = 0;
  /** Requests that did not merely add to the one before. */
  rewrites = 0;
  #last = { blocks: [] as string[], at: Number.NEGATIVE_INFINITY };
  readonly #sizes = new Map<string, number>();

  /** The first block is the tools and the system prompt. Any edit of history loses the cache for all after it. */
  charge(blocks: string[], answer: string[]): Usage {
    const { blocks: before, at } = this.#last;
    const isWarm = Date.now() - at <= CACHE_SECONDS * 1000;
    const isAppended = before.every((block, index) => block === blocks[index]);
    const cacheRead = isWarm && before[0] === blocks[0] ? this.#sum(isAppended ? before : blocks.slice(0, 1)) : 0;
    const [sent, output] = [this.#sum(blocks), this.#sum(answer)];
    const cacheWrite = sent - cacheRead;
    const total = cacheRead * PRICES.cacheRead + cacheWrite * PRICES.cacheWrite + output * PRICES.output;
    this.cost += total;
    this.peak = Math.max(this.peak, sent);
    if (!isAppended) this.rewrites++;
    this.#last = { blocks, at: Date.now() };
    const cost = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, total: total / 1e6 };
    return { input: 0, cacheRead, cacheWrite, output, totalTokens: sent + output, cost };
  }

  #sum(texts: string[]): number {
    let sum = 0;
    for (const text of texts) {
      const size = this.#sizes.get(text) ?? tokens(text) + BLOCK_OVERHEAD_TOKENS;
      this.#sizes.set(text, size);
      sum += size;
    }
    return sum;
  }
}
