// The scripted model. It sees only the request, and pays a turn for whatever a step needs and the request lacks.
import * as ai from "@earendil-works/pi-ai";
import type { Call, Fact, Step, Task } from "./script.ts";

/** How a digest, Pi's bash and Pi's MCP support name the file with a result's whole text. */
const FULL_OUTPUT = /Full (?:log|output): ([^\s\]]+)/;

/** Why the model took a turn. All but the first are detours. */
export type Reason = "step" | "log" | "again" | "tools" | "phase";

interface Turn {
  reason: Reason;
  say: string;
  calls: Call[];
  /** The script's calls that this turn makes, in whatever form. */
  standsFor?: Call[];
}

/** Each yield is an answer, and gets the next request. */
type Turns = Generator<Turn, void, ai.Message[]>;

const keyOf = ({ tool, input }: Call) => JSON.stringify([tool, input]);
const serverOf = ({ tool }: Call) => /^mcp__(.+?)__/.exec(tool)?.[1];
const unique = <T>(items: T[]) => [...new Set(items)];
const holds = (text: string, wanted: string | RegExp) =>
  typeof wanted === "string" ? text.includes(wanted) : wanted.test(text);

export class Model {
  readonly reasons: Reason[] = [];
  isDone = false;
  readonly #task: Task;
  readonly #turns: Turns;
  #messages: ai.Message[] = [];
  /** For each of the script's calls, the id of the call that last made it. */
  readonly #made = new Map<string, string>();
  readonly #awaited = new Map<string, Call>();
  #ids = 0;

  constructor(task: Task) {
    this.#task = task;
    this.#turns = this.#play();
  }

  answer(messages: ai.Message[]): ai.AssistantMessage {
    this.#messages = messages;
    this.#checkResults();
    const { value: turn } = this.#turns.next(messages);
    if (!turn) throw new Error(`Pi asked for more after the script's end: ${textOf(messages.slice(-1))}`);
    this.reasons.push(turn.reason);
    const calls = turn.calls.map((call, index) => {
      const id = `call_${++this.#ids}`;
      this.#awaited.set(id, call);
      const standsFor = turn.standsFor ?? [];
      for (const it of turn.calls.length === 1 ? standsFor : standsFor.slice(index, index + 1)) {
        this.#made.set(keyOf(it), id);
      }
      return ai.fauxToolCall(call.tool, call.input, { id });
    });
    this.isDone = calls.length === 0;
    return ai.fauxAssistantMessage([ai.fauxText(turn.say), ...calls], { stopReason: this.isDone ? "stop" : "toolUse" });
  }

