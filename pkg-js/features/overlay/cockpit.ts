// The overlay's task side: the four options and what they would lead to, or the state of the task in hand.
import type { ExtensionContext, Theme } from "@earendil-works/pi-coding-agent";
import { wrapTextWithAnsi } from "@earendil-works/pi-tui";
import type { Host } from "../../core/host.ts";
import type { Claim } from "../../core/loadout.ts";
import { askTask, storedTask } from "../../core/stored-task.ts";
import type { Options, Task } from "../../engine.ts";
import { messageOf } from "../../pi/output.ts";
import { fit, flow, oneLine, plain } from "../../ui/lines.ts";

/** What each value means, in the order of the keys 1 to 4. */
const CHOICES: { [Name in keyof Options]: Record<Options[Name], string> } = {
  pipeline: {
    quick: "Go straight to the work and its checks, with no plan and no review.",
    standard: "Plan first, then do the work, run the checks and review it.",
    approved: "Plan first, and wait for your approval before any file changes.",
  },
  architecture: {
    minimal: "The model is told to make the smallest change that works.",
    follow: "The model is told to keep to the code's present structure.",
    free: "The model may restructure the code where that helps.",
  },
  toolchain: {
    routed: "The model gets Pi's tools, and those of yours that the task needs.",
    core: "The model gets only Pi's own tools, and no MCP server's.",
    everything: "The model gets all of your tools, which costs the most tokens.",
  },
  craftsmanship: {
    auto: "Stubs, untested code and crude UI are pointed out to the model once.",
    strict: "The work cannot end while it has stubs, untested code or crude UI.",
    off: "Nothing looks for stubs, untested code or crude UI.",
  },
};
const NAMES = Object.keys(CHOICES) as (keyof Options)[];
const LABEL_WIDTH = 10;

interface Outlook {
  pipeline: string;
  phases: { title: string; tools: string[] }[];
}

export class Cockpit {
  readonly #host: Host;
  readonly #ctx: ExtensionContext;
  #options: Record<string, string> | undefined;
  #selected = 0;
  /** The task's words so far, by which tools are routed. */
  #text = "";
  #outlook: Outlook | string | undefined;

  constructor(host: Host, ctx: ExtensionContext) {
    this.#host = host;
    this.#ctx = ctx;
  }

  get isRunning(): boolean {
    return this.#host.phase.current?.task !== undefined;
  }

  get title(): string {
    return this.isRunning ? "Task" : "Next task";
  }

