// What the model has in its context, and the only place where history is changed. The engine decides; this follows the
// session, writes the archive and the edits, and keeps each request fit for its provider.
import { existsSync } from "node:fs";
import { type ExtensionContext, SessionManager } from "@earendil-works/pi-coding-agent";
import type {
  ArchiveFile,
  CacheState,
  ContextChange,
  ContextPlan,
  Engine,
  Item,
  Place,
  ToolChange,
} from "../../engine.ts";
import { appendEdits, type HistoryEdit } from "../../pi/history.ts";
import type { Message } from "../../pi/messages.ts";
import { CacheMark, withoutItemIds } from "../../pi/payloads.ts";
import { answeringModel, factsOf, isFrom, signatureOf, withoutReasoning } from "../../pi/providers.ts";
import { placeOf } from "../disk.ts";
import type { Runtime } from "../runtime.ts";
import type { Store } from "../store/store.ts";
import { Branch, type Held } from "./branch.ts";
import { edited, forEngine } from "./messages.ts";
import { REPLACEMENT_ENTRY, type Replacement, replacementOf } from "./records.ts";
import { staleAnswers } from "./stale.ts";

export class Context {
  readonly #runtime: Runtime;
  readonly #store: Store;
  readonly #listeners: ((ctx: ExtensionContext) => void)[] = [];
  readonly #mark = new CacheMark();
  #branch: Branch | undefined;
  /** Which engine has been given which branch. A trap replaces the one, and `/tree` or a compaction the other. */
  #loaded: { engine: Engine; branch: Branch; place: Place } | undefined;
  #toolsSent: string[] | undefined;

