// What the pipeline's stages found out about a call. Rows and the ledger read this, and never a message.
import type { Destructive } from "../engine.ts";

export interface LineChanges {
  added: number;
  removed: number;
}

/** A stored format: `details.toolflowOutcome` of a tool result. The counts include those of nested calls. */
export interface CallOutcome {
  version: 1;
  /** Why the call itself was refused, in a line. */
  refusal?: string;
  refusals?: number;
  /** The call, or one that it made, deletes, resets or force-pushes. */
  destructive?: Destructive;
  /** Files that were put back after it. */
  restored?: number;
  /** The size of the refusal and the notes that the model was sent. */
  addedTokens?: number;
  /** Of a write that replaced a file, since Pi's write tool does not say. */
  lines?: LineChanges;
}

export function outcomeIn(details: unknown): CallOutcome | undefined {
  const outcome = (details as { toolflowOutcome?: CallOutcome } | undefined)?.toolflowOutcome;
  return outcome?.version === 1 ? outcome : undefined;
}

/** Another extension's tool may keep anything in its details, and only an object has room for more. */
export function withDetails(details: unknown, more: object): unknown {
  return typeof (details ?? {}) === "object" && !Array.isArray(details) ? { ...(details as object), ...more } : details;
}
