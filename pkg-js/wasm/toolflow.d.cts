/* tslint:disable */
/* eslint-disable */

/** The engine's view of the world. No method throws. */
export interface Disk {
    entry(path: string): Entry | undefined;
    /** Each entry as `f`, `d` or `l`, then its name, then a slash: one string crosses the boundary far faster than many. */
    list(folder: string): string;
    read(path: string): string | undefined;
    composed(text: string): string;
    variable(name: string): string | undefined;
    ask(folder: string, program: string, args: string[]): string | undefined;
    isAgentsOwn?(path: string): boolean;
}


/**
 * A `read`, and the latest one in the model's context that began at the same line of the same file.
 */
export interface Repeat {
    /**
     * As the model wrote it.
     */
    path: string;
    firstLine: number;
    text: string;
    earlierText: string;
    /**
     * Seconds from the earlier result to the file's last change. Missing when the file is not on this disk.
     */
    changedAfter?: number;
}

/**
 * A file or a folder that ToolFlow writes.
 */
export interface Store {
    name: string;
    path: string;
    exists: boolean;
    files: number;
    bytes: number;
    /**
     * There was no time to count all of it.
     */
    isCutShort: boolean;
    /**
     * Its permission bits, where the system has them.
     */
    mode: number | undefined;
    /**
     * Those of the folder that holds it.
     */
    outerMode: number | undefined;
    /**
     * Of a store that does not exist, whether it can be made.
     */
    isWritable: boolean;
    /**
     * It lies behind a link that ToolFlow does not follow.
     */
    isLinked: boolean;
    /**
     * The setting that bounds it.
     */
    bound: string | undefined;
}

/**
 * A file's text in the context.
 */
