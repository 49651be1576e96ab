// The only caller of `pi.setActiveTools`. Features state claims, and the active tools are the user's own with the
// claims laid over them. It needs no engine, so that a resumed session gets its tools without loading the module.
import type { ExtensionAPI, ExtensionContext, SessionEntry, ToolInfo } from "@earendil-works/pi-coding-agent";
import { isPlanModeOn, PLAN_MODE, PLAN_MODE_TAKES, savedByPlanMode } from "../pi/plan-mode.ts";

/** Where claims disagree, the earlier field here wins. A name may be that of a tool that registers later. */
export type Claim = Readonly<{
  /** Off, even if someone switches it on meanwhile: that takes effect when the claim goes. */
  forbid?: readonly string[];
  /** On, whoever switched it off. For ToolFlow's own tools, and those that the user has just asked for. */
  require?: readonly string[];
  /** On, unless the user or another extension switched it off. */
  mount?: readonly string[];
  /** Off, unless the user or another extension switched it on while claims stood. */
  unmount?: readonly string[];
}>;

const ENTRY = "toolflow-loadout";
const VERSION = 1;
/** Pi registers these inactive, so their being off is nobody's choice. */
const OFF_BY_DEFAULT = ["grep", "find", "ls"];

class State {
  claims = new Map<string, Claim>();
  /** The tools that claims have switched, each with whether the user has it on. */
  held = new Map<string, boolean>();
  /** The tools that someone else switched while claims stood, and which way. */
  chosen = new Map<string, boolean>();
}
const FIELDS = ["claims", "held", "chosen"] as const;

/** A stored format: what changed in each field, with null for a removal. */
type Changes = { version: typeof VERSION } & { [field in keyof State]?: [string, unknown][] };

export class Loadout {
  readonly #pi: ExtensionAPI;
  #state = new State();
  /** The state as the branch has it. */
  #stored = new State();
  /** Whether each tool was active when we last left it. A difference from this is someone else's doing. */
  #lastSeen = new Map<string, boolean>();
  /** The active tools as we left them, if no claim or hold waits for a tool that could still register. */
  #settled: string | undefined;
  #tools: ToolInfo[] | undefined;
  #changes = 0;
  /** Less those that the settings switch off by name. */
  #offByDefault = OFF_BY_DEFAULT;
  #session: ExtensionContext["sessionManager"] | undefined;

