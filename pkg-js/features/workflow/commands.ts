// What the task's subcommands do.
import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { askTask, storedTask } from "../../core/stored-task.ts";
import { print } from "../../pi/output.ts";
import { shortName } from "../../ui/lines.ts";
import { titleOf } from "./flow.ts";
import { OWNER } from "./names.ts";
import { recordOutcome } from "./outcome.ts";
import type { Runner } from "./runner.ts";

export { exportBlueprint } from "./export.ts";

/** Pi does not say when a prompt fails to start, or another extension takes it. */
const START_PATIENCE_MS = 30_000;

export async function start(runner: Runner, typed: string, ctx: ExtensionCommandContext): Promise<void> {
  const { flow } = runner;
  const task = askTask(flow.host, "start", { id: randomUUID(), typed });
  if (flow.running) throw new Error("a task is running. Reply to go on with it, or end it with /toolflow reset.");
  requireModel(ctx);
  flow.store(task);
  flow.present(ctx);
  await prompt(runner, task.text, ctx);
}

export async function phase(runner: Runner, name: string, ctx: ExtensionCommandContext): Promise<void> {
  const { flow } = runner;
  if (!name) throw new Error(`name a phase: ${flow.phaseNames.join(", ")}.`);
  if (name.toLowerCase() === "off") return print(ctx, (await reset(runner, ctx)) ?? "No phase is open.");
  const lastStart = flow.phase ? undefined : flow.task?.visits[0]?.checkpoint;
  if (flow.task && flow.phase) flow.step({ enter: askTask(flow.host, "phaseNamed", { task: flow.task, name }) });
  else flow.store(askTask(flow.host, "byHand", { id: randomUUID(), phase: name }));
  runner.checks.abort();
  runner.flow.present(ctx);
  if (!flow.phase) return;
  const wayBack = lastStart ? `\nTo go back to before the last task: /toolflow rollback ${lastStart}` : "";
  const hint = flow.running ? "Reply to go on." : "/toolflow phase off leaves it.";
  await print(ctx, `Now in ${titleOf(flow.phase)}${flow.phase.readOnly ? ", read-only" : ""}. ${hint}${wayBack}`);
}

export async function approve(runner: Runner, _argument: string, ctx: ExtensionCommandContext): Promise<void> {
  if (!runner.flow.task?.awaitsApproval) throw new Error("no plan awaits approval.");
  requireModel(ctx);
  runner.flow.step("approve");
  runner.flow.present(ctx);
  await prompt(runner, "I approve the plan. Go on.", ctx);
}

export async function resume(runner: Runner, _argument: string, ctx: ExtensionCommandContext): Promise<void> {
  const { flow } = runner;
  if (flow.task?.awaitsApproval) throw new Error("the plan awaits you: /toolflow approve, or say what to change.");
  requireModel(ctx);
  // A phase that was entered by hand since then has no task of its own.
  const task = storedTask(flow.host, ctx, ({ text }) => text !== "");
  const step = task && askTask(flow.host, "step", { task, event: "resume" });
  if (!step || step.next === "nothing") throw new Error("there is no unfinished task. /toolflow <task> starts one.");
  flow.store(step.task);
  runner.flow.present(ctx);
  await prompt(runner, "Go on with the task.", ctx);
}

export async function reset(runner: Runner, ctx: ExtensionCommandContext): Promise<string | undefined> {
  const { flow, checks } = runner;
  if (!flow.phase) return undefined;
  if (flow.running && !ctx.isIdle()) {
    flow.isPausing = flow.isPausingQuietly = true;
    checks.abort();
    ctx.abort();
    await ctx.waitForIdle();
  }
  const { reply } = flow.step("reset");
  flow.present(ctx);
  flow.note(reply);
  return (await recordOutcome(runner, ctx))?.text ?? "Left the phase. Your tools are back.";
}

export async function status({ flow }: Runner, _argument: string, ctx: ExtensionCommandContext): Promise<void> {
  const { pi, loadout } = flow.host;
  if (!flow.isMoving) flow.claimTools();
  const mounted = pi.getActiveTools();
  // What routing has left unmounted is one call away, and not withheld.
  const { forbid = [], unmount = [] } = loadout.claimOf(OWNER) ?? {};
  const taken = new Set([...forbid, ...unmount]).difference(new Set(mounted));
  const withheld = loadout.usersTools().filter((name) => taken.has(name));
  const tools = { mounted: mounted.map(shortName), withheld: withheld.map(shortName) };
  await print(ctx, askTask(flow.host, "status", { task: flow.task, ...tools }));
}

function requireModel(ctx: ExtensionCommandContext): void {
  if (!ctx.isIdle()) throw new Error("the agent is at work. Wait for it, or press Esc first.");
  if (!ctx.model) throw new Error("no model is selected.");
}

/** Starts a run. Under `-p` and JSON it also waits for the end, since Pi exits when the command returns. */
async function prompt(runner: Runner, text: string, ctx: ExtensionCommandContext): Promise<void> {
  const { pi } = runner.flow.host;
  const [started, settled] = [Promise.withResolvers<true>(), Promise.withResolvers<void>()];
  const unsubscribe = [
    pi.on("turn_start", () => started.resolve(true)),
    pi.on("agent_settled", () => settled.resolve()),
  ];
  const waiting = new AbortController();
  try {
    const named = /^\/(\S+)/.exec(text)?.[1];
    const isTemplate = pi.getCommands().some(({ name, source }) => name === named && source !== "extension");
    pi.sendUserMessage(text, { deliverAs: "followUp", expandPromptTemplates: isTemplate });
    const hasKey = ctx.model && ctx.modelRegistry.hasConfiguredAuth(ctx.model);
    const late = setTimeout(hasKey ? START_PATIENCE_MS : START_PATIENCE_MS / 10, false, { signal: waiting.signal });
    if (!(await Promise.race([started.promise, late])) && ctx.isIdle()) {
      runner.fail(ctx);
      throw new Error("Pi did not start the model, so the task has stopped. /toolflow resume tries again.");
    }
    if (!ctx.hasUI) await settled.promise;
  } finally {
    waiting.abort();
    for (const stop of unsubscribe) stop();
  }
}
