// Runs the project's checks: once before anything is changed, and at each attempt to end a phase that has them.

import type { ExtensionContext, ExtensionToolContext } from "@earendil-works/pi-coding-agent";
import { type DigestRecord, recordOf } from "../../core/digests.ts";
import { askTask, baselineOf } from "../../core/stored-task.ts";
import type { Check, CheckRun } from "../../engine.ts";
import { type BashResult, bashTool, exitCodeOf, runBash, wasInterrupted } from "../../pi/bash.ts";
import { textOf } from "../../pi/messages.ts";
import { type Flow, tell } from "./flow.ts";
import type { Workspace } from "./workspace.ts";

/** Of a longer output, which has no digest, the model gets the end. */
const MAX_OUTPUT_LENGTH = 12_000;

export interface Checked extends CheckRun {
  digest?: DigestRecord | undefined;
}

export class Checks {
  readonly #flow: Flow;
  readonly #workspace: Workspace;
  #baseline: Promise<void> | undefined;
  #stop = new AbortController();

  constructor(flow: Flow, workspace: Workspace) {
    this.#flow = flow;
    this.#workspace = workspace;
  }

  /** Resolves when files may be changed. It starts as the first phase that can write does, while the model thinks. */
  async baseline(ctx: ExtensionContext): Promise<void> {
    const flow = this.#flow;
    const task = flow.running;
    if (!task || task.baseline || flow.phase?.readOnly) return;
    // After /tree, the files may hold the work of another branch, whose baseline came before that.
    const known = baselineOf(flow.host, ctx, task.id);
    if (known) return void flow.step({ baseline: known });
    const stop = this.#stop;
    this.#baseline ??= this.run(ctx, ctx.signal, true)
      .then((baseline) => {
        if (flow.task?.id === task.id) tell(ctx, flow.step({ baseline }).warning ?? "", "warning");
      })
      .finally(() => {
        if (stop === this.#stop) this.#baseline = undefined;
      });
    await this.#baseline;
  }

  /** Ends whatever is running. */
  abort(): void {
    this.#stop.abort();
    this.#stop = new AbortController();
    // The next run must not wait for one that is dying, and fail with it.
    this.#baseline = undefined;
  }

  /** Throws if it is aborted. */
  async run(
    ctx: ExtensionContext,
    signal: AbortSignal | undefined,
    isBaseline = false,
    onCheck?: (command: string) => void,
  ) {
    const { task, host } = this.#flow;
    const { cwd, root } = this.#workspace;
    const stop = AbortSignal.any([this.#stop.signal, ...(signal ? [signal] : [])]);
    const done: Checked[] = [];
    const next = () => task && askTask(host, "nextCheck", { task, done, forBaseline: isBaseline, cwd, root });
    for (let check = next(); check; check = next()) {
      const name = check.command.replace(/\s+/g, " ").replace(/^(.{40}).+/u, "$1…");
      this.#flow.showFooter(ctx, `${isBaseline ? "baseline" : "checking"}: ${name}`);
      onCheck?.(check.command);
      done.push(await this.#check(check, ctx, stop).finally(() => this.#flow.showFooter(ctx)));
      if (stop.aborted) throw new Error("The checks were aborted, so the phase has not ended.");
    }
    return done;
  }

  async #check(check: Check, ctx: ExtensionContext, signal: AbortSignal): Promise<Checked> {
    const { host, settings } = this.#flow;
    const input = { command: check.command, timeout: settings.checkTimeoutSeconds };
    let ran: BashResult | undefined;
    async function execute(input: object): Promise<BashResult> {
      // Test runners take CI to mean that nobody is there to watch or to answer.
      ran = await runBash(bashTool(host.pi, ctx.cwd, { CI: "true" }), input, signal);
      return ran;
    }
    const result =
      check.source === "plan"
        ? await asModelsCall(input, ctx, signal)
        : await host.pipeline.run({ toolName: "bash", input }, ctx, execute);
    const exitCode = exitCodeOf(ran ?? result);
    const output = textOf(result.content).slice(-MAX_OUTPUT_LENGTH).toWellFormed();
    const { findings, digest } = recordOf(result.details) ?? {};
    return {
      ...check,
      passed: !result.isError,
      exitCode,
      missing: result.isError && exitCode === undefined && !wasInterrupted(textOf((ran ?? result).content)),
      output,
      cause: result.isError ? host.engine.cause(output) : undefined,
      failures: findings?.failures ?? [],
      testsRun: findings?.testsRun ?? 0,
      archive: digest?.archive,
      digest: result.isError ? digest : undefined,
    };
  }
}

/** The model wrote the plan's commands, so other extensions must be able to refuse them as they do its other calls. */
async function asModelsCall(
  input: object,
  ctx: Partial<ExtensionToolContext>,
  signal: AbortSignal,
): Promise<BashResult> {
  const outcome = await ctx.executeTool?.("bash", input, { signal });
  if (outcome) return { ...outcome.result, isError: outcome.isError } as BashResult;
  const text = "A command from the plan runs only through the end_phase tool.";
  return { content: [{ type: "text", text }], details: undefined, isError: true };
}