  constructor(pi: ExtensionAPI) {
    this.#pi = pi;
    pi.on("session_start", ({ reason }, ctx) => this.#restore(ctx, reason === "reload"));
    pi.on("session_tree", (_event, ctx) => this.#restore(ctx, false));
    // Before each request, for the sake of tools that registered late.
    const catchUp = () => (this.#settled === pi.getActiveTools().join() ? undefined : this.sync());
    pi.on("before_agent_start", catchUp);
    pi.on("turn_start", catchUp);
    pi.on("tool_execution_end", catchUp);
  }

  get tools(): ToolInfo[] {
    return this.#tools ?? this.#pi.getAllTools();
  }

  /** It differs once a claim or the active tools have changed, and costs no look at all the tools. */
  get revision(): string {
    return `${this.#changes} ${this.#pi.getActiveTools()}`;
  }

  /** Runs a step that registers no tool. Pi copies all its tools for each look, so the step gets one look. */
  withOneLook(step: () => void): void {
    const outer = this.#tools;
    this.#tools = this.tools;
    try {
      step();
    } finally {
      this.#tools = outer;
    }
  }

  /** Replaces the owner's claim. Claims are stored in the session, so a feature that is off must withdraw its own. */
  claim(owner: string, claim: Claim): void {
    this.#state.claims.set(owner, claim);
    this.sync();
  }

  withdraw(owner: string): void {
    if (this.#state.claims.delete(owner)) this.#apply();
  }

  /** The owner's claim on the current branch. */
  claimOf(owner: string): Claim | undefined {
    return this.#state.claims.get(owner);
  }

  /** The tools that would be active with no claim. */
  usersTools(): string[] {
    const { tools } = this;
    const wanted = this.#observe(tools, new Set(this.#pi.getActiveTools()));
    return tools.map(({ name }) => name).filter((name) => wanted.has(name));
  }

  /** The tools that `mount` can bring in, or keep. */
  mountable(): ToolInfo[] {
    const { tools } = this;
    const wanted = this.#observe(tools, new Set(this.#pi.getActiveTools()));
    return tools.filter((tool) => wanted.has(tool.name) || this.#isOffByDefault(tool));
  }

  /** The tools that would be active with these claims in place of the present ones. */
  foresee(claims: Claim[]): string[] {
    const { tools } = this;
    const known = new Set(tools.map(({ name }) => name));
    const later = claims.flatMap(({ require = [] }) => require).filter((name) => !known.has(name));
    return [...this.#resolve(claims, tools, this.#observe(tools, new Set(this.#pi.getActiveTools()))), ...later];
  }

  /** Leaves the active tools as they were. Under `--tools`, registering a tool switches on all that it allows. */
  unchangedBy(step: () => void): void {
    const before = this.#pi.getActiveTools();
    step();
    if (`${this.#pi.getActiveTools()}` !== `${before}`) this.#pi.setActiveTools(before);
  }

  /** Lays the claims over the tools as they are now. */
  sync(): void {
    if (this.#state.claims.size > 0 || this.#state.held.size > 0) this.#apply();
  }

  #apply(): void {
    const { claims, held } = this.#state;
    const { tools } = this;
    const active = new Set(this.#pi.getActiveTools());
    const wanted = this.#observe(tools, active);
    // What plan mode found forbidden stays so until it ends.
    if (held.get("write") && isPlanModeOn(this.#pi, this.#session)) claims.set(PLAN_MODE, { forbid: PLAN_MODE_TAKES });
    else claims.delete(PLAN_MODE);
    const next = this.#resolve([...claims.values()], tools, wanted);
    const differs = next.length !== active.size || next.some((name) => !active.has(name));
    if (differs) this.#pi.setActiveTools(next);
    // Pi has the last word: it ignores hidden tools, and those that `--tools` does not allow.
    const now = differs ? new Set(this.#pi.getActiveTools()) : active;
    for (const { name } of tools) {
      if (now.has(name) === wanted.has(name)) held.delete(name);
      else held.set(name, wanted.has(name));
    }
    this.#lastSeen = new Map(claims.size > 0 ? tools.map(({ name }) => [name, now.has(name)]) : []);
    const awaited = [...next, ...claims.values().flatMap(({ mount = [], require = [] }) => [...mount, ...require])];
    const isSettled = awaited.every((name) => now.has(name)) && held.keys().every((name) => this.#lastSeen.has(name));
    this.#settled = isSettled && !claims.has(PLAN_MODE) ? [...now].join() : undefined;
    this.#store();
  }

  #resolve(claims: Claim[], tools: ToolInfo[], wanted: Set<string>): string[] {
    const named = (field: keyof Claim) => new Set(claims.flatMap((claim) => claim[field] ?? []));
    const [forbid, require, mount, unmount] = [named("forbid"), named("require"), named("mount"), named("unmount")];
    const isOn = (tool: ToolInfo) => {
      const { name } = tool;
      if (forbid.has(name) || require.has(name)) return !forbid.has(name);
      if (mount.has(name)) return wanted.has(name) || this.#isOffByDefault(tool);
      return wanted.has(name) && (!unmount.has(name) || this.#state.chosen.get(name) === true);
    };

    return tools.filter(isOn).map(({ name }) => name);
  }

  /** Notes what others have switched since we last looked, and returns the user's tools. */
  #observe(tools: ToolInfo[], active: Set<string>): Set<string> {
    const { held, chosen } = this.#state;
    const wanted = new Set<string>();
    // An extension that leaves a read-only mode puts back the list that it saved, which says nothing of claims since.
    const isStale = this.#lastSeen.get("write") === false && active.has("write");
    const mounted = new Set(isStale ? this.#state.claims.values().flatMap(({ mount = [] }) => mount) : []);
    // Nor does a list that was saved under a phase's claim say what the user wants.
    const saved = this.#state.claims.has(PLAN_MODE) ? savedByPlanMode(this.#session) : undefined;
    for (const tool of tools) {
      const { name, exposure } = tool;
      const isActive = active.has(name);
      // Pi cannot unregister a tool, so one that a server withdraws is hidden. That is nobody's choice.
      if (exposure === "hidden") this.#lastSeen.delete(name);
      else if (this.#lastSeen.get(name) === !isActive && saved?.has(name) === isActive) {
        if (!held.has(name)) held.set(name, !isActive);
        this.#lastSeen.set(name, isActive);
      } else if (this.#lastSeen.get(name) === !isActive) {
        held.delete(name);
        if (isStale) chosen.delete(name);
        else chosen.set(name, isActive);
        if (mounted.has(name) && !this.#isOffByDefault(tool)) held.set(name, true);
        this.#lastSeen.set(name, isActive);
      }
      const isWanted = held.get(name) ?? isActive;
      if (chosen.get(name) === !isWanted) chosen.delete(name);
      if (isWanted) wanted.add(name);
    }
    return wanted;
  }

  /** Whether an inactive tool is so by Pi's default, and not because someone switched it off. */
  #isOffByDefault({ name, exposure }: ToolInfo): boolean {
    if (this.#state.chosen.get(name) === false) return false;
    if (exposure === "deferred" || exposure === "codemode") return true;
    return this.#offByDefault.includes(name);
  }

  #store(): void {
    const changes: Changes = { version: VERSION };
    for (const field of FIELDS) {
      const [was, is] = [this.#stored[field], this.#state[field]];
      const changed: [string, unknown][] = [];
      for (const key of was.keys()) if (!is.has(key)) changed.push([key, null]);
      for (const [key, value] of is) if (!isSame(was.get(key), value)) changed.push([key, value]);
      if (changed.length > 0) changes[field] = changed;
    }
    if (Object.keys(changes).length === 1) return;
    this.#changes++;
    this.#pi.appendEntry(ENTRY, changes);
    applyChanges(this.#stored, changes);
  }

  /** Pi has just set the tools: after a reload to what they were, and otherwise to those of the last request. */
  #restore({ sessionManager }: ExtensionContext, isReload: boolean): void {
    this.#session = sessionManager;
    const { defaultTools } = this.#pi.getSettings();
    this.#offByDefault = OFF_BY_DEFAULT.filter((name) => !defaultTools?.includes(`-${name}`));
    const branch = sessionManager.getBranch();
    const request = isReload ? branch.length : lastRequest(branch);
    // With no request on the branch Pi keeps the tools as they are, and so what we did to them.
    const inEffect = request === undefined ? this.#state.held : replay(branch.slice(0, request)).held;
    this.#stored = replay(branch);
    this.#state = replay(branch);
    this.#state.held = new Map([...inEffect, ...this.#state.held]);
    this.#lastSeen.clear();
    this.#settled = undefined;
    this.#changes++;
    this.sync();
  }
}

function isSame(a: unknown, b: unknown): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}

function replay(entries: SessionEntry[]): State {
  const state = new State();
  for (const entry of entries) {
    const changes = entry.type === "custom" && entry.customType === ENTRY ? (entry.data as Changes) : undefined;
    if (changes?.version === VERSION) applyChanges(state, changes);
  }
  return state;
}

function applyChanges(state: State, changes: Changes): void {
  for (const name of FIELDS) {
    const field: Map<string, unknown> = state[name];
    const isValid = (value: unknown) =>
      name === "claims" ? Object.values(value ?? [0]).every(Array.isArray) : typeof value === "boolean";
    // What is damaged is passed over. Features state their claims again before each request.
    for (const [key, value] of Array.isArray(changes[name]) ? changes[name].filter(Array.isArray) : []) {
      if (value === null) field.delete(key);
      else if (isValid(value)) field.set(key, value);
    }
  }
}

/** The index of the last message that was sent to the model. An answer is stored only when it is complete. */
function lastRequest(branch: SessionEntry[]): number | undefined {
  let [sent, latest]: (number | undefined)[] = [];
  for (const [index, entry] of branch.entries()) {
    if (entry.type !== "message") continue;
    const { role } = entry.message;
    if (role !== "assistant") latest = index;
    if (role === "assistant" || role === "system") sent = latest;
  }
  return sent;
}
