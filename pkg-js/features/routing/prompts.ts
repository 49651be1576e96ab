// When routing decides: at a prompt, at a phase's start, when the tools change, and when the cache breaks.
import { setTimeout } from "node:timers/promises";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { INDEX_SECTION } from "../../core/names.ts";
import type { Decision, Request } from "../../engine.ts";
import { afterOtherHandlers, setSection } from "../../pi/agent-start.ts";
import type { Catalog } from "./catalog.ts";
import type { Parts } from "./parts.ts";

/** How long the first prompt waits for servers that it may need. Those that take longer are routed when they come. */
const CONNECT_WAIT_MS = 3000;

export function routePrompts({ host, mounting, plugins, journal, safely }: Parts): void {
  const { pi } = host;
  /** What the model is working on. */
  let text = "";
  let isTextRouted = true;
  /** Whether the next request has been routed already. */
  let isRouted = false;
  let routedFor: Catalog | undefined;
  let lastModel: string | undefined;
  let isFirstPrompt = true;
  /** A decision can be revised until its request leaves, and only then is it announced. */
  let unannounced: { decision: Decision; confidence: number | undefined } | undefined;
  const told = new Set<string>();
  const isSettled = () => pi.getPendingNamespaces().length === 0;

  function route(how: Partial<Request> = {}, settled = isSettled()): void {
    host.loadout.withOneLook(() => decide(how, settled));
  }

  function decide(how: Partial<Request>, settled: boolean): void {
    const hasChanged = routedFor !== mounting.catalog;
    const isNewText = !isTextRouted;
    [routedFor, isTextRouted, isRouted] = [mounting.catalog, true, true];
    if (mounting.isIdle() && plugins.names.length === 0) return;
    if (mounting.refresh().isEnabled) {
      // Tools that came late are on until the claims are laid over them, and would look like a lost cache.
      if (hasChanged && mounting.isRouting) mounting.apply(false);
      // What may be dropped is weighed against the whole task, and not its latest message alone.
      const { task = "", plan } = host.phase.current ?? {};
      const background = [text && text !== task && task, plan].filter(Boolean).join("\n") || undefined;
      const { request, confidence } = plugins.consult({
        ...mounting.requestFor(text || task),
        plan: background,
        ...how,
      });
      const earlier = unannounced?.decision;
      const decision = mounting.route(request);
      decision.added = [
        ...(earlier?.added ?? []).filter((name) => !decision.dropped.includes(name)),
        ...decision.added,
      ];
      decision.dropped = [...(earlier?.dropped ?? []), ...decision.dropped];
      const isNews = isNewText || earlier || decision.added.length + decision.dropped.length > 0;
      if (request.text && isNews && (mounting.isOn || decision.tools.length > 0))
        unannounced = { decision, confidence };
    }
    mounting.apply(settled);
    // After a resume the claims already name the tools that have just registered, and so did not change.
    if (hasChanged) host.loadout.sync();
  }

  /** Pi waits only for `direct` servers. Those that are `deferred`, or named, can be mounted too. */
  async function waitForServers(): Promise<void> {
    const pending = pi.getPendingNamespaces();
    if (pending.length === 0) return;
    const exposures = mounting.exposures();
    const isNamed = (name: string) => text.toLowerCase().includes(name.replace(/^mcp__/, "").toLowerCase());
    const awaited = pending.filter(({ namespace: { name } }) => exposures.hasDeferred(name) || isNamed(name));
    if (awaited.length === 0 || !mounting.state.isEnabled) return;
    const done = new AbortController();
    const limit = setTimeout(CONNECT_WAIT_MS, undefined, { signal: done.signal }).catch(() => {});
    await Promise.race([Promise.allSettled(awaited.map(({ ready }) => ready)), limit]);
    done.abort();
  }

  pi.on("before_agent_start", async (event, ctx) => {
    const isFirst = isFirstPrompt;
    isFirstPrompt = false;
    const model = ctx.model && `${ctx.model.provider}/${ctx.model.id}`;
    const startsAfresh = mounting.isNew || (lastModel !== undefined && model !== lastModel);
    lastModel = model;
    const isUsers = event.messageType !== "custom";
    if (isUsers) [text, isTextRouted] = [event.prompt, false];
    if (isFirst) await waitForServers();
    const options = event.systemPromptOptions;
    safely(ctx, () => {
      if (isUsers && !host.phase.current?.task && !mounting.isIdle()) mounting.send("startTask");
      route({ startsAfresh }, !isFirst && isSettled());
      setSection(options, INDEX_SECTION, mounting.index);
    });
    if (!isFirst) return;
    afterOtherHandlers(options, () =>
      safely(ctx, () => {
        if (routedFor !== mounting.catalog) route({ startsAfresh });
        else if (mounting.isRouting && !mounting.isOn) mounting.apply(isSettled());
        setSection(options, INDEX_SECTION, mounting.index);
      }),
    );
  });

  // A message that is queued during a run starts no new one.
  pi.on("input", (event, ctx) => {
    if (!event.streamingBehavior) return;
    [text, isTextRouted] = [event.text, false];
    safely(ctx, route);
  });

  pi.on("turn_start", (_event, ctx) => {
    [mounting.declared, isRouted] = [pi.getActiveTools(), false];
    const last = unannounced;
    unannounced = undefined;
    if (last) safely(ctx, () => journal.decided(last.decision, last.confidence));
  });

  // Pi turns a late server's tools on as they register, and the next request would declare them all.
  pi.on("turn_end", ({ toolResults }, ctx) => {
    if (toolResults.length > 0 && routedFor !== mounting.catalog) safely(ctx, route);
  });

  pi.on("session_compact", (_event, ctx) => {
    if (mounting.isRouting) safely(ctx, () => route({ startsAfresh: true }));
  });

  host.context.onCacheLost((ctx) => {
    if (mounting.isRouting && (!isRouted || host.context.cache(ctx).isEdited)) safely(ctx, route);
  });

  // By now the servers that a rule may name have had time to connect.
  pi.on("agent_end", (_event, ctx) => safely(ctx, () => report(ctx)));
  function report(ctx: ExtensionContext): void {
    const isChecked = !mounting.isIdle() && isSettled() && mounting.state.isEnabled;
    const all = isChecked ? plugins.allProblems() : plugins.problems;
    const problems = all.filter((problem) => !told.has(problem));
    for (const problem of problems) told.add(problem);
    if (problems.length > 0) host.warnOnce(ctx, problems.join(), ["routing skips:", ...problems].join("\n  "));
  }

  let task: string | undefined;
  host.phase.onChange(({ phase, restored }) => {
    const isNewTask = phase?.task !== task;
    task = phase?.task;
    if (restored) return;
    [text, isTextRouted] = ["", false];
    safely(undefined, () => {
      if (isNewTask && !mounting.isIdle()) mounting.send("startTask");
      route({ startsPhase: true });
    });
  });

  const restore = (_event: unknown, ctx: ExtensionContext) => {
    mounting.restore(ctx);
    [text, unannounced] = ["", undefined];
  };
  pi.on("session_start", restore);
  pi.on("session_tree", restore);
}
