// Pi takes edits of the context only at the end of a turn. A shed is also due before a prompt, after a pause or a change
// of model, so they go straight to the session manager, which extensions are given under a read-only type.
import type { AssistantMessage } from "@earendil-works/pi-ai";
import {
  DEFAULT_COMPACTION_SETTINGS,
  type ExtensionAPI,
  type ExtensionContext,
  type SessionManager,
} from "@earendil-works/pi-coding-agent";

export interface HistoryEdit {
  targetId: string;
  /** With none, the entry leaves the context. */
  content: AssistantMessage["content"] | null;
}

/** The targets must be on the branch. Pi builds each request from the session, so the next one has the edits. */
export function appendEdits(ctx: ExtensionContext, edits: HistoryEdit[]): void {
  const session = ctx.sessionManager as SessionManager;
  try {
    for (const { targetId, content } of edits) {
      // Pi would walk the whole branch for each edit, only to see that the target is on it.
      session.getBranch = () => [session.getEntry(targetId) ?? []].flat();
      session.appendContextEdit(targetId, content && { content });
    }
  } finally {
    Reflect.deleteProperty(session, "getBranch");
  }
}

/** The size of the context above which Pi compacts, if it ever does. */
export function compactionLimit(pi: ExtensionAPI, { model }: Pick<ExtensionContext, "model">): number | undefined {
  const { enabled = true, reserveTokens, modelOverrides } = pi.getSettings().compaction ?? {};
  if (!enabled || !model?.contextWindow) return undefined;
  const reserve = modelOverrides?.[`${model.provider}/${model.id}`]?.reserveTokens ?? reserveTokens;
  return model.contextWindow - (reserve ?? DEFAULT_COMPACTION_SETTINGS.reserveTokens);
}
