/* tslint:disable */
/* eslint-disable */
/**
 * A finished tool call.
 */
export interface Call {
    tool: string;
    isShell: boolean;
    /**
     * A shell's command, or another tool's arguments as JSON.
     */
    input: string;
    failed: boolean;
    /**
     * How a shell command ended, in Pi's words.
     */
    status: string;
    /**
     * Whether a time-out or an abort stopped it.
     */
    interrupted: boolean;
    /**
     * Whether Pi would send only a part of the output.
     */
    truncated: boolean;
}

/**
 * ToolFlow's settings. None is needed.
 */
export interface Settings {
    /**
     * Long logs become digests of the real failure.
     */
    dehydrate?: DehydrateSettings;
}

/**
 * What a run found. This is stored in Pi sessions: see docs/architecture.md before changing it.
 */
export interface Findings {
    /**
     * The names of failed tests, or each error's file and message.
     */
    failures: string[];
    /**
     * Whether they are failed tests, and not errors that came before any test could run.
     */
    areTests: boolean;
    /**
     * Whether the run came to its end.
     */
    finished: boolean;
    passed: boolean;
    digested: boolean;
}

/**
 * What one digest replaced. The baseline is the text that Pi would have sent, not the whole log.
 */
export interface Saving {
    logLines: number;
    logBytes: number;
    baselineBytes: number;
    baselineTokens: number;
    sentBytes: number;
    sentTokens: number;
}

export interface ArchiveSettings {
    /**
     * Older logs are deleted.
     */
    maxAgeDays?: number;
    /**
     * When a project's logs take more than this, the oldest are deleted. The newest stays, and so do those of the last ten minutes.
     */
    maxTotalMegabytes?: number;
}

export interface ArchivedLog {
    name: string;
    bytes: number;
    ageSeconds: number;
}

export interface Closing {
    /**
     * Where the output will be archived if there is a digest.
     */
    archive: string;
    /**
     * What the last run of the same call found.
     */
    previous?: Findings;
}

export interface DehydrateSettings {
    /**
     * Set to false to send every result as Pi would.
     */
    enabled?: boolean;
    /**
     * A log with more lines than this is digested.
     */
    thresholdLines?: number;
    /**
     * A log with more bytes than this is digested, however few its lines.
     */
    thresholdBytes?: number;
    /**
     * The most tokens that a digest's quotes may take. Most digests need far fewer.
     */
    budgetTokens?: number;
    /**
     * Regular expressions. Matching lines are quoted before any other.
     */
    keep?: string[];
    /**
     * Regular expressions. Matching lines are never quoted, unless they match `keep` too.
     */
    drop?: string[];
    /**
     * Regular expressions. The output of a matching shell command is never digested.
     */
    exemptCommands?: string[];
    /**
     * Regular expressions. The results of a tool with a matching name are never digested.
     */
    exemptTools?: string[];
    /**
     * When a command runs again, say what was fixed, what is new and what still fails.
     */
    compareReruns?: boolean;
    /**
     * How long the full logs are kept.
     */
    archive?: ArchiveSettings;
}

export interface Digest {
    text: string;
    saving: Saving;
}

export interface Outcome {
    digest?: Digest;
    /**
     * The comparison with the last run, when there is no digest to hold it.
     */
    note?: string;
    /**
     * What to pass as `previous` next time.
     */
    findings?: Findings;
}


/**
 * One tool result on its way to a digest.
 */
export class Digester {
    private constructor();
    free(): void;
    [Symbol.dispose](): void;
    /**
     * Takes the next piece of the output, cut anywhere.
     */
    feed(chunk: Uint8Array | number[]): void;
    /**
     * `baseline` is the text that Pi would send.
     */
    finish(closing: Closing, baseline: Uint8Array | number[]): Outcome;
}

export class Engine {
    free(): void;
    [Symbol.dispose](): void;
    /**
     * Starts on a tool's result, unless the call alone shows that it must arrive as it is.
     */
    digester(call: Call): Digester | undefined;
    /**
     * The names of the archives to delete.
     */
    expiredLogs(logs: ArchivedLog[]): string[];
    /**
     * Takes the `toolflow` key of Pi's settings as JSON text, whatever it holds.
     */
    constructor(json: string);
    /**
     * What was wrong with the settings, each with its path.
     */
    problems(): string[];
    savingsReport(savings: Saving[]): string;
    /**
     * The settings in force, with every default filled in.
     */
    settings(): Settings;
}