  *#play(): Turns {
    const hasPhases = this.#declares("end_phase");
    for (const { steps, summary } of this.#task.parts) {
      for (const step of steps) yield* this.#take(step);
      if (!hasPhases) continue;
      const end = { tool: "end_phase", input: { summary } };
      yield { reason: "phase", say: "This phase is done.", calls: [end] };
    }
    yield* this.#take(this.#task.answer);
  }

  *#take({ say, calls, needs, unless }: Step): Turns {
    if (unless?.test(textOf(this.#messages))) return;
    const missing = () => needs.filter((fact) => !this.#knows(fact));

    const gone = missing().filter(({ from }) => from.tool === "read" || this.#resultAt(from) < 0);
    const sources = [...new Map(gone.map(({ from }) => [keyOf(from), from])).values()];
    if (sources.length > 0) yield* this.#call("again", "I need to see that again.", sources);

    const searches = unique(missing().map((fact) => `grep -n -A8 '${fact.search ?? "."}' ${this.#logOf(fact)}`));
    const greps = searches.map((command) => ({ tool: "bash", input: { command } }));
    if (greps.length > 0) yield { reason: "log", say: "I need more of that log.", calls: greps };

    const logs = unique(missing().map((fact) => this.#logOf(fact))).map((path) => ({ tool: "read", input: { path } }));
    if (logs.length > 0) yield { reason: "log", say: "Let me read it whole.", calls: logs };

    const [lost] = missing();
    if (lost) throw new Error(`The model could not learn ${lost.text} from ${keyOf(lost.from)}`);
    yield* this.#call("step", say, calls);
  }

  /** Makes the calls by the way that the request offers. */
  *#call(reason: Reason, say: string, calls: Call[]): Turns {
    const absent = () => calls.filter(({ tool }) => !this.#declares(tool));
    const index = /<more_tools>.*<\/more_tools>/s.exec(ai.getCurrentSystemPrompt(this.#messages))?.[0] ?? "";
    const names = unique(absent().flatMap((call) => serverOf(call) ?? [])).filter((it) => index.includes(`\n${it}:`));
    if (names.length > 0) {
      yield { reason: "tools", say: "I need more tools.", calls: [{ tool: "mount_tools", input: { names } }] };
    }
    if (absent().length > 0) {
      yield* this.#lookUp(absent());
      const lines = calls.map(
        ({ tool, input }) => `text((await tools.${tool}(${JSON.stringify(input)})).content[0].text);`,
      );
      yield { reason, say, calls: [{ tool: "codemode", input: { code: lines.join("\n") } }], standsFor: calls };
    } else if (calls.length > 1 && calls.every(isWholeRead) && this.#declares("read_files")) {
      const paths = calls.map(({ input }) => input.path as string);
      yield { reason, say, calls: [{ tool: "read_files", input: { paths } }], standsFor: calls };
    } else {
      yield { reason, say, calls, standsFor: calls };
    }
  }

  /** A script cannot call a tool whose signature it has not seen. Pi tells it to ask for all that it needs at once. */
  *#lookUp(calls: Call[]): Turns {
    const isKnown = ({ tool }: Call) => textOf(this.#messages).includes(`${tool}(`);
    if (calls.every(isKnown)) return;
    const later = this.#task.parts.flatMap(({ steps }) => steps).flatMap((step) => step.calls);
    const ahead = later.filter((call) => !this.#made.has(keyOf(call)) && !this.#declares(call.tool));
    const servers = unique([...calls, ...ahead].flatMap((call) => serverOf(call) ?? []));
    const code = `return await api(${servers.map((name) => `"${name}"`).join(", ")});`;
    yield { reason: "tools", say: "Let me look those tools up.", calls: [{ tool: "codemode", input: { code } }] };
    if (!calls.every(isKnown)) throw new Error(`Pi did not describe the tools: ${textOf(this.#messages.slice(-1))}`);
  }

  /** A file's text counts wherever it stands. A run's counts from that run on, since an earlier one may differ. */
  #knows({ text, from }: Fact): boolean {
    const start = from.tool === "read" ? 0 : Math.max(0, this.#resultAt(from));
    return holds(textOf(this.#messages.slice(start)), text);
  }

  #resultAt(call: Call): number {
    const id = this.#made.get(keyOf(call));
    return this.#messages.findIndex((message) => message.role === "toolResult" && message.toolCallId === id);
  }

  #logOf({ text, from }: Fact): string {
    const at = this.#resultAt(from);
    const result = textOf(this.#messages.slice(at, at + 1));
    const path = FULL_OUTPUT.exec(result)?.[1];
    if (!path) throw new Error(`${keyOf(from)} gave neither ${text} nor a full log:\n${result}`);
    return path;
  }

  #declares(tool: string): boolean {
    return ai.getCurrentTools(this.#messages).some(({ name }) => name === tool);
  }

  #checkResults(): void {
    for (const message of this.#messages) {
      const call = message.role === "toolResult" && this.#awaited.get(message.toolCallId);
      if (call && message.isError !== (call.fails ?? false)) {
        throw new Error(`${keyOf(call)} should ${call.fails ? "fail" : "work"}, and gave:\n${textOf([message])}`);
      }
    }
    this.#awaited.clear();
  }
}

function isWholeRead({ tool, input }: Call): boolean {
  return tool === "read" && input.offset === undefined;
}

/** All that the model can read of the conversation, what it wrote into its own calls included. */
function textOf(messages: ai.Message[]): string {
  const strings = (value: unknown): string[] =>
    typeof value === "object" && value !== null ? Object.values(value).flatMap(strings) : [String(value)];
  return messages
    .filter(({ role }) => role !== "system")
    .flatMap(({ content }) =>
      typeof content === "string"
        ? content
        : content.flatMap((it) => (it.type === "text" ? it.text : it.type === "toolCall" ? strings(it.arguments) : [])),
    )
    .join("\n");
}
