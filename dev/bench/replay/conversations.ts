// Turns recordings into steps, and works out what each step drew from earlier text.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { type Answer, partsOf, type RecordedCall, type Turn } from "./recordings.ts";

export const FEWEST_STEPS = 10;
const NAME = /[A-Za-z_][\w-]{6,}[A-Za-z0-9]/g;
const UNUSUAL = /[a-z][A-Z]|[_\d]|-.*-/;
const FILE_OR_HASH =
  /(?<![\w-])[\w-]{3,}\.(?:go|tsx?|[mc]?js|jsx|py|rs|cs|mdx?|json|toml|ya?ml|sh|sql|vue|html|css)\b|\b[0-9a-f]{7,40}\b/g;
/** A shorter line of an edit could be guessed. */
const SHORTEST_EDITED_LINE = 16;
const ANSWER_OVERHEAD_TOKENS = 30;
const CHARACTERS_PER_TOKEN = 4;
/** A provider's tokens for each of o200k's, as judged by answers with at least `fromTokens` in plain sight. */
const TOKENIZER_RATIO = { least: 1, usual: 1.2, most: 1.8, fromTokens: 200 };

/** One answer of the model. */
export interface Step {
  /** What the user said before it. */
  prompt: string | undefined;
  text: string;
  calls: RecordedCall[];
  reasoningTokens: number;
  /** Seconds since the conversation began. */
  at: number;
  needs: Need[];
}

/** A rare name that a step uses, or a line that its edit replaces, with the latest earlier text that held it. */
interface Need {
  text: string;
  isEdited: boolean;
  source: string;
}

export const tokens = (text: string) => countTokens(text, { disallowedSpecial: new Set() });

export const flat = (value: unknown): string =>
  value && typeof value === "object" ? Object.values(value).map(flat).join("\n") : `${value}`;

/** `path` is a folder, which is searched at any depth, or one file. A file that cannot be read is named and skipped. */
export function* conversationsIn(path: string, only: RegExp): Generator<{ id: string; steps: Step[] }> {
  if (!existsSync(path)) throw new Error(`${path} does not exist.`);
  const isFolder = statSync(path).isDirectory();
  const folder = isFolder ? path : dirname(path);
  const names = isFolder ? readdirSync(path, { recursive: true, encoding: "utf8" }) : [basename(path)];
  // Names that a model knows without having seen them.
  const list = join(folder, "well-known.txt");
  const wellKnown = new Set(existsSync(list) ? readFileSync(list, "utf8").split(/\s+/) : []);
  for (const name of names.filter((name) => /\.jsonl(\.gz)?$/i.test(name) && only.test(name)).sort()) {
    let parts: Step[][] = [];
    try {
      parts = partsOf(join(folder, name)).map(stepsOf);
    } catch (error) {
      console.error(`Skipped ${name}: ${(error as Error).message}`);
    }
    for (const [part, steps] of parts.entries()) {
      if (steps.length >= FEWEST_STEPS) yield { id: `${name}#${part}`, steps: withNeeds(steps, wellKnown) };
    }
  }
}

function stepsOf(turns: Turn[]): Step[] {
  const reasoning = reasoningTokens(turns.filter((turn) => turn.role === "assistant"));
  const steps: Step[] = [];
  let prompts: string[] = [];
  for (const turn of turns) {
    if (turn.role === "user") {
      prompts.push(turn.text);
      continue;
    }
    // Pi would run a prompt that starts with / or ! as a command.
    const typed = prompts
      .join("\n\n")
      .trim()
      .replace(/^[/!\s]+/, "");
    steps.push({
      prompt: typed || (steps.at(-1)?.calls.length ? undefined : "Go on."),
      text: turn.text,
      calls: turn.calls,
      reasoningTokens: reasoning[steps.length] ?? 0,
      at: turn.at ?? steps.at(-1)?.at ?? 0,
      needs: [],
    });
    prompts = [];
  }
  return steps;
}

/** Hidden reasoning is the billed output less what can be seen, allowing for the provider's own tokenizer. */
function reasoningTokens(answers: Answer[]): number[] {
  const sized = answers.map(({ text, calls, usage, thinkingChars }) => ({
    visible: tokens(text + flat(calls.map(({ input }) => input))) + ANSWER_OVERHEAD_TOKENS,
    billed: usage?.[2],
    thinking: thinkingChars / CHARACTERS_PER_TOKEN,
  }));
  const { least, usual, most, fromTokens } = TOKENIZER_RATIO;
  const ratios = sized.flatMap(({ visible, billed }) =>
    billed !== undefined && visible > fromTokens ? billed / visible : [],
  );
  // The lowest quarter are the answers with the least reasoning in them.
  const ratio = Math.min(most, Math.max(least, ratios.sort((a, b) => a - b)[ratios.length >> 2] ?? usual));
  return sized.map(({ visible, billed = 0, thinking }) => Math.round(Math.max(thinking, billed / ratio - visible)));
}

function withNeeds(steps: Step[], wellKnown: Set<string>): Step[] {
  const earlier: string[] = [];
  for (const step of steps) {
    if (step.prompt) earlier.push(step.prompt);
    const written = `${step.text}\n${flat(step.calls.map(({ input }) => input))}`;
    const unusual = written.match(NAME)?.filter((name) => UNUSUAL.test(name)) ?? [];
    const names = [...unusual, ...(written.match(FILE_OR_HASH) ?? [])].filter((name) => !wellKnown.has(name));
    const lines = new Set(step.calls.flatMap(replacedLines));
    step.needs = [...new Set([...lines, ...names])].flatMap((text) => {
      const source = earlier.findLast((it) => it.includes(text));
      return source ? { text, isEdited: lines.has(text), source } : [];
    });
    earlier.push(step.text, ...step.calls.flatMap(({ input, output }) => [flat(input), output]));
  }
  return steps;
}

function replacedLines({ tool, input, isError }: RecordedCall): string[] {
  if (tool !== "edit" || isError) return [];
  // Older Pis had one replacement in a call.
  const edits = (Array.isArray(input.edits) ? input.edits : [input]) as ({ oldText?: unknown } | null)[];
  return edits
    .flatMap((edit) => `${edit?.oldText}`.split("\n"))
    .map((line) => line.trim())
    .filter((line) => line.length >= SHORTEST_EDITED_LINE);
}
