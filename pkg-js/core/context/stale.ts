// Some models refuse reasoning that was signed over another history, other tools or another prompt, in every later request.
import { factsOf, isFrom, keepsPromptChanges, type Model, signatureOf } from "../../pi/providers.ts";
import type { Runtime } from "../runtime.ts";
import type { Branch, Held } from "./branch.ts";

/** The answers whose reasoning this model must not be sent, whoever made the change. */
export function staleAnswers(
  { signed, outdated, lastChange }: Branch,
  model: Model | undefined,
  runtime: Runtime,
): Held[] {
  const facts = factsOf(model);
  // Where a provider takes no change within the conversation, Pi folds it into the start of the request.
  const foldedAt = !keepsPromptChanges(model) ? lastChange.system : facts.keepsRemovals ? 0 : lastChange.tools;
  const isBeforeFold = ({ position }: Held) => position < foldedAt;
  if (outdated.size === 0 && !(signed[0] && isBeforeFold(signed[0]))) return [];
  if (!runtime.engine.context({ bindsReasoning: facts })) return [];
  // Pi leaves out another model's reasoning by itself.
  return [...outdated, ...signed.filter(isBeforeFold)].filter(
    ({ message }) => signatureOf(message) && isFrom(message, model),
  );
}
