// Plays one conversation through a real Pi. No recorded command runs: each tool returns what it returned then, and the
// clock follows the recording.
import { rmSync } from "node:fs";
import { mock } from "node:test";
import * as ai from "@earendil-works/pi-ai";
import { createBashToolDefinition, type ToolDefinition } from "@earendil-works/pi-coding-agent";
import { openPi, scratchFolder } from "../../testkit/pi.ts";
import { Bill, CACHE_SECONDS, PRICES } from "./bill.ts";
import { flat, type Step } from "./conversations.ts";
import type { RecordedCall } from "./recordings.ts";

const CONTEXT_WINDOW = 400_000;
const SUMMARY = "A summary.".padEnd(6000, " and");
const EXIT_STATUS = /\n*Command exited with code (-?\d+)\s*$/;

export interface Figures extends Pick<Bill, "cost" | "peak" | "rewrites"> {
  /** Turns spent on reading again what had left the request. */
  detours: number;
  /** Detours for the old text of an edit. */
  blindEdits: number;
}

type Content = ai.AssistantMessage["content"];
type Block = Exclude<ai.Message["content"], string>[number];

function textOf(block: Block): string {
  if (block.type === "toolCall") return `${block.name}\n${flat(block.arguments)}`;
  return block.type === "text" ? block.text : block.type === "thinking" ? block.thinking : "";
}

/** Answers as the recorded model did, but first reads again whatever a step needs and the request lacks. */
class RecordedModel {
  readonly bill = new Bill();
  readonly calls = new Map<string, RecordedCall>();
  detours = 0;
  blindEdits = 0;
  /** The index of the step that is due. */
  next = 0;
  readonly #steps: Step[];
  readonly #start = Date.now();
  #isPrompted = false;
  #hasLookedBack = false;

  constructor(steps: Step[]) {
    this.#steps = steps;
  }

  /** What the user types next. */
  prompt(): string {
    this.#moveClock();
    this.#isPrompted = true;
    return this.#steps[this.next]?.prompt ?? "Go on.";
  }

