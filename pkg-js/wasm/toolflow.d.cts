/* tslint:disable */
/* eslint-disable */

/** The engine's view of the world. No method throws. */
export interface Disk {
    entry(path: string): Entry | undefined;
    /** Each entry as `f`, `d` or `l`, then its name, then a slash: one string crosses the boundary far faster than many. */
    list(folder: string): string;
    read(path: string): string | undefined;
    variable(name: string): string | undefined;
    ask(folder: string, program: string, args: string[]): string | undefined;
}


/**
 * A finding, and what came of it.
 */
export interface Handled {
    finding: Finding;
    isRestored: boolean;
    /**
     * Where the version is that is not in the project now.
     */
    keptAt?: string;
    error?: string;
}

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
    /**
     * Damage to `.env` files, lock files and `.git` is refused, or undone.
     */
    guard?: GuardSettings;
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
    /**
     * By the totals: the tests that passed or failed, if passes are counted, and those that were not run.
     */
    testsRun: number;
    testsSkipped: number;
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

/**
 * What one folder adds to the inventory.
 */
export interface Folder {
    files: Watched[];
    folders: string[];
}

/**
 * Where a call runs.
 */
export interface Place {
    cwd: string;
    home: string;
    /**
     * Whether the file system takes `.ENV` for `.env`.
     */
    ignoresCase: boolean;
    /**
     * Whether paths may have drive letters and backslashes.
     */
    windows: boolean;
}

/**
 * Who is at work in a call, which decides whose changes are expected.
 */
export interface Actors {
    git: boolean;
    managers: string[];
    /**
     * Anything else that changes files or is opaque.
     */
    others: boolean;
    /**
     * Known programs change paths that are not known.
     */
    blind: boolean;
    /**
     * Code that may run a package manager or git by itself.
     */
    scripts: boolean;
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

export interface Difference {
    file: Watched;
    isDeleted: boolean;
    /**
     * Its earlier content is at hand.
     */
    isRemembered: boolean;
    /**
     * It is intact in a folder of the project that has another name now.
     */
    isRelocated: boolean;
    /**
     * Git's history holds the earlier content at this path, and the present state came from git too.
     */
    followsGit: boolean;
}

export interface Digest {
    text: string;
    saving: Saving;
}

export interface Entry {
    kind: Kind;
    bytes: number;
    ageSeconds: number;
    executable: boolean;
    /**
     * What a link points to, as it is written.
     */
    target?: string;
}

export interface Finding {
    path: string;
    protectedAs: string;
    shown: string;
    isDeleted: boolean;
    remedy: Remedy;
}

export interface GuardSettings {
    /**
     * Set to false to let every call through unchecked.
     */
    enabled?: boolean;
    /**
     * Globs. Matching files are protected as `.env` is.
     */
    protect?: string[];
    /**
     * Globs. Matching files are not protected, whatever else they match.
     */
    exempt?: string[];
    /**
     * How long displaced versions of files are kept.
     */
    keepDays?: number;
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

export interface ToolCall {
    tool: string;
    /**
     * The arguments as JSON text.
     */
    input: string;
    /**
     * The tool says of itself that it changes nothing.
     */
    readOnly: boolean;
    /**
     * Pi's `shellCommandPrefix`.
     */
    shellPrefix?: string;
}

export interface Watched {
    path: string;
    /**
     * The protected path: the same, or that of a link which leads here.
     */
    protectedAs: string;
    /**
     * Whether its content is remembered, and not just its stamp.
     */
    isKept: boolean;
}

export type Kind = "file" | "folder" | "link";

export type Remedy = "putBack" | "revert" | "report";

export type Verdict = { kind: "allow" } | { kind: "watch"; actors: Actors; created: string[] } | { kind: "refuse"; reason: string };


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
    guard(place: Place, disk: Disk): Guard;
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

/**
 * The guard of one project.
 */
export class Guard {
    private constructor();
    free(): void;
    [Symbol.dispose](): void;
    account(handled: Handled[]): string;
    /**
     * Lifts the guard from a path that the user typed, and returns the name to show. Throws if it is not protected.
     */
    allow(typed: string): string;
    check(call: ToolCall): Verdict;
    judge(differences: Difference[], actors: Actors[]): Finding[];
    /**
     * How long displaced versions are kept.
     */
    keepDays(): number;
    /**
     * The folder whose files are protected.
     */
    root(): string;
    survey(folder: string): Folder;
}
