// Tells the user what was masked, and the model, once, what a placeholder is.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { inert } from "../../pi/output.ts";

const NAMES_SHOWN = 4;

/** A message of its own, since a model may write back all that a result holds. */
const EXPLANATION = {
  customType: "toolflow-secrets",
  display: false,
  content:
    "[ToolFlow: words like MASKED_<NAME>_<letters> stand for secrets. Files hold the real values, so there is nothing " +
    "to mend. Copy one exactly into a tool's arguments and it becomes the real value, so keep it out of docs and examples.]",
};

export class Notices {
  readonly #named = new Set<string>();
  #explanation: "unneeded" | "due" | "given" = "unneeded";

  constructor(pi: ExtensionAPI) {
    // The model may have lost the explanation.
    const forget = () => {
      this.#explanation = "unneeded";
    };
    pi.on("session_start", forget);
    pi.on("session_tree", forget);
    pi.on("session_compact", forget);
    pi.on("before_agent_start", () => (this.#takeDue() ? { message: EXPLANATION } : undefined));
    pi.on("turn_end", ({ entries, toolResults }) =>
      toolResults.length > 0 && this.#takeDue()
        ? { entries: [...entries, { type: "custom_message", ...EXPLANATION }] }
        : undefined,
    );
  }

  add(labels: string[], ctx: ExtensionContext): void {
    if (this.#explanation === "unneeded") this.#explanation = "due";
    const fresh = labels.filter((label) => !this.#named.has(label));
    if (fresh.length === 0) return;
    for (const label of fresh) this.#named.add(label);
    const more = fresh.length > NAMES_SHOWN ? ` and ${fresh.length - NAMES_SHOWN} more` : "";
    const text = inert(
      `ToolFlow masked ${fresh.slice(0, NAMES_SHOWN).join(", ")}${more}. The model sees placeholders.`,
    );
    if (ctx.hasUI) ctx.ui.notify(text, "info");
    else console.error(text);
  }

  #takeDue(): boolean {
    if (this.#explanation !== "due") return false;
    this.#explanation = "given";
    return true;
  }
}