  answer(messages: ai.Message[]): { content: Content; usage: ai.Usage } {
    const tools = ai.getCurrentTools(messages);
    const conversation = messages.filter(({ role }) => role !== "system");
    const blocks = [
      JSON.stringify(tools) + ai.getCurrentSystemPrompt(messages),
      ...conversation.flatMap(({ content }) => (typeof content === "string" ? content : content.map(textOf))),
    ];
    const say = (content: Content) => ({ content, usage: this.bill.charge(blocks, content.map(textOf)) });
    if (tools.length === 0) return say([ai.fauxText(SUMMARY)]);

    const step = this.#steps[this.next];
    if (!step || (step.prompt && !this.#isPrompted)) {
      // The user interrupted here, or the recording ends, so no request was made and none is charged.
      const last = messages.findLast((message) => message.role === "assistant") ?? ai.fauxAssistantMessage("");
      return { content: [ai.fauxText(".")], usage: last.usage };
    }
    const rereads = this.#hasLookedBack ? [] : this.#rereads(step, blocks);
    this.#hasLookedBack = rereads.length > 0;
    if (this.#hasLookedBack) return say(rereads);

    const thinking = " and".repeat(step.reasoningTokens);
    const answer = say([
      ...(thinking ? [{ type: "thinking" as const, thinking, thinkingSignature: `s${this.next}` }] : []),
      ...(step.text ? [ai.fauxText(step.text)] : []),
      ...step.calls.map((call) => this.#call(call)),
    ]);
    this.next++;
    this.#isPrompted = false;
    if (!this.#steps[this.next]?.prompt) this.#moveClock();
    return answer;
  }

  /** The model pays a turn to read again, whole, each text that held what it lacks. */
  #rereads({ needs }: Step, blocks: string[]): Content {
    let missing = needs.filter(({ text }) => !blocks.findLast((block) => block.includes(text)));
    if (missing.length > 0) this.detours++;
    if (missing.some(({ isEdited }) => isEdited)) this.blindEdits++;
    const reads: Content = [];
    while (missing[0]) {
      const { source } = missing[0];
      reads.push(this.#call({ tool: "read", input: { path: `earlier/${this.calls.size}.txt` }, output: source }));
      missing = missing.filter(({ text }) => !source.includes(text));
    }
    return reads;
  }

  #call(recorded: RecordedCall): ai.ToolCall {
    const id = `call_${this.calls.size}`;
    this.calls.set(id, recorded);
    return { type: "toolCall", id, name: recorded.tool, arguments: structuredClone(recorded.input) };
  }

  #moveClock(): void {
    mock.timers.setTime(Math.max(Date.now(), this.#start + (this.#steps[this.next]?.at ?? 0) * 1000));
  }
}

function providerOf(recorded: RecordedModel) {
  const definition = { id: "replay", reasoning: true, contextWindow: CONTEXT_WINDOW, cost: PRICES };
  const model = {
    ...ai.fauxProvider({ provider: "replay", models: [definition] }).getModel(),
    promptCache: { short: CACHE_SECONDS, long: CACHE_SECONDS },
  };
  function stream(_model: unknown, { messages }: { messages: readonly ai.Message[] }) {
    const { content, usage } = recorded.answer([...messages]);
    const stopReason = content.some(({ type }) => type === "toolCall") ? "toolUse" : "stop";
    const origin = { api: model.api, provider: model.provider, model: model.id, timestamp: Date.now() };
    const message: ai.AssistantMessage = { role: "assistant", content, usage, stopReason, ...origin };
    const events = ai.createAssistantMessageEventStream();
    events.push({ type: "start", partial: message });
    events.push({ type: "done", reason: stopReason, message });
    events.end(message);
    return events;
  }
  const auth = { apiKey: { name: "Replay", resolve: async () => ({ auth: {} }) } };
  const api = { stream, streamSimple: stream };
  return { model, provider: ai.createProvider({ id: "replay", auth, models: [model], api }) };
}

function recordedTools(steps: Step[], cwd: string, calls: Map<string, RecordedCall>): ToolDefinition[] {
  const execute: ToolDefinition["execute"] = async (id, _input, signal, _onUpdate, ctx) => {
    const { tool, input, output, isError } = calls.get(id) ?? { output: "This call was not recorded.", isError: true };
    if (tool !== "bash" || typeof input?.command !== "string") {
      if (isError) throw new Error(output);
      return { content: [ai.fauxText(output)], details: {} };
    }
    // Through Pi's own bash tool, so that the result has the form that extensions expect.
    const status = EXIT_STATUS.exec(output);
    const bash = createBashToolDefinition(cwd, {
      operations: {
        async exec(_command, _cwd, { onData }) {
          onData(Buffer.from(output.slice(0, status?.index)));
          return { exitCode: Number(status?.[1] ?? isError ?? 0) };
        },
      },
    });
    return bash.execute(id, { command: input.command }, signal, undefined, ctx);
  };
  const called = steps.flatMap((step) => step.calls.map(({ tool }) => tool));
  const names = new Set(["read", "bash", "edit", "write", ...called]);
  const parameters = { type: "object", properties: {} };
  return [...names].map((name) => ({ name, label: name, description: name, parameters, execute }));
}

export async function play(steps: Step[], { withToolFlow }: { withToolFlow: boolean }): Promise<Figures> {
  const cwd = scratchFolder();
  mock.timers.enable({ apis: ["Date"], now: Date.now() });
  const model = new RecordedModel(steps);
  const pi = await openPi({
    cwd,
    packages: withToolFlow ? undefined : [],
    native: providerOf(model),
    customTools: recordedTools(steps, cwd, model.calls),
    settings: { cacheWarming: "off" },
    // With a user interface that confirms nothing, notices stay off the terminal.
    ui: {},
  });
  while (model.next < steps.length) {
    const from = model.next;
    await pi.session.prompt(model.prompt());
    await pi.session.waitForIdle();
    if (model.next === from) throw new Error(`The replay is stuck at step ${from}.`);
  }
  await pi.close();
  mock.timers.reset();
  rmSync(cwd, { recursive: true });
  const { bill, detours, blindEdits } = model;
  return { cost: bill.cost, peak: bill.peak, rewrites: bill.rewrites, detours, blindEdits };
}
