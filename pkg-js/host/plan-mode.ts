// Pi's plan-mode example saves the active tools, takes two away, and later puts the saved list back. Switched on while
// those two are forbidden already, it changes no tool, and only its session entries tell of it.
import type { ExtensionAPI, SessionEntry } from "@earendil-works/pi-coding-agent";

export const PLAN_MODE = "plan-mode";
export const PLAN_MODE_TAKES = ["edit", "write"];

export interface PlanMode {
  isOn: boolean;
  /** The list that it will put back, or last did. */
  saved: Set<string>;
}

export function planModeIn(pi: ExtensionAPI, entries: SessionEntry[]): PlanMode {
  const states = entries.flatMap((entry) =>
    entry.type === "custom" && entry.customType === PLAN_MODE
      ? [entry.data as { enabled?: boolean; toolsBeforePlanMode?: string[] } | undefined]
      : [],
  );
  return {
    // The session can outlive the extension.
    isOn: states.at(-1)?.enabled === true && pi.getCommands().some(({ name }) => name === "plan"),
    saved: new Set(states.map((state) => state?.toolsBeforePlanMode).findLast(Array.isArray)),
  };
}
