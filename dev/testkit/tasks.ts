// Projects and scripted turns for tasks. The tests and the benchmark share them.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as ai from "@earendil-works/pi-ai";
import { type Options, openPi, scratchFolder, type ToolCall } from "./pi.ts";

/** Calls, what the model says as it stops, or a whole answer. */
export type Turn = ToolCall | ToolCall[] | string | ai.AssistantMessage;

export const bash = (command: string): ToolCall => ({ tool: "bash", input: { command } });
export const read = (path: string): ToolCall => ({ tool: "read", input: { path } });
export const write = (path: string, content: string): ToolCall => ({ tool: "write", input: { path, content } });
export const end = (summary: string): ToolCall => ({ tool: "end_phase", input: { summary, sendBack: false } });
export const sendBack = (summary: string): ToolCall => ({ tool: "end_phase", input: { summary, sendBack: true } });

export function git(cwd: string, ...args: string[]): string {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.test", "-c", "commit.gpgsign=false"];
  return execFileSync("git", [...identity, ...args], { cwd, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
}

export function put(cwd: string, files: Record<string, string | Uint8Array>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), content);
  }
}

/** Its `make test` passes while `answer.txt` holds a number. */
export const SMALL_PROJECT = {
  ".gitignore": "dist/\n*.log\n.env\n",
  Makefile: "test:\n\t@sh check.sh\n",
  "check.sh": `grep -qx '[0-9]*' answer.txt && exit 0
seq -f 'ok %g - sums' 300
echo 'answer.txt:1: error: not a number'
exit 1
`,
  "answer.txt": "41\n",
  "notes.md": "Notes\n",
};

export function project(files: Record<string, string | Uint8Array> = SMALL_PROJECT, isRepository = true): string {
  const cwd = scratchFolder();
  put(cwd, files);
  if (!isRepository) return cwd;
  git(cwd, "init", "-q", "-b", "main");
  git(cwd, "add", "-A");
  git(cwd, "-c", "gc.auto=0", "commit", "-q", "--allow-empty", "-m", "Start");
  return cwd;
}

export async function openTaskPi(options: Options = {}) {
  let footer: string | undefined;
  const setStatus = (_key: string, text: string | undefined) => {
    footer = text;
  };
  const ui = options.ui === false ? false : { setStatus, ...options.ui };
  const pi = await openPi({ ...options, cwd: options.cwd ?? project(), ui });
  /** Every request so far: its messages, their text, and the tools that it declared. */
  const sent: { messages: ai.Message[]; text: string; tools: string[] }[] = [];

  /** Types the prompt and plays the turns, after which the model asks a question. Returns the tools' results. */
  async function play(prompt: string, ...turns: Turn[]) {
    const answers = [...turns, "Anything else?"].map((turn) => {
      if (typeof turn === "string") return ai.fauxAssistantMessage(turn);
      if ("role" in turn) return turn;
      const calls = [turn].flat().map(({ tool, input }) => ai.fauxToolCall(tool, input));
      return ai.fauxAssistantMessage(calls, { stopReason: "toolUse" });
    });
    pi.model.setResponses(
      answers.map((answer) => ({ messages }) => {
        const system = messages.filter((message) => message.role === "system");
        const rest = messages.filter((message) => message.role !== "system");
        const text = rest.map(({ content }) => ai.contentText(content)).join("\n");
        sent.push({
          messages: [...messages],
          text,
          tools: ai
            .getCurrentTools(system)
            .map(({ name }) => name)
            .sort(),
        });
        return answer;
      }),
    );
    const results: { text: string; isError: boolean }[] = [];
    const unsubscribe = pi.session.subscribe((event) => {
      if (event.type !== "message_end" || event.message.role !== "toolResult") return;
      results.push({ text: ai.contentText(event.message.content), isError: event.message.isError });
    });
    await pi.session.prompt(prompt);
    await pi.session.waitForIdle();
    unsubscribe();
    if (pi.errors.length > 0) throw new Error(`An extension threw: ${JSON.stringify(pi.errors)}`);
    return results;
  }

  return { ...pi, play, sent, footer: () => footer, tools: () => pi.session.getActiveToolNames().sort() };
}
