// What Pi knows of a model, and what its provider code needs of an answer that has been edited.
import type { Api, AssistantMessage, Model as PiModel } from "@earendil-works/pi-ai";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { ModelFacts } from "../engine.ts";
import type { Message } from "./messages.ts";

export type Model = PiModel<Api>;
type Blocks = AssistantMessage["content"];

const VIRTUAL_API = "pi-virtual";

/** A virtual model hands each request to a real one, and most likely to the last one again. */
export function answeringModel({ model, modelRegistry }: ExtensionContext, last?: AssistantMessage): Model | undefined {
  return (model?.api === VIRTUAL_API && last && modelRegistry.find(last.provider, last.model)) || model;
}

export function isFrom(message: Message | undefined, model: Model | undefined): boolean {
  return message?.role === "assistant" && message.provider === model?.provider && message.model === model.id;
}

const supports = (model: Model | undefined, feature: string) => Object(model?.compat)[feature] === true;

export const keepsPromptChanges = (model: Model | undefined) => supports(model, "supportsMidConvoSystemMessages");

export function factsOf(model: Model | undefined): ModelFacts {
  const { input = 0, cacheRead = 0, cacheWrite = 0, output = 0 } = model?.cost ?? {};
  const keeps = (feature: string) => keepsPromptChanges(model) && supports(model, feature);
  const keepsRemovals = keeps("supportsMidConvoToolChanges") || keeps("supportsAdditionalTools");
  return {
    id: model?.id ?? "",
    api: model?.api ?? "",
    prices: { input, cacheRead, cacheWrite, output },
    cacheSeconds: model?.promptCache?.[process.env.PI_CACHE_RETENTION === "long" ? "long" : "short"],
    keepsAdditions: keepsRemovals || keeps("supportsMidConvoToolAdditions"),
    keepsRemovals,
  };
}

/** That of an answer's first signed reasoning. */
export function signatureOf(message: Message): string | undefined {
  if (message.role !== "assistant") return undefined;
  for (const block of message.content)
    if (block.type === "thinking" && block.thinkingSignature) return block.thinkingSignature;
  return undefined;
}

/** Undefined if nothing else was in the answer. */
export function withoutReasoning(message: Message): AssistantMessage | undefined {
  if (message.role !== "assistant") return undefined;
  const content = withSoundSignatures(
    message.content.filter(({ type }) => type !== "thinking"),
    message,
  );
  return content.length > 0 ? { ...message, content } : undefined;
}

/** For the blocks that remain of an answer. */
export function withSoundSignatures(blocks: Blocks, original: AssistantMessage): Blocks {
  const firstCall = (blocks: Blocks) => blocks.find((block) => block.type === "toolCall");
  const [first, thoughtSignature] = [firstCall(blocks), firstCall(original.content)?.thoughtSignature];
  const hasLostItemIds = original.api.includes("responses") && !blocks.some(({ type }) => type === "thinking");
  return blocks.map((block) => {
    // Gemini signs only the first of parallel calls, and refuses an answer whose first call is unsigned.
    if (block === first && thoughtSignature) return { ...block, thoughtSignature };
    if (block.type !== "text" || !hasLostItemIds) return block;
    // OpenAI refuses an item whose id it has paired with reasoning that is not there. Pi makes up one for an empty id.
    const phase = /"phase":"(\w+)"/.exec(block.textSignature ?? "")?.[1];
    return { ...block, textSignature: JSON.stringify({ v: 1, id: "", phase }) };
  });
}