  /** Why no task can start now. */
  get obstacle(): string | undefined {
    if (this.#host.settings.workflow?.enabled === false) return "Tasks are switched off by toolflow.workflow.enabled.";
    if (this.isRunning) return "A task is running. /toolflow reset ends it.";
    if (!this.#ctx.isIdle()) return "The agent is at work. Wait for it to finish.";
    return this.#ctx.model ? undefined : "No model is selected.";
  }

  /** What `/toolflow start` is given. */
  command(text: string): string {
    return `${NAMES.map((name) => `--${name} ${this.#chosen[name]}`).join(" ")} -- ${text.toWellFormed()}`;
  }

  /** Moves an option on by `step` values. With no index, it is the one that was changed last. */
  change(step: number, index = this.#selected): void {
    const name = NAMES[index];
    if (!name || this.isRunning) return;
    const values = Object.keys(CHOICES[name]);
    this.#chosen[name] = values.at((values.indexOf(this.#chosen[name] ?? "") + step) % values.length) ?? "";
    this.#selected = index;
    this.foresee(this.#text);
  }

  /** The first use loads the engine, so the overlay's first frame does without it. */
  foresee(text: string): void {
    this.#text = text;
    try {
      if (this.#host.settings.workflow?.enabled === false) throw new Error(this.obstacle);
      const task = askTask(this.#host, "start", { id: "preview", typed: this.command(text.trim() || ".") });
      const pipeline = askTask(this.#host, "pipeline", task).replace(/[●○] /g, "");
      const phases = pipeline.split(" → ").map((title) => ({
        title,
        tools: this.#toolsIn(askTask(this.#host, "phaseNamed", { task, name: title }), task),
      }));
      const approval = task.options.pipeline === "approved" ? " → your approval → " : " → ";
      this.#outlook = { pipeline: pipeline.replace(" → ", approval), phases };
    } catch (error) {
      this.#host.recover(error);
      this.#outlook = messageOf(error);
    }
  }

  /** `isBrief` gives each phase's tools one line, for a low terminal. */
  render(theme: Theme, width: number, isBrief: boolean): string[] {
    if (this.#outlook === undefined) return [];
    if (this.isRunning) return this.#state(theme, width, isBrief);
    if (typeof this.#outlook === "string") return wrapTextWithAnsi(theme.fg("warning", oneLine(this.#outlook)), width);
    const options = NAMES.map((name, index) => {
      const value = this.#chosen[name] ?? "";
      const shown = index === this.#selected ? theme.bold(theme.fg("accent", `‹${value}›`)) : theme.fg("text", value);
      return `${theme.fg("accent", `${index + 1}`)} ${theme.fg("muted", name)} ${shown}`;
    });
    const { pipeline, phases } = this.#outlook;
    const tools = phases.flatMap(({ title, tools }, index) => {
      const before = phases[0]?.tools ?? [];
      const differences = [
        ...tools.filter((it) => !before.includes(it)).map((it) => `+${it}`),
        ...before.filter((it) => !tools.includes(it)).map((it) => `-${it}`),
      ];
      const words = index === 0 ? tools : differences.length > 0 ? differences : [`as ${phases[0]?.title}`];
      return labelled(title, words.join(" "), theme, width, isBrief ? 1 : 3);
    });
    const name = NAMES[this.#selected] ?? "pipeline";
    const meaning = (CHOICES[name] as Record<string, string>)[this.#chosen[name] ?? ""] ?? "";
    return [
      ...flow(options, "  ", width),
      ...wrapTextWithAnsi(theme.fg("muted", meaning), width),
      ...wrapTextWithAnsi(theme.bold(oneLine(pipeline)), width),
      ...tools,
    ];
  }

  get #chosen(): Record<string, string> {
    this.#options ??= Object.fromEntries(NAMES.map((name) => [name, `${this.#host.settings.workflow?.[name]}`]));
    return this.#options;
  }

  #toolsIn(phase: number, start: Task): string[] {
    const { loadout, forecasts } = this.#host;
    const task = { ...start, visits: start.visits.map((visit) => ({ ...visit, phase })) };
    const claims: Claim[] = [];
    for (const forecast of forecasts) claims.push(forecast(task, loadout.foresee(claims)));
    return loadout.foresee(claims);
  }

  #state(theme: Theme, width: number, isBrief: boolean): string[] {
    const [task, mounted] = [storedTask(this.#host, this.#ctx), this.#host.pi.getActiveTools()];
    const status = askTask(this.#host, "status", { task, mounted, withheld: [] });
    return plain(status)
      .split("\n")
      .flatMap((line) => labelled(line.slice(0, LABEL_WIDTH), line.slice(LABEL_WIDTH), theme, width, isBrief ? 2 : 3));
  }
}

function labelled(label: string, text: string, theme: Theme, width: number, most: number): string[] {
  const room = Math.max(1, width - LABEL_WIDTH);
  const lines = wrapTextWithAnsi(oneLine(text), room);
  return [
    ...lines.slice(0, most - 1),
    ...(lines.length >= most ? [fit(lines.slice(most - 1).join(" "), room)] : []),
  ].map(
    (line, index) =>
      theme.fg("muted", `${fit(index === 0 ? oneLine(label) : "", LABEL_WIDTH - 1)} `.padEnd(LABEL_WIDTH)) + line,
  );
}
