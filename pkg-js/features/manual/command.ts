// `/tool [name] [arguments]`.
import type { ExtensionContext, ToolInfo } from "@earendil-works/pi-coding-agent";
import { type AutocompleteItem, fuzzyFilter } from "@earendil-works/pi-tui";
import { READERS } from "../../core/calls.ts";
import type { Host } from "../../core/host.ts";
import { END_TOOL } from "../../core/names.ts";
import { showMasked, showReport } from "../../core/reports.ts";
import { print } from "../../pi/output.ts";
import { HELPER, reachTools, type Tool } from "../../pi/reach.ts";
import { connecting, waitForServers } from "../../pi/servers.ts";
import { oneLine } from "../../ui/lines.ts";
import { check, type Input, signatureOf } from "./arguments.ts";
import { aboutField, help, listing, outcomeReport, summaryOf, usageOf } from "./reports.ts";
import { Run } from "./run.ts";
import { askForInput } from "./screens/form.ts";
import { pickTool } from "./screens/picker.ts";
import { runInView } from "./screens/progress.ts";

const MOST_PARTIAL_MATCHES = 3;

export class ToolCommand {
  readonly #host: Host;
  /** Each with whether it may change files. */
  readonly #runs = new Map<Run, boolean>();
  #isShutDown = false;

