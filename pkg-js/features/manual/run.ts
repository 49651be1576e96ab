// One run of a tool, past Pi's hooks: no policy sees it, and nothing of it enters the conversation.
import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { contentText } from "@earendil-works/pi-ai";
import type { AgentToolResult, ExtensionContext, ExtensionToolContext } from "@earendil-works/pi-coding-agent";
import { READERS } from "../../core/calls.ts";
import type { Host } from "../../core/host.ts";
import { messageOf } from "../../pi/output.ts";
import { reachTools, type Tool } from "../../pi/reach.ts";
import { type Input, validate } from "./arguments.ts";

/** How long an aborted tool gets to stop and give what it has. */
const GRACE_MS = 2000;

export type Result = AgentToolResult<unknown>;
type OnUpdate = (partial: Result) => void;

export interface Outcome {
  status: "done" | "failed" | "aborted" | "abandoned";
  result: Result;
  milliseconds: number;
}

export class Run {
  /** The latest update. Each holds all that the tool has to show so far. */
  partial: Result | undefined;
  readonly outcome: Promise<Outcome>;
  /** Nothing runs before this is called. */
  readonly start: () => void;
  readonly #host: Host;
  readonly #ctx: ExtensionContext;
  readonly #controller = new AbortController();
  readonly #givenUp = Promise.withResolvers<undefined>();
  readonly #startedAt = performance.now();
  #tools: Map<string, Tool> | undefined;

  constructor(host: Host, ctx: ExtensionContext, tool: Tool, input: Input) {
    this.#host = host;
    this.#ctx = ctx;
    const started = Promise.withResolvers<void>();
    this.start = started.resolve;
    this.outcome = started.promise.then(() => this.#run(tool, input));
  }

  get milliseconds(): number {
    return performance.now() - this.#startedAt;
  }

  get isAborted(): boolean {
    return this.#controller.signal.aborted;
  }

  abort(): void {
    this.#controller.abort();
    setTimeout(GRACE_MS, undefined, { ref: false }).then(this.#givenUp.resolve);
  }

  async #run(tool: Tool, input: Input): Promise<Outcome> {
    const running = this.#execute(tool, `manual-${randomUUID()}`, input, this.#controller.signal, (partial) => {
      this.partial = partial;
    });
    const result = await Promise.race([running, this.#givenUp.promise]);
    const { milliseconds, partial } = this;
    if (!result) return { status: "abandoned", result: partial ?? { content: [], details: undefined }, milliseconds };
    if (!result.isError) return { status: this.isAborted ? "aborted" : "done", result, milliseconds };
    // A shell's error holds its output so far, and that of most other tools does not.
    const ending = contentText(partial?.content ?? [])
      .trimEnd()
      .slice(-200);
    const earlier = this.isAborted && !contentText(result.content).includes(ending) ? (partial?.content ?? []) : [];
    const content = [...earlier, ...result.content];
    return { status: this.isAborted ? "aborted" : "failed", result: { ...result, content }, milliseconds };
  }

  async #execute(tool: Tool, id: string, input: Input, signal: AbortSignal, onUpdate?: OnUpdate): Promise<Result> {
    const tell = () => READERS.has(tool.name) || this.#host.changes.tellNeighbours();
    // Pi's wrapper takes a context as a fifth argument, in place of its own.
    const execute = tool.execute as (...args: unknown[]) => Promise<Result | undefined>;
    try {
      tell();
      const result = await execute(id, input, signal, onUpdate, this.#contextOf(id, signal));
      return { details: undefined, ...result, content: result?.content ?? [] };
    } catch (error) {
      return failure(messageOf(error));
    } finally {
      tell();
    }
  }

  /** Pi's own would put the calls of a script or a batch through the hooks, and needs a message of the model's. */
  #contextOf(id: string, signal: AbortSignal): ExtensionToolContext {
    const { pi } = this.#host;
    const reach = () => {
      this.#tools = reachTools(this.#host, this.#ctx.cwd);
      return this.#tools;
    };
    let count = 0;
    const executeTool: ExtensionToolContext["executeTool"] = async (name, args, options) => {
      const toolCall = { type: "toolCall" as const, id: `${id}/${++count}`, name, arguments: args as Input };
      const tool = this.#tools?.get(name) ?? reach().get(name);
      const checked = tool && validate(tool, args);
      const result =
        tool && checked && !checked.fault
          ? await this.#execute(tool, toolCall.id, checked.input, options?.signal ?? signal, options?.onUpdate)
          : failure(checked?.fault?.message ?? `Tool ${name} not found`);
      return { toolCall, result, isError: result.isError === true };
    };
    const callable = () => {
      const tools = reach();
      return pi.getAllTools().flatMap(({ name, exposure }) => (exposure !== "model-only" && tools.get(name)) || []);
    };
    return Object.create(this.#ctx, {
      signal: { value: signal },
      tools: { get: callable },
      executeTool: { value: executeTool },
    });
  }
}

function failure(text: string): Result {
  return { content: [{ type: "text", text }], details: undefined, isError: true };
}
