// The words in which a task is written. A script says what the model wants, and model.ts finds the way to it.
import type { ToolCall } from "../../testkit/pi.ts";

export interface Call extends ToolCall {
  /** The call is meant to end in an error. Any other outcome than the one meant stops the benchmark. */
  fails?: boolean;
}

/** Something that the model must have before its eyes to take a step. */
export interface Fact {
  text: string | RegExp;
  from: Call;
  /** What one would search a full log for, without knowing the fact. */
  search?: string;
}

export interface Step {
  say: string;
  calls: Call[];
  needs: Fact[];
  /** The step is left out when the context already holds this. */
  unless?: RegExp;
}

/** A plain prompt plays the three parts' steps in a row. A task with phases ends each with its summary. */
export interface Part {
  steps: Step[];
  summary: string;
}

export interface Task {
  prompt: string;
  /** Makes a fresh repository, and returns its folder. */
  project(): string;
  hasServers: boolean;
  parts: [research: Part, implement: Part, review: Part];
  answer: Step;
}

export const bash = (command: string): Call => ({ tool: "bash", input: { command } });
export const failing = (call: Call): Call => ({ ...call, fails: true });
export const read = (path: string, offset?: number, limit?: number): Call => ({
  tool: "read",
  input: { path, ...(offset && { offset }), ...(limit && { limit }) },
});
export const write = (path: string, content: string): Call => ({ tool: "write", input: { path, content } });
export const edit = (path: string, ...pairs: [oldText: string, newText: string][]): Call => ({
  tool: "edit",
  input: { path, edits: pairs.map(([oldText, newText]) => ({ oldText, newText })) },
});
export const mcp = (server: string, name: string, input: Call["input"] = {}): Call => ({
  tool: `mcp__${server}__${name}`,
  input,
});

export const facts = (from: Call, texts: Fact["text"][], search?: string): Fact[] =>
  texts.map((text) => ({ text, from, ...(search && { search }) }));

/** An edit needs the text that it replaces, whether or not the script says so. */
export function step(say: string, given: Call | Call[], ...stated: Fact[][]): Step {
  const calls = [given].flat();
  const needs = stated.flat();
  for (const { input } of calls.filter(({ tool }) => tool === "edit")) {
    const texts = (input.edits as { oldText: string }[]).map(({ oldText }) => oldText);
    const isStated = (text: string) => needs.some((fact) => fact.text === text);
    needs.push(
      ...facts(
        read(input.path as string),
        texts.filter((text) => !isStated(text)),
      ),
    );
  }
  return { say, calls, needs };
}

export const lookAtDiff: Step = {
  ...step("Now the whole change, read as a reviewer would.", bash("git status --short && git diff")),
  unless: /^diff --git /m,
};
