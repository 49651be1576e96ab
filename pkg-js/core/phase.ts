// The current phase, for features other than the one that runs tasks.

export interface Phase {
  /** In lower case: `research`, `implement`, `review`, or a name from the user's settings. */
  name: string;
  readOnly: boolean;
  /** The user's words. Missing in a phase that was entered by hand with no task. */
  task?: string;
  /** Missing until a phase has ended with one. */
  plan?: string;
  toolchain: "routed" | "core" | "everything";
}

export interface PhaseChange {
  /** Missing when the task or the phase has ended. */
  phase: Phase | undefined;
  /** The phase was read back from the session, as the loadout's claims were: on start, resume, reload or `/tree`. */
  restored: boolean;
}

export class PhaseNotice {
  #current: Phase | undefined;
  readonly #listeners = new Set<(change: PhaseChange) => void>();

  get current(): Phase | undefined {
    return this.#current;
  }

  /** The listener runs before the phase's first request, so the tools that it claims are in that request. */
  onChange(listener: (change: PhaseChange) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  announce(change: PhaseChange): void {
    this.#current = change.phase;
    for (const listener of this.#listeners) listener(change);
  }
}