  constructor(runtime: Runtime, store: Store) {
    [this.#runtime, this.#store] = [runtime, store];
    const { pi } = runtime;
    const forget = () => {
      [this.#branch, this.#toolsSent] = [undefined, undefined];
    };
    pi.on("session_start", forget);
    pi.on("session_tree", forget);
    pi.on("context_with_system", ({ messages }, ctx) => {
      this.#toolsSent = pi.getActiveTools();
      return runtime.attempt(ctx, "stale reasoning could not be removed", () =>
        this.#dropStaleReasoning(messages, ctx),
      );
    });
    pi.on("before_provider_request", ({ payload }, ctx) => {
      const { unreasoned, isEdited } = this.branch(ctx);
      withoutItemIds(payload, unreasoned);
      this.#mark.place(payload, isEdited);
    });
  }

  branch({ sessionManager }: ExtensionContext): Branch {
    if (!this.#branch?.catchUp(sessionManager)) this.#branch = new Branch(sessionManager);
    return this.#branch;
  }

  /** Oldest first, without the system prompt. */
  messages(ctx: ExtensionContext): Held[] {
    return [...this.branch(ctx).held.values()];
  }

  items(ctx: ExtensionContext): Item[] {
    return this.sync(ctx).context({ items: {} });
  }

  tokensOf(message: Message): number {
    return this.#runtime.engine.context({ tokens: forEngine({ id: "", message, step: 0 }) });
  }

  /** Brings the engine's list of items up to date. */
  sync(ctx: ExtensionContext): Engine {
    const [{ engine }, branch] = [this.#runtime, this.branch(ctx)];
    const known = this.#loaded?.engine === engine && this.#loaded.branch === branch ? this.#loaded : undefined;
    const [{ news, held, pins }, place] = [branch, known?.place ?? placeOf(ctx.cwd)];
    const how = !known ? "anew" : news === "edited" ? "edited" : "append";
    const messages = (known && news !== "edited" ? news : [...held.values()]).map(forEngine);
    [this.#loaded, branch.news] = [undefined, []];
    engine.context({ load: { how, messages, place, pins } });
    this.#loaded = { engine, branch, place };
    return engine;
  }

  /** What the cost rule needs to know. It does not load the engine. */
  cache(ctx: ExtensionContext): CacheState {
    const { tokens, cachedTokens, cachedAt, lastAnswer, steps, stepOfLastEdit, isEdited, spent } = this.branch(ctx);
    const answering = answeringModel(ctx, lastAnswer);
    const model = factsOf(answering);
    const isKept = isFrom(lastAnswer, answering) && this.#toolsKeepCache(model);
    const idleSeconds = (Date.now() - cachedAt) / 1000 || 0;
    return {
      ...{ model, steps, isEdited, spent, idleSeconds },
      contextTokens: tokens,
      cachedTokens: isKept ? cachedTokens : 0,
      stepsSinceChange: steps - stepOfLastEdit,
    };
  }

  /** In tokens at the price of fresh input. */
  toolChangePrice(ctx: ExtensionContext, change: ToolChange): number {
    return this.#runtime.engine.context({ toolChangePrice: { cache: this.cache(ctx), change } });
  }

  /** The listener runs before a request that misses the cache anyway, in time to change that request's tools. */
  onCacheLost(listener: (ctx: ExtensionContext) => void): void {
    this.#listeners.push(listener);
  }

  /** Call when a request is next, and all else that will change for it has changed. */
  tellIfCacheLost(ctx: ExtensionContext): void {
    if (!this.#runtime.hasEngine || this.branch(ctx).steps === 0) return;
    if (this.#runtime.engine.context({ isCacheLost: this.cache(ctx) })) for (const tell of this.#listeners) tell(ctx);
  }

  /** Changes history at once, if the cost rule finds that it pays. */
  replace(ctx: ExtensionContext, change: ContextChange): Replacement | undefined {
    const [engine, branch, cache] = [this.sync(ctx), this.branch(ctx), this.cache(ctx)];
    const planWith = (archive?: string) => engine.context({ plan: { change, cache, archive } });
    const whole = planWith(this.#store.archive(ctx).nextPath().path);
    const plan = whole && !this.#write(whole.archive, branch, ctx) ? planWith() : whole;
    if (!plan) return undefined;
    const record = recordOf(plan, change);
    const edits = plan.edits.map(({ entry, blocks }) => ({
      targetId: entry,
      content: edited((branch.held.get(entry) as Held).message, blocks),
    }));
    this.#commit(ctx, record, edits);
    [branch.tokens, branch.cachedTokens] = [cache.contextTokens - plan.saved, plan.cachedTokens];
    this.sync(ctx);
    return record;
  }

  /** The session has the originals, so a log that `git clean` or old age has taken is written again. */
  restoreArchive(ctx: ExtensionContext): void {
    const entries = ctx.sessionManager.getBranch();
    const isMissing = (path: string) => !existsSync(this.#store.archive(ctx).resolve(path));
    for (const [at, entry] of entries.entries()) {
      const { archive: path, archived: results = [] } = replacementOf(entry) ?? {};
      if (typeof path !== "string" || !isMissing(path)) continue;
      const then = new Branch(SessionManager.inMemory(ctx.cwd, undefined, entries.slice(0, at)));
      const messages = [...then.held.values()].map(forEngine);
      const files = this.#runtime.engine.context({ archive: { messages, place: placeOf(ctx.cwd), path, results } });
      this.#write(
        files.filter(({ path }) => isMissing(path)),
        then,
        ctx,
      );
    }
  }

  #write(files: ArchiveFile[], { held }: Branch, ctx: ExtensionContext): true | undefined {
    const imageIn = (entry: string, index: number) => {
      const { message } = held.get(entry) as Held;
      const images = message.role === "toolResult" ? message.content.filter((block) => block.type === "image") : [];
      return Buffer.from(images[index]?.data ?? "", "base64");
    };
    return this.#runtime.attempt(
      ctx,
      "the archive cannot be written, so only file reads and reasoning are shed",
      () => {
        const archive = this.#store.archive(ctx);
        for (const file of files)
          archive.write(file.path, "text" in file ? file.text : imageIn(file.entry, file.image));
        return true as const;
      },
    );
  }

  #commit(ctx: ExtensionContext, record: Replacement, edits: HistoryEdit[]): void {
    const { reason, trigger, saved, calls } = record;
    this.#runtime.debug?.("context", { reason, trigger, saved, calls, edits: edits.length });
    this.#runtime.pi.appendEntry(REPLACEMENT_ENTRY, record);
    appendEdits(ctx, edits);
    this.branch(ctx);
  }

  #toolsKeepCache({ keepsAdditions, keepsRemovals }: CacheState["model"]): boolean {
    const [sent, active] = [this.#toolsSent, this.#runtime.pi.getActiveTools()];
    if (!sent || (sent.length === active.length && sent.every((name, at) => name === active[at]))) return true;
    const [before, now] = [new Set(sent), new Set(active)];
    return (keepsAdditions || now.isSubsetOf(before)) && (keepsRemovals || before.isSubsetOf(now));
  }

  /** It leaves the session's context too, so that the session still works without ToolFlow. */
  #dropStaleReasoning(messages: Message[], ctx: ExtensionContext): { messages: Message[] } | undefined {
    const branch = this.branch(ctx);
    const stale = staleAnswers(branch, answeringModel(ctx, branch.lastAnswer), this.#runtime);
    if (stale.length === 0) return undefined;
    const signatures = new Set(stale.map(({ message }) => signatureOf(message)));
    const edits = stale.map(({ id, message }) => ({
      targetId: id,
      content: withoutReasoning(message)?.content ?? null,
    }));
    const tokens = (message?: Message) => (message ? this.tokensOf(message) : 0);
    const saved = stale.reduce((sum, { message }) => sum + tokens(message) - tokens(withoutReasoning(message)), 0);
    const counts = { results: 0, bodies: 0, calls: 0, reasoning: stale.length, tokensBefore: branch.tokens, saved };
    this.#commit(ctx, { version: 1, reason: "staleReasoning", files: [], ...counts }, edits);
    return {
      messages: messages.flatMap((it) => (signatures.has(signatureOf(it)) ? (withoutReasoning(it) ?? []) : it)),
    };
  }
}

function recordOf(plan: ContextPlan, { reason }: ContextChange): Replacement {
  const { trigger, tokensBefore, saved, counts, archive, archived, filesRead, filesChanged } = plan;
  const kept = archive[0] && { archive: archive[0].path, archived };
  return {
    version: 1,
    reason,
    trigger,
    tokensBefore,
    saved,
    ...counts,
    ...kept,
    files: filesRead,
    changed: filesChanged,
  };
}
