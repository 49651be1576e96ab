// Pi's plan-mode example saves the active tools, takes two away, and later puts the saved list back. Switched on while
// those two are forbidden already, it changes no tool, and only its session entries tell of it.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";

export const PLAN_MODE = "plan-mode";
export const PLAN_MODE_TAKES = ["edit", "write"];

type Session = ExtensionContext["sessionManager"] | undefined;

function statesIn(session: Session) {
  return (session?.getEntries() ?? []).flatMap((entry) =>
    entry.type === "custom" && entry.customType === PLAN_MODE
      ? [entry.data as { enabled?: boolean; toolsBeforePlanMode?: string[] } | undefined]
      : [],
  );
}

/** The session can outlive the extension, and is not searched without it. */
export function isPlanModeOn(pi: ExtensionAPI, session: Session): boolean {
  return pi.getCommands().some(({ name }) => name === "plan") && statesIn(session).at(-1)?.enabled === true;
}

/** The list that it will put back, or last did. */
export function savedByPlanMode(session: Session): Set<string> {
  const lists = statesIn(session).map((state) => state?.toolsBeforePlanMode);
  return new Set(lists.findLast(Array.isArray));
}