  constructor(host: Host) {
    this.#host = host;
    // What changes during one of the model's calls counts as that call's doing, and may be undone.
    host.pi.on("before_agent_start", async () => {
      for (const [run, mayWrite] of this.#runs) if (mayWrite) await run.outcome;
    });
    host.pi.on("session_shutdown", () => {
      this.#isShutDown = true;
      for (const run of this.#runs.keys()) run.abort();
    });
  }

  async run(typed: string, ctx: ExtensionContext): Promise<void> {
    const { pi } = this.#host;
    const { name, rest = "" } = split(typed);
    if (name === "--abort") {
      for (const run of this.#runs.keys()) run.abort();
      return this.#runs.size > 0 ? undefined : print(ctx, "No tool is being run by hand.");
    }
    if (name === "" || name === "--help") return this.#browse(ctx, name === "" && ctx.mode === "tui");

    const info = await this.#find(name, ctx);
    const signature = signatureOf(this.#host.engine, info);
    const given = signature(rest);
    const { fields } = given;
    if (rest.trim() === "--help") return showReport(pi, ctx, help(info, fields));
    const tool = this.#reach(info, ctx);
    if (ctx.mode === "tui" && rest.trim() === "" && fields.some(({ isRequired }) => isRequired)) {
      const input = await askForInput(ctx, tool, signature);
      return input && this.#execute(info, tool, input, ctx);
    }
    const checked = check(tool, given);
    if (checked.fault) throw new Error(`${checked.fault.message}\nUsage: ${usageOf(name, fields)}`);
    await this.#execute(info, tool, checked.input, ctx);
  }

  complete(typed: string): AutocompleteItem[] | null {
    const { name, rest } = split(typed);
    const tools = this.#tools();
    const info = tools.find((tool) => tool.name === name);
    // A menu that is open takes the Enter, so there is none while the line could be meant as it stands.
    if (rest === undefined) {
      if (info || name.startsWith("-")) return null;
      const item = (tool: ToolInfo) => ({ value: tool.name, label: oneLine(tool.name), description: summaryOf(tool) });
      return fuzzyFilter(tools, name, (tool) => tool.name).map(item);
    }
    if (!info) return null;
    try {
      const { fields, completions } = signatureOf(this.#host.engine, info)(rest);
      const about = new Map(fields.map((field) => [field.name, aboutField(field)]));
      return completions.map(({ line, field }) => ({
        value: typed.slice(0, typed.length - rest.length) + line,
        label: oneLine(line.slice(line.lastIndexOf(`${field}=`))),
        description: about.get(field) ?? "",
      }));
    } catch (error) {
      this.#host.recover(error);
      return null;
    }
  }

  #tools(): ToolInfo[] {
    return this.#host.pi.getAllTools().filter(({ name, exposure }) => exposure !== "hidden" && name !== END_TOOL);
  }

  async #browse(ctx: ExtensionContext, isPicking: boolean): Promise<void> {
    const { pi } = this.#host;
    if (!ctx.hasUI) await waitForServers(this.#host, ctx);
    const [tools, active] = [this.#tools(), new Set(pi.getActiveTools())];
    if (tools.length === 0) return print(ctx, "Pi has no tools in this session.");
    if (!isPicking) return showReport(pi, ctx, listing(tools, active, connecting(this.#host, ctx)));
    const search = { text: "" };
    const drafts = new Map<string, string[]>();
    for (;;) {
      const info = await pickTool(ctx, tools, active, search);
      if (!info) return;
      const tool = this.#reach(info, ctx);
      const answers = drafts.get(info.name) ?? [];
      drafts.set(info.name, answers);
      const input = await askForInput(ctx, tool, signatureOf(this.#host.engine, info), answers);
      if (input) return this.#execute(info, tool, input, ctx);
    }
  }

  async #find(name: string, ctx: ExtensionContext): Promise<ToolInfo> {
    const { engine } = this.#host;
    // A phase changes at the end of the model's turn, so outside one this tool would leave the task half way.
    if (name === END_TOOL) throw new Error(`${name} is the model's. To change the phase, use /toolflow phase.`);
    const lookUp = () => this.#tools().find((tool) => tool.name === name);
    if (!lookUp()) await waitForServers(this.#host, ctx, (server) => name.startsWith(`${server}__`));
    const found = lookUp();
    if (found) return found;
    const names = this.#tools().map((tool) => tool.name);
    const [slips, late] = [engine.guesses(name, names), connecting(this.#host, ctx)];
    const meant = slips.length > 0 ? slips : names.filter((it) => it.includes(name)).slice(0, MOST_PARTIAL_MATCHES);
    const hint = meant.length > 0 ? `Did you mean ${meant.join(" or ")}?` : "/tool lists those that Pi has loaded.";
    const more = late.length > 0 ? ` Still connecting: ${late.join(", ")}.` : "";
    throw new Error(`there is no tool ${oneLine(name).slice(0, 80)}. ${hint}${more}`);
  }

  #reach(info: ToolInfo, ctx: ExtensionContext): Tool {
    refuseBesideModel(info, ctx);
    const tool = reachTools(this.#host, ctx.cwd).get(info.name);
    if (tool) return tool;
    throw new Error(
      `${info.name} is out of reach, since --tools or --exclude-tools leaves out ${HELPER}. Allow that too: the model never sees it.`,
    );
  }

  async #execute(info: ToolInfo, tool: Tool, input: Input, ctx: ExtensionContext): Promise<void> {
    // An extension may have set the model to work while the form was open.
    refuseBesideModel(info, ctx);
    const run = new Run(this.#host, ctx, tool, input);
    this.#runs.set(run, mayWrite(info));
    run.outcome.then(() => this.#runs.delete(run));
    await runInView(ctx, run, tool.name, input);
    const outcome = await run.outcome;
    if (this.#isShutDown) return;
    this.#host.debug?.("manual run", { tool: tool.name, status: outcome.status });
    await showMasked(this.#host, ctx, outcomeReport(tool.name, input, outcome, ctx.mode === "tui"));
  }
}

/** Those of `READERS` that call other tools are trusted only because each such call is judged, which here none is. */
function mayWrite({ name, annotations }: ToolInfo): boolean {
  return !(annotations?.readOnlyHint ?? (READERS.has(name) && name !== "codemode"));
}

function refuseBesideModel(info: ToolInfo, ctx: ExtensionContext): void {
  if (ctx.isIdle() || !mayWrite(info)) return;
  throw new Error(
    `${info.name} may change files, and while the model is at work such a change could be taken for the model's and undone. Run it when the model has finished. Tools that only read run at any time.`,
  );
}

function split(typed: string): { name: string; rest: string | undefined } {
  const [, name = "", rest] = /^\s*(\S*)(?:\s+(.*))?$/s.exec(typed) ?? [];
  // ToolFlow's screens write an MCP tool as `server/tool`.
  return { name: name.replace(/^([\w-]+)\/(?=.)/, "mcp__$1__"), rest };
}
