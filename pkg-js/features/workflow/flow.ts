// One session's task: its state, which only the engine changes, and how that shows in the tools and the footer.
import type { ExtensionContext, ToolInfo } from "@earendil-works/pi-coding-agent";
import type { Host } from "../../core/host.ts";
import type { Claim } from "../../core/loadout.ts";
import { askTask, phaseOf, storedTask, TASK_ENTRY } from "../../core/stored-task.ts";
import type { PhaseRules, PhaseTool, Step, Task, TaskEvent, WorkflowSettings } from "../../engine.ts";
import { inert } from "../../pi/output.ts";
import { END_TOOL, NOTE, OWNER } from "./names.ts";

export class Flow {
  readonly host: Host;
  task: Task | undefined;
  /** The model has ended a phase in this turn. The tools and the context follow at the turn's end, together. */
  isMoving = false;
  /** The run is stopping for the user, so the model is not to be reminded. */
  isPausing = false;
  /** The user knows why the run stops: the model has asked a question, or they are ending the task. */
  isPausingQuietly = false;
  /** The visit whose diff is in the result of the call that opened it. */
  diffQuotedFor: string | undefined;
  #hasFooter = false;
  #hasUI = false;

  constructor(host: Host) {
    this.host = host;
  }

  get phase(): PhaseRules | undefined {
    return phaseOf(this.task);
  }

  /** The task, if one is in a phase. A phase that was entered by hand has none. */
  get running(): Task | undefined {
    return this.phase && this.task?.text ? this.task : undefined;
  }

  get phaseNames(): string[] {
    return this.task && this.phase ? this.task.phases.map(({ name }) => name) : askTask(this.host, "phaseNames", {});
  }

  get settings(): Required<WorkflowSettings> {
    // The engine has filled in every default.
    return this.host.settings.workflow as Required<WorkflowSettings>;
  }

  /** Names one stay in one phase. */
  get visitKey(): string {
    const { id, visits, droppedVisits = 0, ending = "" } = this.task ?? {};
    return `${id}/${visits && visits.length + droppedVisits}/${ending ?? ""}`;
  }

  /** Read without the engine, which a session that has no task never loads. */
  get isOff(): boolean {
    const settings = this.host.pi.getSettings() as { toolflow?: { workflow?: { enabled?: unknown } } };
    return settings.toolflow?.workflow?.enabled === false;
  }

  /** Takes up whatever the session's current branch holds. The loadout has restored its claims by itself. */
  restore(ctx: ExtensionContext): void {
    this.#hasUI = ctx.hasUI;
    const stored = storedTask(this.host, ctx);
    this.task = stored && !this.isOff ? stored : undefined;
    [this.isMoving, this.isPausing] = [false, false];
    if (!this.phase && !(this.task && isLeftOver(this.host.loadout.claimOf(OWNER)))) this.releaseTools();
    this.showFooter(ctx);
    this.#announce(true);
  }

  store(task: Task): void {
    if (JSON.stringify(task) !== JSON.stringify(this.task)) this.host.pi.appendEntry(TASK_ENTRY, task);
    this.task = task;
  }

  step(event: TaskEvent): Step {
    if (!this.task) throw new Error("no task has been started in this session. /toolflow <task> starts one.");
    const step = askTask(this.host, "step", { task: this.task, event });
    this.store(step.task);
    return step;
  }

  /** States the phase's claim again, for tools that have registered since. What the phase opened with stays declared. */
  claimTools(): void {
    const opening = this.task?.visits.at(-1)?.tools;
    if (this.task && this.phase) this.#claim(this.task, opening?.length ? opening : undefined);
  }

  /** Gives the user their own tools back, and takes away those that only a phase needed. */
  releaseTools(): void {
    const { pi, loadout } = this.host;
    loadout.withdraw(OWNER);
    // `--tools` with a pattern switches on every tool that matches.
    if (pi.getActiveTools().includes(END_TOOL)) loadout.claim(OWNER, { forbid: [END_TOOL] });
  }

