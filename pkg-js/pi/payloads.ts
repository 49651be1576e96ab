// Changes to a request in its provider's own format, for what Pi's messages cannot express. Both are made in place.

interface Block {
  type?: string;
  id?: string;
  call_id?: string;
  tool_use_id?: string;
  text?: string;
  content?: string | Block[];
  cache_control?: object | undefined;
}

/** OpenAI refuses a call whose item id it has paired with reasoning that is not there. `calls` has Pi's ids. */
export function withoutItemIds(payload: unknown, calls: Set<string>): void {
  const { input } = Object(payload) as { input?: Block[] };
  if (calls.size === 0 || !Array.isArray(input)) return;
  for (const item of input) if (calls.has(`${item.call_id}|${item.id}`)) delete item.id;
}

const MOST_MARKS = 4;
const MARKABLE = ["text", "image", "tool_use", "tool_result"];
const SHEDDABLE = ["tool_use", "thinking", "redacted_thinking"];

/**
 * Anthropic reads its cache only where an earlier request had a mark, and looks for one only a little way before each
 * present mark. So every request gets one before its first call, where a shed starts, and the request after a change
 * of history gets it before the first block that differs.
 */
export class CacheMark {
  #sent: string[] = [];

  place(payload: unknown, isEdited: boolean): void {
    const { messages, system, tools } = Object(payload) as Record<string, Block[] | undefined>;
    if (!Array.isArray(messages) || !Array.isArray(system)) return;
    const blocks = messages.flatMap(({ content = [] }): Block[] =>
      Array.isArray(content) ? content : [{ text: content }],
    );
    const [before, now] = [this.#sent, blocks.map(outlineOf)];
    this.#sent = now;
    const marked = [...(tools ?? []), ...system, ...blocks].filter((block) => block.cache_control);
    const differing = isEdited ? before.findIndex((outline, at) => outline !== now[at]) : -1;
    const end = differing >= 0 ? differing : blocks.indexOf(firstUnsettled(messages) as Block);
    const target = blocks.slice(0, Math.max(0, end)).findLast(({ type = "" }) => MARKABLE.includes(type));
    if (!target || target.cache_control || !blocks.some((block) => block.cache_control)) return;
    if (marked.length >= MOST_MARKS) {
      // Under a subscription Pi marks both blocks of the system prompt, and the second mark covers the first.
      if (!system[0]?.cache_control || !system[1]?.cache_control) return;
      delete system[0].cache_control;
    }
    target.cache_control = marked.at(-1)?.cache_control;
  }
}

/** The first block that a shed may change. It leaves a text that it has moved before, which ends in a blank line. */
function firstUnsettled(messages: Block[]): Block | undefined {
  const isSheddable = ({ type = "" }: Block) => SHEDDABLE.includes(type);
  const { content } = messages.find(({ content }) => Array.isArray(content) && content.some(isSheddable)) ?? {};
  return Array.isArray(content) ? content.find(({ text }) => !text?.endsWith("\n\n")) : undefined;
}

/** Enough to tell a block from its stub, without reading it. */
function outlineOf({ id, tool_use_id, text, content = "" }: Block): string {
  const length = typeof content === "string" ? content.length : content.map((it) => it.text?.length);
  return `${id ?? tool_use_id} ${text?.length} ${length}`;
}
