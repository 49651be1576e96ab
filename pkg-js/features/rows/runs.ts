// Which calls have nothing between them. A live session and a resumed one are read by the same code.
import type { AssistantMessage } from "@earendil-works/pi-ai";
import type { ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";

/** The ids of its calls, in order. */
export type Run = string[];

export class Runs {
  readonly #session: ExtensionContext["sessionManager"];
  /** An id that a provider has used twice is in no run, so each of its calls has a row to itself. */
  #runs = new Map<string, Run | undefined>();
  /** The calls of the answer that is not in the session yet. */
  readonly #streamed = new Set<string>();
  #open: Run | undefined;
  #leaf: string | null = null;

  constructor(session: ExtensionContext["sessionManager"]) {
    this.#session = session;
    this.rebuild();
  }

  of(id: string): Run | undefined {
    return this.#runs.get(id);
  }

  /** Reads the entries that Pi shows. */
  rebuild(): void {
    [this.#runs, this.#open, this.#leaf] = [new Map(), undefined, this.#session.getLeafId()];
    this.#streamed.clear();
    const entries = this.#session.buildContextEntries();
    // A compaction is listed first, but was drawn where it happened.
    const lastKept = entries[0]?.type === "compaction" ? entries[0].parentId : undefined;
    for (const entry of entries) {
      this.#enter(entry);
      if (entry.id === lastKept) this.#open = undefined;
    }
  }

  /** Reads the entries that are new. */
  catchUp(): void {
    const fresh: SessionEntry[] = [];
    for (let id = this.#session.getLeafId(); id !== this.#leaf; ) {
      const entry = id === null ? undefined : this.#session.getEntry(id);
      if (!entry || entry.type === "compaction") {
        this.rebuild();
        return;
      }
      fresh.push(entry);
      id = entry.parentId;
    }
    for (const entry of fresh.reverse()) this.#enter(entry);
    this.#leaf = this.#session.getLeafId();
    this.#streamed.clear();
  }

  /** Takes the answer that is arriving, as often as it grows. */
  stream(message: AssistantMessage): void {
    this.#read(message, true);
  }

  #enter(entry: SessionEntry): void {
    if (entry.type !== "message") {
      if (entry.type === "branch_summary" || (entry.type === "custom_message" && entry.display)) this.#open = undefined;
      return;
    }
    const { message } = entry;
    if (message.role === "assistant") {
      const open = this.#read(message, false);
      this.#open = message.stopReason === "toolUse" ? open : undefined;
    } else if (message.role === "custom" ? message.display : !["toolResult", "system"].includes(message.role)) {
      this.#open = undefined;
    }
  }

  /** Returns the run that a next call would join. */
  #read({ content }: AssistantMessage, isStreaming: boolean): Run | undefined {
    let open = this.#open;
    for (const block of content) {
      if (block.type !== "toolCall") {
        if (/\S/.test(block.type === "text" ? block.text : block.thinking)) open = undefined;
      } else if (this.#streamed.has(block.id)) {
        open = this.#runs.get(block.id);
      } else {
        open = this.#runs.has(block.id) ? undefined : (open ?? []);
        open?.push(block.id);
        this.#runs.set(block.id, open);
        if (isStreaming) this.#streamed.add(block.id);
      }
    }
    return open;
  }
}