export interface Excerpt {
    origin: Origin;
    path: string;
    /**
     * The path as the user knows it.
     */
    shown: string;
    firstLine: number;
    text: string;
    /**
     * Seconds from the reading to the file's last change. Missing when there is no such file.
     */
    changedAfter?: number;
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
 * A message, or a part of one.
 */
export interface Item {
    source: ItemSource;
    /**
     * Empty when the start of the text will do.
     */
    label: string;
    text: string;
    images: number;
}

/**
 * A protected file that appeared during a call, or one of the agent's own that changed during it.
 */
export interface Novelty {
    path: string;
    /**
     * The call was known to write this very path.
     */
    isNamed: boolean;
    /**
     * Its folder was made during the call too.
     */
    isInNewFolder: boolean;
}

/**
 * A stored format, as part of a task.
 */
export interface PhaseRules {
    /**
     * In lower case.
     */
    name: string;
    role: Role;
    instructions: string;
    tools: string[];
    readOnly: boolean;
    checks: string[];
}

/**
 * A stored format.
 */
export interface Mounts {
    tools: Mount[];
    /**
     * What the settings pin, and the user has unpinned for this session.
     */
    unpinned: string[];
    /**
     * The costs of the task's calls so far.
     */
    spent: number;
}

/**
 * A stored format. It has no place for a prompt, an argument or a result.
 */
export interface ToolRecord {
    v: 1;
    /**
     * Milliseconds since 1970.
     */
    at: number;
    kind: RecordKind;
    /**
     * The one that was called, or those that were selected or mounted.
     */
    tools: string[];
    ok?: boolean;
    ms?: number;
    cost?: number;
    strategy?: string;
}

/**
 * A tool as the user and custom strategies see it.
 */
export interface ToolRow {
    name: string;
    server: string;
    description: string;
    exposure: Exposure;
    tokens: number;
    /**
     * False when it is switched off, forbidden in this phase, or past the cost limit.
     */
    available: boolean;
    pinned: boolean;
    /**
     * Why routing mounted it.
     */
    reason?: string;
    priority: number;
    cost?: number;
    capabilities: string[];
}

/**
 * As the host's loadout takes it.
 */
export interface ToolClaim {
    forbid: string[];
    require: string[];
    mount: string[];
    unmount: string[];
}

/**
 * Has one of the two.
 */
export interface Arguments {
    json: string | undefined;
    fault: Fault | undefined;
}

/**
 * How far a task may change the code's structure.
 */
export type Architecture = "minimal" | "follow" | "free";

/**
 * One thing that happened in a session, whose entries form a tree.
 */
export interface Happening {
    /**
     * The index of the one before it on its branch.
     */
    after?: number;
    /**
     * It was copied from the session that this one is a fork of, and was counted there.
     */
    isInherited: boolean;
    deed: Deed;
}

/**
 * The model's attempt to end a phase, with what the host found when it looked for itself.
 */
export interface Attempt {
    summary: string;
    sendBack: boolean;
    checks: CheckRun[];
    flaws: Flaw[];
    changed: string[];
}

/**
 * The numbers are estimated tokens.
 */
export type Deed = { request: ModelRequest } | { digest: Saving } | { cacheHit: number } | { dropped: number } | "handOff" | { added: number } | { readBack: number } | { schemas: [number, number] } | { index: number } | "compaction" | "refusal" | { restores: number };

/**
 * The turns of the finished phase that did nothing but read files.
 */
export interface Readings {
    turns: Reading[];
}

/**
 * Times are milliseconds since 1970.
 */
export interface Timeline {
    /**
     * The changed files that exist, each with the time of its last change.
     */
    files: [string, number][];
    /**
     * When each of the agent's messages with calls that can write began and ended, in order.
     */
    calls: [number, number][];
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
    /**
     * Compact tool rows, the batch tools and the overlay.
     */
    display?: DisplaySettings;
    /**
     * Only the tools that a prompt needs are declared to the model.
     */
    routing?: RoutingSettings;
    /**
     * `/toolflow <task>` runs a task in phases.
     */
    workflow?: WorkflowSettings;
    /**
     * `/tool`, `/show-sysprompt`, `/show-context` and `/llm-stats`.
     */
    inspectors?: Switch;
    /**
     * A `read` of text that the model still has returns a pointer to it.
     */
    readCache?: Switch;
    /**
     * Each session's savings are kept, for the project and all-time columns of `/toolflow stats`.
     */
    ledger?: Switch;
    /**
     * Log decisions to `toolflow/debug.log` in Pi's agent folder. It never holds file contents, commands or prompts.
     */
    debug?: boolean;
}

/**
 * True, false, or an object with `enabled` and an `outputMode` of hidden, summary or preview.
 */
export interface ToolOverride {
    enabled: boolean;
    outputMode: OutputMode;
}

/**
 * What a phase's end means.
 */
export type Role = "plan" | "work" | "review";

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
 * What an expanded write shows.
 */
export type WriteExpandMode = "content" | "summary" | "both";

/**
 * What another extension says about a tool, with `tool-router:register-tool`.
 */
export interface ToolRegistration {
    name: string;
    /**
     * Words for what it does, such as `["web", "search"]`.
     */
    capabilities?: string[];
    /**
     * Of one call.
     */
    cost?: number;
    priority?: number;
}

/**
 * What happened during a call, for each of its two readers.
 */
export interface Account {
    model: string;
    user: string;
    /**
     * How many files were put back.
     */
    restored: number;
}

/**
 * What happens to stubs, untested code and crude UI in the lines that a task adds.
 */
export type Craftsmanship = "auto" | "strict" | "off";

/**
 * What is left out comes from the built-in phase of the same role.
 */
export interface PhaseSettings {
    name: string;
    /**
     * The default is `plan` for a phase named research, `review` for one named review, and otherwise `work`.
     */
    role: Role | undefined;
    /**
     * What the model is told to do.
     */
    instructions: string | undefined;
    /**
     * Pi's own tools to mount, and patterns with `*` for other tools that are allowed even if the phase is read-only.
     */
    tools: string[] | undefined;
    readOnly: boolean | undefined;
    /**
     * Shell commands that must pass before the phase ends. `project` stands for the project's checks.
     */
    checks: string[] | undefined;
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
 * What stands before the conversation in a request.
 */
export interface Preface {
    prompt: string;
    tools: Declaration[];
    /**
     * Whether this is what the last request held, and not what Pi has ready for the first.
     */
    wasSent: boolean;
    /**
     * The tools that the next request would declare.
     */
    nextTools: string[];
}

/**
 * What the host does next.
 */
export type Next = "nothing" | "continue" | "moved" | "askApproval" | "pause";

/**
 * What the host knows beyond the task's state.
 */
export interface Situation {
    /**
     * The earlier phases are not in the context, or soon will not be.
     */
    recap: boolean;
    /**
     * What the user has said during the task that the context no longer holds.
     */
    words: string[];
    read: string[];
    changed: string[];
    timeline: Timeline;
    archives: string[];
    /**
     * Since the task began. Missing if there is no checkpoint.
     */
    diff: string | undefined;
    diffArchive: string | undefined;
    /**
     * The context is full, so little of the diff is shown.
     */
    isCompacting: boolean;
    /**
     * False when the user's `--tools` leaves out the tool that ends a phase.
     */
    hasEndTool: boolean;
}

/**
 * When a row shows its latest argument. The default is when it holds calls of one tool only.
 */
export type ShowArgument = "single-only" | "always" | "never";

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
 * Which calls share a row: all with no text between them, those of one tool, or none.
 */
export type GroupingMode = "proximity" | "consecutive" | "none";

/**
 * Which phases a task goes through.
 */
export type Pipeline = "quick" | "standard" | "approved";

/**
 * Which tools are mounted beside Pi's own.
 */
export type Toolchain = "routed" | "core" | "everything";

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

/**
 * Why a tool is mounted. Stored in sessions and in the analytics, so a name here never changes.
 */
export type Source = "pinned" | "named" | "rule" | "strategy" | "capability" | "words" | "phase" | "model" | "fallback";

/**
 * With a version beside it, a stored format.
 */
export interface Report {
    lines: Line[];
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

export interface CheckReport {
    command: string;
    standing: Standing;
    archive: string | undefined;
}

export interface CheckRun {
    command: string;
    passed: boolean;
    /**
     * The shell could not find a program.
     */
    missing?: boolean;
    /**
     * A digest, or all of a short output.
     */
    output: string;
    /**
     * The names of the failed tests, or the errors.
     */
    failures: string[];
    /**
     * The full log, if `output` is not all of it.
     */
    archive: string | undefined;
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

export interface ClosingWords {
    summary: string;
    sendBack: boolean;
}

export interface Completion {
    line: string;
    field: string;
}

export interface Context {
    preface: Preface;
    items: Item[];
    excerpts: Excerpt[];
    /**
     * The skills that the prompt lists by name.
     */
    skills: string[];
    /**
     * What the provider counted at the last call, unless the context has been cut since.
     */
    counted?: number;
    window?: number;
}

export interface Decision {
    strategy: string;
    /**
     * What the text needs, the surest first.
     */
    tools: Selection[];
    /**
     * What this decision mounts and unmounts.
     */
    added: string[];
    dropped: string[];
}

export interface Declaration {
    name: string;
    /**
     * Its name, description and parameters.
     */
    json: string;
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
    /**
     * It is deleted, and only a reflog still leads to its content.
     */
    isOrphaned: boolean;
    /**
     * It was the agent's own when the call began.
     */
    isOwn: boolean;
}

export interface Digest {
    text: string;
    saving: Saving;
}

export interface DisplayFacts {
    /**
     * The options in force and those of the default preset, as JSON text.
     */
    options: string;
    defaults: string;
    /**
     * pi-minimal-toolcall's file, if there is one, and what was wrong with it.
     */
    inherited: string | undefined;
    problems: string[];
}

export interface DisplaySettings {
    /**
     * Set to false to keep Pi's own tool rows.
     */
    enabled?: boolean | undefined;
    /**
     * Set to false to have `/toolflow` print its help and open no overlay.
     */
    overlay?: boolean | undefined;
    /**
     * Where the other options start from. The default is calm.
     */
    preset?: Preset | undefined;
    /**
     * Whether rows start expanded.
     */
    toolsExpandedByDefault?: boolean | undefined;
    /**
     * What stands in the place of hidden thinking.
     */
    hiddenThinkingLabel?: string | undefined;
    groupingMode?: GroupingMode | undefined;
    showArgOnSummary?: ShowArgument | undefined;
    /**
     * Whether a row counts the lines added and removed.
     */
    showDiffSuffix?: boolean | undefined;
    /**
     * Whether a collapsed row marks failures and gives their causes.
     */
    showErrorMark?: boolean | undefined;
    writeExpandMode?: WriteExpandMode | undefined;
    /**
     * The most lines that one expanded call shows.
     */
    expandedBodyMaxLines?: number | undefined;
    spinnerFrames?: string[] | undefined;
    spinnerIntervalMs?: number;
    /**
     * Pi's own tools by name. One that is false keeps Pi's row.
     */
    registerToolOverrides?: Map<string, ToolOverride> | undefined;
    /**
     * Other tools by name, or by a pattern with `*`.
     */
    customToolOverrides?: Map<string, ToolOverride> | undefined;
    /**
     * True always mounts the batch tools and false never does. Otherwise they are mounted during tasks.
     */
    batchToolsEnabled?: boolean | undefined;
    /**
     * Switches on the debug log, and adds to it how calls are grouped.
     */
    debug?: boolean | undefined;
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

export interface Extension {
    /**
     * With forward slashes.
     */
    path: string;
    /**
     * What `pi remove` takes, if it was installed as a package.
     */
    package: string | undefined;
    /**
     * It is the one that asks.
     */
    isThis: boolean;
    /**
     * As they are typed, so with the `:1` of a doubled name.
     */
    commands: string[];
    tools: string[];
}

export interface Fault {
    field: string | undefined;
    message: string;
}

export interface Field {
    name: string;
    isRequired: boolean;
    description: string;
    /**
     * As it would be typed. Empty if there is none.
     */
    default: string;
    /**
     * What it takes, in words.
     */
    takes: string;
    /**
     * All that it can be, if the schema says.
     */
    choices: string[];
}

export interface Finding {
    path: string;
    protectedAs: string;
    shown: string;
    isDeleted: boolean;
    remedy: Remedy;
}

export interface Flaw {
    /**
     * `path:line: what is wrong`.
     */
    text: string;
    /**
     * The same for the same fault when lines have moved.
     */
    key: string;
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

export interface Installation {
    /**
     * The package's.
     */
    version: string;
    /**
     * Tells one build of the engine from another.
     */
    build: string;
    pi: string;
    runtime: string;
    git: string | undefined;
    files: SettingsFile[];
    /**
     * The `toolRouter` key in force, as JSON text.
     */
    toolRouter: string;
    /**
     * The sources of the packages that the settings load.
     */
    packages: string[];
    display: DisplayFacts;
    /**
     * What routing skips.
     */
    routing: string[];
    tools: string[];
    /**
     * The servers whose tools have yet to come.
     */
    connecting: string[];
    /**
     * Those that have a command or a tool.
     */
    extensions: Extension[];
    /**
     * The names of prompt templates.
     */
    templates: string[];
    stores: Store[];
    debugLog: string;
}

export interface Line {
    spans: [Tone, string][];
    /**
     * In the terminal, it shows only while the chat is expanded.
     */
    folded?: boolean;
    /**
     * In a table, the columns that hold the row's label. A narrow terminal cuts that sooner than wrap the figures.
     */
    label?: [number, number];
}

export interface Loaded {
    mounted: string[];
    /**
     * For the model.
     */
    text: string;
}

export interface ModelCall {
    /**
     * Seconds since 1970.
     */
    at: number;
    model: string;
    starter: string;
    usage: Usage;
    /**
     * A summary or the like, which shares no cache with the conversation.
     */
    isAside: boolean;
    /**
     * `error` or `aborted`.
     */
    failure?: string;
    /**
     * What has happened since the call before.
     */
    upsets: Upset[];
}

export interface ModelRequest {
    usage: Usage;
    /**
     * Dollars for a million tokens of each kind.
     */
    prices?: Usage;
    /**
     * The size of context at which Pi compacts.
     */
    limit?: number;
    /**
     * Set when the model spent the turn on nothing else, so that Pi alone would have made no such request.
     */
    errand?: Errand;
}

export interface Mount {
    name: string;
    source: Source;
    why: string;
    /**
     * Whether the model has called it since tools were last dropped.
     */
    used: boolean;
}

export interface Options {
    pipeline: Pipeline;
    architecture: Architecture;
    toolchain: Toolchain;
    craftsmanship: Craftsmanship;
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

export interface PhaseTool {
    name: string;
    /**
     * What it says of itself, if anything.
     */
    readOnly: boolean | undefined;
    /**
     * It is one of ToolFlow's own.
     */
    isOwn: boolean;
}

export interface Pointer {
    text: string;
    /**
     * Estimated tokens.
     */
    saved: number;
}

export interface Reading {
    paths: string[];
    tokens: number;
}

export interface Request {
    /**
     * The prompt, or the task.
     */
    text: string;
    plan?: string;
    phase?: string;
    /**
     * The next request misses the cache anyway, so unused tools can go.
     */
    cacheBreaks: boolean;
    /**
     * A phase starts, and the tools that the last one used have no claim to stay.
     */
    startsPhase: boolean;
    /**
     * The name of a custom strategy, and the tool that it chose.
     */
    chosen?: [string, string];
}

export interface RollbackTarget {
    checkpoint: string;
    /**
     * The visit that began with it, if it was named by one.
     */
    visit: number | undefined;
    /**
     * It completes "as they were".
     */
    moment: string;
}

export interface RoutingSettings {
    /**
     * Set to false to leave every tool as Pi has it, and to record nothing.
     */
    enabled?: boolean;
    /**
     * Routing starts when the schemas of the tools beyond Pi's own take more tokens than this.
     */
    thresholdTokens?: number;
    /**
     * The most tokens of schemas that ranking mounts for one prompt. A short prompt gets less.
     */
    budgetTokens?: number;
    /**
     * The most tokens that the list of tool names in the system prompt may take.
     */
    indexTokens?: number;
    /**
     * Tools and servers that are always mounted.
     */
    pinned?: string[];
}

export interface Selection {
    name: string;
    source: Source;
    reason: string;
    tokens: number;
    /**
     * How well its words fit. Comparable only within one decision.
     */
    score: number;
}

export interface SettingsFile {
    path: string;
    text: string;
    isTrusted: boolean;
}

export interface Statistics {
    /**
     * The most called first.
     */
    tools: ToolStatistics[];
    calls: number;
    decisions: number;
    /**
     * The decisions after which the model had to mount by itself.
     */
    misses: number;
    /**
     * Decisions, mounts and fallbacks, the latest first.
     */
    recent: ToolRecord[];
    unreadable: number;
}

export interface Step {
    task: Task;
    next: Next;
    /**
     * For the model.
     */
    reply: string;
    /**
     * For the user.
     */
    notice: string;
}

export interface Suspect {
    /**
     * Such as `delete src/a.js`.
     */
    deed: string;
    /**
     * It is harmless if git ignores any of these paths, which are relative to the project.
     */
    excuses: string[];
}

export interface Switch {
    /**
     * Set to false to switch it off.
     */
    enabled?: boolean;
}

export interface Task {
    version: number;
    id: string;
    /**
     * The user's words. Empty for phases that were entered by hand with no task.
     */
    text: string;
    options: Options;
    /**
     * Copied from the settings, so that a change to them cannot strand the task.
     */
    phases: Phase[];
    reviewRounds: number;
    /**
     * Each stay in a phase. The last is the current one, unless the task has ended.
     */
    visits: Visit[];
    plan: string;
    awaitsApproval: boolean;
    /**
     * The checks as they ran before anything was changed.
     */
    baseline: CheckRun[] | undefined;
    /**
     * The keys of the findings that are raised only once, and have been.
     */
    raised: string[];
    /**
     * How often a review has found faults since the task was started or resumed.
     */
    rounds: number;
    ending: Ending | undefined;
    /**
     * The checkpoint of what the last rollback replaced, and the phase that it left.
     */
    undo: string | undefined;
    undoPhase: number | undefined;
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

export interface ToolSpec {
    name: string;
    /**
     * The namespace, or nothing.
     */
    server: string;
    serverDescription: string;
    description: string;
    /**
     * The JSON Schema, as text.
     */
    parameters: string;
    exposure: Exposure;
}

export interface ToolStatistics {
    name: string;
    calls: number;
    /**
     * From 0 to 1.
     */
    successRate: number;
    meanMs: number;
    /**
     * Missing when no call had a price.
     */
    cost?: number;
}

export interface Usage {
    /**
     * Neither read from the cache nor written to it.
     */
    input: number;
    cacheRead: number;
    cacheWrite: number;
    output: number;
}

export interface Visit {
    /**
     * An index into the task's phases.
     */
    phase: number;
    /**
     * The files as they were at its start.
     */
    checkpoint: string | undefined;
    tools: string[];
    outcome: Outcome | undefined;
    /**
     * What the model ended it with.
     */
    summary: string;
    checks: CheckReport[];
    /**
     * The craftsmanship findings that still stood at the last attempt to end it.
     */
    flaws: string[];
    /**
     * What the task had changed by then, each as `M path`.
     */
    changed: string[];
    /**
     * The attempts to end it that were turned down, since the user last had a say.
     */
    holds: number;
    reminded: boolean;
}

export interface Wanted {
    /**
     * Of tools or servers.
     */
    names?: string[];
    query?: string;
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
    /**
     * What it is the agent's own with, or not: the `.git` that it lies in, or else itself.
     */
    unit: string;
    /**
     * Commands that only read may touch it.
     */
    isNoisy: boolean;
}

export interface WorkflowSettings {
    /**
     * Set to false to switch tasks and phases off.
     */
    enabled?: boolean;
    pipeline?: Pipeline;
    architecture?: Architecture;
    toolchain?: Toolchain;
    craftsmanship?: Craftsmanship;
    /**
     * The phases in order. Empty means Research, Implement and Review.
     */
    phases?: PhaseSettings[];
    /**
     * Shell commands that must pass before a phase with checks ends. When this is not set, they are detected.
     */
    checks?: string[] | undefined;
    /**
     * How long one check may run.
     */
    checkTimeoutSeconds?: number;
    /**
     * A task stops when a review has found faults this many times.
     */
    reviewRounds?: number;
    /**
     * Set to false to keep a finished phase's reasoning and tool output in the context.
     */
    handOff?: boolean;
    /**
     * A project with more files than this, not counting ignored ones, gets no checkpoints.
     */
    maxFiles?: number;
    /**
     * How long checkpoints are kept.
     */
    keepDays?: number;
}

export type Ending = "complete" | "stopped" | "error" | "reset";

export type Errand = "ownTool" | "readBack";

export type Exposure = "direct" | "deferred" | "codemode" | "core";

export type ItemSource = "prompt" | "contextFiles" | "skills" | "schemas" | "user" | "reply" | "thinking" | "call" | "read" | "result" | "summary" | "extension";

export type Kind = "file" | "folder" | "link";

export type Origin = "contextFile" | "skill" | "attachment" | "read";

export type OutputMode = "hidden" | "summary" | "preview";

export type Preset = "calm" | "verbose" | "minimal";

export type RecordKind = "call" | "decision" | "miss" | "mount" | "fallback";

export type Remedy = "putBack" | "revert" | "report";

export type Standing = "passed" | "failed" | "failedBefore" | "worse" | "cannotRun";

export type TaskEvent = { end: Attempt } | { stop: string } | "approve" | { revise: string } | { enter: number } | "fail" | "reset" | "resume" | { checkpoint: string } | { mounted: string[] } | { baseline: CheckRun[] } | { restored: [number | undefined, string] };

export type Tone = "plain" | "title" | "muted" | "accent" | "success" | "warning" | "error";

export type Upset = "compaction" | "handOff" | "edit" | "branch" | "tools" | "prompt" | "thinking";

export type Verdict = { kind: "allow" } | { kind: "watch"; actors: Actors; created: string[] } | { kind: "refuse"; reason: string; rule: string };

export type VisitOutcome = "done" | "sentBack" | "left";


export class Analytics {
    private constructor();
    free(): void;
    [Symbol.dispose](): void;
    /**
     * Takes whole lines.
     */
    feed(lines: string): void;
    statistics(): Statistics;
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
     * Whether the current phase lets this tool be called at all.
     */
    admits(task: Task, tool: PhaseTool): boolean;
    /**
     * Counts the records made at `since` or later.
     */
    analytics(since: number): Analytics;
    blueprint(task: Task, changed?: string[] | null): string;
    brief(task: Task, situation: Situation): string;
    /**
     * `clock` is the first call's local time.
     */
    callsReport(calls: ModelCall[], clock: string): Report;
    /**
     * The line of a failed command's output that best says why.
     */
    cause(output: string): string | undefined;
    changedByOthers(timeline: Timeline): string | undefined;
    /**
     * The commands that ending the current phase runs, or for the baseline those of every phase.
     */
    checks(task: Task, for_baseline: boolean, cwd: string, root: string, disk: Disk): string[];
    closingWords(answer: string): ClosingWords | undefined;
    contextReport(context: Context, disk: Disk): Report;
    /**
     * Starts on a tool's result, unless the call alone shows that it must arrive as it is.
     */
    digester(call: Call): Digester | undefined;
    displayDoctor(display: DisplayFacts): Report;
    doctor(installation: Installation): Report;
    /**
     * The names of the archives to delete.
     */
    expiredLogs(logs: ArchivedLog[]): string[];
    /**
     * `files` are the project's, relative to `root`, each ended by a zero byte.
     */
    flaws(diff: string, files: string, root: string, disk: Disk): Flaw[];
    guard(place: Place, disk: Disk): Guard;
    isHandOffWorthwhile(dropped: number, added: number, kept: number, cache_breaks: boolean): boolean;
    /**
     * Whether `typed` is `name`, or nearly.
     */
    isSlip(typed: string, name: string): boolean;
    /**
     * Whether what a session holds is a task.
     */
    isTask(task: Task): boolean;
    jsonTokens(json: string): number;
    keptReadings(task: Task, readings: Readings): Uint32Array;
    /**
     * The line to append to the ledger, unless the session has made no request.
     */
    ledgerLine(happenings: Happening[], session: string, project: string): string | undefined;
    /**
     * A task in its first phase, from its flags and text. Nothing is started by this alone, so it serves as a preview.
     */
    newTask(id: string, typed: string): Task;
    /**
     * Takes the `toolflow` key of Pi's settings as JSON text, whatever it holds.
     */
    constructor(json: string);
    phaseByHand(id: string, name: string): Task;
    phaseNamed(task: Task, name: string): number;
    phaseNames(): string[];
    /**
     * One line, such as `✓ Research → ● Implement → ○ Review`.
     */
    pipeline(task: Task): string;
    /**
     * What to send in place of a repeated read, if anything.
     */
    pointer(repeat: Repeat): Pointer | undefined;
    /**
     * What was wrong with the settings, each with its path.
     */
    problems(): string[];
    promptReport(preface: Preface): Report;
    quotableDiff(diff: string, root: string, guard: Guard): string;
    refusal(task: Task, tool: string, deeds: string[]): string;
    rollbackTarget(task: Task, name: string): RollbackTarget;
    /**
     * Takes the `toolRouter` key of Pi's settings as JSON text, whatever it holds.
     */
    router(json: string): Router;
    /**
     * `ledger` is the stored file, which is missing when the ledger is switched off.
     */
    savingsReport(happenings: Happening[], session: string, project: string, ledger?: Uint8Array | number[] | null): Report;
    /**
     * The settings in force, with every default filled in.
     */
    settings(): Settings;
    /**
     * Takes a tool's schema as JSON text, and the names of its properties in order.
     */
    signature(schema: string, order: string[]): Signature;
    step(task: Task, event: TaskEvent): Step;
    /**
     * What a call would do to the project at `root`. Nothing is returned for one that was shown only to read.
     */
    suspects(call: ToolCall, place: Place, root: string, guard: Guard): Suspect[] | undefined;
    taskStatus(task: Task | null | undefined, mounted: string[], withheld: string[]): string;
    /**
     * An estimate of what the text costs.
     */
    tokens(text: string): number;
    toolClaim(task: Task, tools: PhaseTool[]): ToolClaim;
    toolsMeant(typed: string, tools: string[]): string[];
    wayOut(task: Task): string;
}

/**
 * The guard of one project.
 */
export class Guard {
    private constructor();
    free(): void;
    [Symbol.dispose](): void;
    account(handled: Handled[]): Account;
    /**
     * Lifts the guard from a path that the user typed, and returns the name to show. Throws if it is not protected.
     */
    allow(typed: string): string;
    check(call: ToolCall): Verdict;
    isAgentsWork(novelty: Novelty, actors: Actors[]): boolean;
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

/**
 * One session's catalog and mounts. Its methods are described in `routing`.
 */
export class Router {
    private constructor();
    free(): void;
    [Symbol.dispose](): void;
    admit(name: string): string | undefined;
    adopt(names: string[]): void;
    consulted(strategies: string[]): string[];
    costOf(name: string): number | undefined;
    explain(request: Request): Decision;
    fallBack(name: string): Loaded | undefined;
    index(): string | undefined;
    loadCalled(name: string): Loaded | undefined;
    load(wanted: Wanted): Loaded;
    /**
     * As JSON text, like `mountsJson`: each prompt asks, and one string crosses far faster than many.
     */
    mountedJson(): string;
    mountsJson(): string;
    pin(name: string, is_pinned: boolean): string[];
    problems(strategies: string[]): string[];
    refund(name: string): void;
    register(registration: ToolRegistration): void;
    resetSpending(): void;
    restore(mounts: Mounts): void;
    route(request: Request): Decision;
    rows(): ToolRow[];
    setCatalog(tools: ToolSpec[]): void;
    setOff(names: string[]): void;
    readonly extraTokens: number;
    readonly isEnabled: boolean;
    readonly isOn: boolean;
    readonly keepsRecords: boolean;
    readonly retentionDays: number;
}

/**
 * One tool's fields. Its methods are described in `manual`.
 */
export class Signature {
    private constructor();
    free(): void;
    [Symbol.dispose](): void;
    complete(line: string): Completion[];
    fields(): Field[];
    fill(answers: string[]): Arguments;
    parse(line: string): Arguments;
}
