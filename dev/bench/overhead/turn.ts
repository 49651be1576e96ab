import { clockHooks, median, rounded } from "../measure.ts";
import { openSized, PROMPTS } from "./setting.ts";

/** The time in all of ToolFlow's hooks for prompts that the model answers with no call. */
export async function plainTurn(tools: number, entries: number) {
  const pi = await openSized({ tools, entries });
  const clock = clockHooks(pi.extensions);
  const times = [];
  for (const text of PROMPTS.slice(0, 60)) {
    clock.ms = 0;
    await pi.ask(text);
    times.push(clock.ms);
  }
  await pi.close();
  return { first: rounded(times[0] ?? 0), median: rounded(median(times)) };
}
