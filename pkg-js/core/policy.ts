// What a call would do, and what the user has allowed in this Pi session. The engine gives the verdicts.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Analysis, Disk, GuardedProject, Place, PolicyRequest } from "../engine.ts";
import { inert } from "../pi/output.ts";
import { callOf } from "./calls.ts";
import { disk, placeOf } from "./disk.ts";
import type { Runtime } from "./runtime.ts";
import type { Call, Refusal } from "./stages.ts";

const MAX_SHOWN_CHARACTERS = 300;
const [NO, ONCE, SESSION] = ["No", "Yes, once", "Yes, for this session"];

export class Policy {
  /** The keys of what the user has allowed, by the name that is shown. Never stored, so never forged. */
  readonly allowed = new Map<string, string[]>();
  /** With what this session knows of whose a file is. */
  readonly disk: Disk = { ...disk };
  readonly #runtime: Runtime;
  #place: Place | undefined;
  /** No verdict counts these. They last for the turn, so that what the call changed is not put back. */
  #allowedOnce: string[] = [];
  /** A script may make several calls at once, and Pi shows one dialog at a time. */
  #lastQuestion: Promise<unknown> = Promise.resolve();

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    runtime.pi.on("session_start", () => {
      this.#place = undefined;
      this.allowed.clear();
    });
    runtime.pi.on("turn_start", () => {
      this.#allowedOnce = [];
    });
  }

  /** For the comparison after a call. */
  project(ctx: ExtensionContext): GuardedProject {
    return this.#project(ctx, this.#allowedOnce);
  }

  /** For the pipeline alone. Stages use `call.analysis()`. */
  analyse(call: Pick<Call, "toolName" | "input">, ctx: ExtensionContext): Analysis {
    const { pi, engine } = this.#runtime;
    return engine.analyse(callOf(pi, call), this.project(ctx).place, disk);
  }

  /** Lifts the guard from what the user typed, and returns the name to show. Throws if there is nothing to lift. */
  allow(typed: string, ctx: ExtensionContext): string | undefined {
    const { allowance } = this.#query({ allow: typed }, ctx);
    if (allowance) this.allowed.set(allowance.shown, allowance.keys);
    return allowance?.shown;
  }

  verdict(request: PolicyRequest, ctx: ExtensionContext): (Refusal & { rule: string }) | undefined {
    const { refusal } = this.#query(request, ctx);
    if (!refusal?.question || !ctx.hasUI) return refusal;
    const ask = (subject: string) => {
      const answer = this.#lastQuestion.then(() => this.#ask(request, subject, ctx));
      // The pipeline gets the error, from `answer`.
      this.#lastQuestion = Promise.allSettled([answer]);
      return answer;
    };
    return { ...refusal, ask };
  }

  async #ask(request: PolicyRequest, subject: string, ctx: ExtensionContext): Promise<Refusal | undefined> {
    // The answer to an earlier question may have settled this one.
    const { refusal } = this.#query(request, ctx);
    if (!refusal?.question) return refusal;
    const { text, allowances, declined } = refusal.question;
    const options = { blockedKind: "permission" as const, ...(ctx.signal && { signal: ctx.signal }) };
    const shown = subject.replace(/\s*\n\s*/g, " ⏎ ");
    const call = shown.length > MAX_SHOWN_CHARACTERS ? `${shown.slice(0, MAX_SHOWN_CHARACTERS)}…` : shown;
    // The dialog may get the Enter of a message that was being typed, so No comes first.
    const answer = await ctx.ui.select(inert(`${text}\n\n${call}\n\nLet it run?`), [NO, ONCE, SESSION], options);
    if (answer !== ONCE && answer !== SESSION) return { reason: declined, cause: refusal.cause };
    for (const { shown, keys } of allowances) {
      if (answer === ONCE) this.#allowedOnce.push(...keys);
      else this.allowed.set(shown, keys);
    }
    return undefined;
  }

  #query(request: PolicyRequest, ctx: ExtensionContext) {
    return this.#runtime.engine.policy(request, this.#project(ctx, []), this.disk);
  }

  #project(ctx: ExtensionContext, alsoAllowed: string[]): GuardedProject {
    this.#place ??= placeOf(ctx.cwd);
    return { place: this.#place, allowed: [...this.allowed.values(), alsoAllowed].flat() };
  }
}
