import type { ExtensionContext, ToolDefinition } from "@earendil-works/pi-coding-agent";
import type { Subcommand } from "../../core/commands.ts";
import type { Host } from "../../core/host.ts";
import { askTask } from "../../core/stored-task.ts";
import { setExitCode } from "../../pi/exit.ts";
import type * as commands from "./commands.ts";
import type { Request } from "./ending.ts";
import { Flow, titleOf } from "./flow.ts";
import { BRIEF, END_TOOL, OWNER } from "./names.ts";
import { ReadOnlyUndo } from "./read-only/undo.ts";
import { briefRow, endResultRow, endRow } from "./rows.ts";
import type { Runner } from "./runner.ts";
import { phasesOf } from "./workspace.ts";

const STARTS_RUN = new Set(["start", "approve", "resume"]);
const PARAMETERS = {
  type: "object",
  properties: {
    summary: { type: "string" },
    sendBack: {
      type: "boolean",
      description: "Required in Review: true if the summary lists faults to fix, false to pass",
    },
  },
  required: ["summary"],
};

export function register(host: Host): void {
  const { pi } = host;
  const flow = new Flow(host);
  let runner: Runner | undefined;
  // Most sessions have no task, and start without this code.
  async function load(ctx: ExtensionContext): Promise<Runner> {
    if (runner) return runner;
    const { Runner } = await import("./runner.ts");
    runner ??= new Runner(flow, ctx);
    return runner;
  }

  /** Runs a hook's work while a phase is open or ending. A failure is told, and the run goes on. */
  async function inPhase<T>(ctx: ExtensionContext, work: (runner: Runner) => Promise<T>): Promise<T | undefined> {
    if (!flow.phase && !flow.isMoving) return undefined;
    return host.attempt(ctx, "a step of the task failed", async () => work(await load(ctx)));
  }

  host.forecasts.push((task) => askTask(host, "claim", { task, tools: flow.tools() }));
  pi.registerMessageRenderer(BRIEF, briefRow);
  pi.registerTool({
    name: END_TOOL,
    label: "End phase",
    description: "End the task's current phase. Call it alone, when the phase's work is done.",
    parameters: PARAMETERS as unknown as ToolDefinition["parameters"],
    defaultActive: false,
    // A script that called it would go on running in the next phase.
    exposure: "model-only",
    executionMode: "sequential",
    renderCall: (request, theme) => endRow(request as Request, theme),
    renderResult: endResultRow,
    directCallError(name) {
      if (!flow.phase || !host.loadout.claimOf(OWNER)?.forbid?.includes(name)) return undefined;
      const sendBack = flow.phase.role === "review" ? ", and set sendBack" : "";
      const why = `${titleOf(flow.phase)} is read-only, so ${name} is off.`;
      return host.pipeline.refuseUnmounted({
        reason: `${why} Say what should change in the summary of ${END_TOOL}${sendBack}.`,
      });
    },
    async execute(_id, request, signal, onUpdate, ctx) {
      const onCheck = (command: string) =>
        onUpdate?.({ content: [{ type: "text", text: `Running ${command}` }], details: undefined });
      try {
        const [runner, { endPhaseByTool }] = await Promise.all([load(ctx), import("./ending.ts")]);
        return await endPhaseByTool(runner, request as Request, ctx, signal, onCheck);
      } catch (error) {
        host.recover(error);
        throw error;
      }
    },
  });

  pi.on("session_start", (_event, ctx) => {
    runner = undefined;
    flow.restore(ctx);
  });
  host.context.onCacheLost(() => void (flow.task && !flow.phase && flow.releaseTools()));
  pi.on("session_tree", (_event, ctx) => flow.restore(ctx));
  pi.on("session_shutdown", () => runner?.checks.abort());
  pi.on("before_agent_start", (_event, ctx) => inPhase(ctx, (runner) => runner.beforeRun(ctx)));
  pi.on("turn_start", (_event, ctx) => inPhase(ctx, (runner) => runner.beforeTurn(ctx)));
  pi.on("agent_before_settle", (event, ctx) => inPhase(ctx, (runner) => runner.beforeSettle(event, ctx)));
  pi.on("agent_settled", (_event, ctx) =>
    host.attempt(ctx, "the task's outcome could not be told", () => runner?.settled(ctx)),
  );
  pi.on("session_compact", (event, ctx) => inPhase(ctx, (runner) => runner.afterCompaction(event, ctx)));

  host.changes.policies.push(new ReadOnlyUndo(flow));
  host.changes.phases = phasesOf(flow);
  host.pipeline.add({
    name: "the task",
    async verdict(call, ctx) {
      if (call.origin === "toolflow" || (!flow.phase && !flow.isMoving)) return undefined;
      const refusal = await (await load(ctx)).beforeCall(call, ctx);
      host.debug?.("phase gate", {
        tool: call.toolName,
        verdict: refusal ? "refuse" : "allow",
        readOnly: flow.phase?.readOnly,
      });
      return refusal;
    },
  });
  pi.on("turn_end", (event, ctx) => inPhase(ctx, (runner) => runner.afterTurn(event, ctx)));

  const add = (action: Exclude<keyof typeof commands, "reset">, subcommand: Omit<Subcommand, "run">) =>
    host.commands.add({
      ...subcommand,
      async run(argument, ctx) {
        // A command that cannot start the task must not look like a task that is complete.
        if (STARTS_RUN.has(action)) setExitCode(ctx, 1);
        if (flow.isOff) throw new Error("tasks are switched off by toolflow.workflow.enabled in settings.json.");
        await (await import("./commands.ts"))[action](await load(ctx), argument, ctx);
      },
    });
  const choices = (...values: string[]) => values.map((value) => ({ value }));
  const phases = () => flow.phaseNames;

  add("start", { name: "start", argument: "<task>", description: "Run a task in phases; start is optional" });
  add("status", { name: "status", description: "Show the task and its tools (also /sop)" });
  add("phase", {
    name: "phase",
    argument: "<name>",
    description: "Enter a phase by hand, or leave with off",
    choices: () => choices(...phases(), "off"),
  });
  add("approve", { name: "approve", description: "Approve the plan that awaits you" });
  add("resume", { name: "resume", description: "Go on with a task that paused or stopped" });
  add("exportBlueprint", { name: "export", argument: "[--yes]", description: "Write the task to BLUEPRINT.md" });
  host.commands.addToReset("end the task", async (ctx) =>
    flow.phase ? (await import("./commands.ts")).reset(await load(ctx), ctx) : undefined,
  );
  pi.registerCommand("sop", {
    description: "Show ToolFlow's pipeline and the mounted tools",
    handler: (_typed, ctx) => host.commands.run("status", ctx),
  });
}
