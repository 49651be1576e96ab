// Draws the transcript's calls. The first call of a group draws all of it, and the others take no space.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Display } from "../../core/display.ts";
import type { Host } from "../../core/host.ts";
import { fit, oneLine } from "../../ui/lines.ts";
import type { Call } from "./call.ts";
import { detailLines } from "./detail.ts";
import { type Facts, factsOf } from "./facts.ts";
import { type Run, Runs } from "./runs.ts";
import { notices, summaryLine } from "./summary.ts";
import { countWrittenLines } from "./writes.ts";

interface Group {
  calls: Call[];
  drawn?: { width: number; lines: string[]; isRunning: boolean };
}

/** What has been worked out about a call since Pi last told of it. */
interface Known {
  facts: Facts;
  detail?: { width: number; lines: string[] };
}

const NO_LINES: string[] = [];
/** Pi draws no faster. */
const SHORTEST_INTERVAL_MS = 16;

export class Board {
  readonly #display: Display;
  readonly #calls: Map<string, Call>;
  readonly #runs: Runs;
  readonly #host: Host;
  /** The runs whose groups are up to date. */
  readonly #split = new WeakSet<Run>();
  #groups = new WeakMap<Call, { run: Run | undefined; group: Group }>();
  readonly #known = new WeakMap<Call, Known>();
  /** The calls of this run of the agent. Any other that has no result will never get one. */
  readonly #live = new Set<string>();
  #timer: NodeJS.Timeout | undefined;
  readonly #spinning = new Set<Call>();

  constructor(host: Host, calls: Map<string, Call>, ctx: ExtensionContext) {
    const { pi } = host;
    this.#display = host.display.options;
    this.#calls = calls;
    this.#runs = new Runs(ctx.sessionManager);
    this.#host = host;

    pi.on("session_tree", () => this.#rebuild());
    pi.on("session_compact", () => this.#rebuild());
    pi.on("message_start", ({ message }) => (message.role === "assistant" ? this.#runs.catchUp() : undefined));
    const stream = ({ message }: { message: Parameters<Runs["stream"]>[0] | { role: string } }) => {
      if (!("stopReason" in message)) return;
      this.#runs.stream(message);
      for (const block of message.content) if (block.type === "toolCall") this.#live.add(block.id);
    };
    pi.on("message_update", stream);
    pi.on("message_end", stream);
    pi.on("agent_end", () => this.#rest());
    pi.on("agent_settled", () => this.#runs.catchUp());
    pi.on("session_shutdown", () => clearTimeout(this.#timer));
    host.pipeline.add({
      name: "the rows",
      watch(call, ctx) {
        // Pi counts a call as started while the user is still being asked about it.
        const row = calls.get(call.toolCallId);
        if (row) row.startedAt = performance.now();
        return countWrittenLines(call, ctx.cwd);
      },
    });
  }

  changed(call: Call, isNew: boolean): void {
    const id = call.context.toolCallId;
    const run = this.#runs.of(id);
    if (isNew && run) this.#split.delete(run);
    // A repeated id has left a run that can no longer be looked up.
    if (isNew && !run) this.#groups = new WeakMap();
    if (isNew && this.#display.debug) this.#host.debug?.("row", { tool: call.tool, id, run: run?.[0] ?? id });
    this.#known.delete(call);
    const group = this.#groups.get(call)?.group;
    if (group) group.drawn = undefined;
  }

  draw(call: Call, width: number): string[] {
    const group = this.#groupOf(call);
    if (group.calls[0] !== call) return NO_LINES;
    if (group.drawn?.width !== width) group.drawn = this.#paint(call, group.calls, width);
    if (group.drawn.isRunning) this.#spin(call);
    return group.drawn.lines;
  }

  /** A call holds its row, so those that Pi no longer shows are let go. */
  #rebuild(): void {
    this.#runs.rebuild();
    for (const id of this.#calls.keys()) if (!this.#runs.of(id) && !this.#live.has(id)) this.#calls.delete(id);
  }

  #groupOf(call: Call): Group {
    const run = this.#runs.of(call.context.toolCallId);
    const placed = this.#groups.get(call);
    if (placed && placed.run === run && (!run || this.#split.has(run))) return placed.group;
    this.#groups.set(call, { run, group: { calls: [call] } });
    if (run) this.#splitRun(run);
    return this.#groupOf(call);
  }

  /** A call that keeps another renderer ends a group, since its row lies between. */
  #splitRun(run: Run): void {
    const { groupingMode } = this.#display;
    let group: Group | undefined;
    for (const id of run) {
      const call = this.#runs.of(id) === run ? this.#calls.get(id) : undefined;
      const joins =
        groupingMode === "proximity" || (groupingMode === "consecutive" && group?.calls[0]?.tool === call?.tool);
      if (!call || !joins) group = undefined;
      if (!call) continue;
      group ??= { calls: [] };
      group.calls.push(call);
      this.#groups.set(call, { run, group });
    }
    this.#split.add(run);
  }

  #paint({ theme, context }: Call, calls: Call[], width: number): NonNullable<Group["drawn"]> {
    const display = this.#display;
    const margin = " ".repeat(Math.min(context.outputPad, width >> 2));
    const inner = width - 2 * margin.length;
    const known = calls.map((call) => this.#know(call));
    const facts = known.map((it) => it.facts);
    const isRunning = facts.some(({ state }) => state === "running");
    const frame = Math.floor(performance.now() / this.#interval) % display.spinnerFrames.length;
    const spinner = isRunning ? oneLine(display.spinnerFrames[frame] ?? "") : "";
    const hint = context.expanded ? "" : context.keyHint("app.tools.expand", "to expand");
    const look = { theme, display, width: inner };
    const place = (line: string) => margin + fit(line, inner);

    const details = (it: Known) => {
      if (it.facts.state === "running") return detailLines(it.facts, look).map(place);
      if (it.detail?.width !== width) it.detail = { width, lines: detailLines(it.facts, look).map(place) };
      return it.detail.lines;
    };
    const below = context.expanded ? known.flatMap(details) : notices(facts, look).map(place);
    return { width, isRunning, lines: [place(summaryLine(facts, look, spinner, hint)), ...below] };
  }

  #know(call: Call): Known {
    const known = this.#known.get(call) ?? {
      facts: factsOf(call, this.#live.has(call.context.toolCallId), this.#host),
    };
    this.#known.set(call, known);
    return known;
  }

  get #interval(): number {
    return Math.max(SHORTEST_INTERVAL_MS, this.#display.spinnerIntervalMs);
  }

  /** Each frame of a running row asks for one more, so nothing is left to stop when it ends. */
  #spin(call: Call): void {
    this.#spinning.add(call);
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      for (const { context } of this.#spinning) context.invalidate();
      this.#spinning.clear();
    }, this.#interval).unref();
  }

  #rest(): void {
    const unfinished = [...this.#live].flatMap((id) => this.#calls.get(id) ?? []).filter((it) => it.context.isPartial);
    this.#live.clear();
    for (const { context } of unfinished) context.invalidate();
  }
}