  #claim(task: Task, declared: string[] | undefined): void {
    this.host.loadout.claim(OWNER, askTask(this.host, "claim", { task, tools: this.tools(), declared }));
  }

  /** Where taking a phase's tools away would bill a long conversation again, they stay until the cache is lost anyway. */
  #endClaim(isCheap: boolean): void {
    const { pi, loadout } = this.host;
    const before = pi.getActiveTools().join();
    const { require = [], mount = [] } = loadout.claimOf(OWNER) ?? {};
    if (!isCheap) loadout.claim(OWNER, { require, mount });
    if (isCheap || pi.getActiveTools().join() !== before) this.releaseTools();
  }

  /** Makes a change of phase take effect. A hand-off that would take `handedOff` tokens out of the context may follow. */
  present(ctx: ExtensionContext, handedOff = 0): void {
    const { host, task } = this;
    const before = host.pi.getActiveTools();
    const isCheap = askTask(host, "isUnmountingCheap", { cache: host.context.cache(ctx), handedOff });
    if (task && this.phase) this.#claim(task, isCheap ? undefined : before);
    else this.#endClaim(isCheap);
    this.isMoving = false;
    this.#announce(false);
    if (this.phase && !this.task?.visits.at(-1)?.checkpoint) this.step({ checkpoint: this.host.changes.mark() });
    if (this.phase) this.step({ mounted: this.host.pi.getActiveTools() });
    this.showFooter(ctx);
  }

  showFooter(ctx: ExtensionContext, activity?: string): void {
    const { task, phase } = this;
    if (!phase && !this.#hasFooter) return;
    this.#hasFooter = phase !== undefined;
    const notes = [phase?.readOnly && "read-only", task?.awaitsApproval && "awaiting approval", activity];
    const text = phase && [`⌬ ${titleOf(phase)}`, ...notes.filter(Boolean)].join(" · ");
    ctx.ui.setStatus(OWNER, text && inert(text));
  }

  /** Tells the model, and starts no turn. */
  note(content: string): void {
    if (content) this.host.pi.sendMessage({ customType: NOTE, content, display: false }, { triggerTurn: false });
  }

  tools(): PhaseTool[] {
    const all = this.host.pi.getAllTools().filter(({ exposure }) => exposure !== "hidden");
    const own = this.host.pi.getCommands().find(({ name }) => /^toolflow(:|$)/.test(name))?.sourceInfo.path;
    const describe = ({ name, annotations, sourceInfo }: ToolInfo): PhaseTool => ({
      name,
      readOnly: annotations?.readOnlyHint ?? (annotations?.destructiveHint ? false : undefined),
      isOwn: sourceInfo.path === own,
      canAsk: this.#hasUI,
    });
    return all.map(describe);
  }

  #announce(restored: boolean): void {
    const { task, phase } = this;
    const current = task &&
      phase && {
        name: phase.name,
        readOnly: phase.readOnly,
        toolchain: task.options.toolchain,
        ...(task.text && { task: task.text }),
        ...(task.plan && { plan: task.plan }),
      };
    if (current || this.host.phase.current) this.host.phase.announce({ phase: current, restored });
  }
}

/** A claim that only adds tools is one that outlasts its task, to keep the cache. */
const isLeftOver = (claim: Claim | undefined) => claim !== undefined && !claim.forbid;

export function titleOf({ name }: PhaseRules): string {
  return name.charAt(0).toUpperCase() + name.slice(1);
}

/** News of the task. Without a UI it goes to standard error, since the model's answer is the output. */
export function tell(ctx: ExtensionContext, text: string, level: "info" | "warning" = "info"): void {
  if (!text) return;
  if (ctx.hasUI) ctx.ui.notify(inert(text), level);
  else console.error(inert(text));
}
