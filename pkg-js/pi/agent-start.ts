// What `before_agent_start` does not offer by itself.
import type { BeforeAgentStartEvent } from "@earendil-works/pi-coding-agent";

export type PromptOptions = BeforeAgentStartEvent["systemPromptOptions"];

/** Sets or removes a section of the system prompt. */
export function setSection(options: PromptOptions, name: string, text: string | undefined): void {
  if (text) options.sections[name] = text;
  else delete options.sections[name];
  // Once another extension has given the whole prompt, Pi renders no section.
  const forced = options.forceSystemPrompt;
  if (!text || forced === undefined || forced.includes(text)) return;
  const [open, close] = [`\n\n<${name}>\n`, `\n</${name}>`];
  options.forceSystemPrompt = forced.replace(new RegExp(`${open}.*?${close}`, "s"), "") + open + text + close;
}

/**
 * Pi's MCP support waits for its `direct` servers in a `before_agent_start` handler that runs after every package's,
 * and no hook lies between that and the first request. But Pi then reads `selectedTools` and writes it, so `catchUp`
 * runs on each read until that write.
 */
export function afterOtherHandlers(options: PromptOptions, catchUp: () => void): void {
  const { selectedTools } = options;
  Object.defineProperty(options, "selectedTools", {
    get() {
      catchUp();
      return selectedTools;
    },
    set: (value) => void Object.defineProperty(options, "selectedTools", { value, writable: true }),
  });
}
