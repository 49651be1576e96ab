/* tslint:disable */
/* eslint-disable */

/** Contents by id. No method throws. */
export interface BlobStore {
    read(id: string): Uint8Array | undefined;
    write(content: Uint8Array): string;
}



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



interface ContextAnswers {
    load: undefined; items: Item[]; tokens: number; plan: ContextPlan | undefined; archive: ArchiveFile[];
    toolChangePrice: number; isCacheLost: boolean; bindsReasoning: boolean; pointer: Pointer | undefined;
}
export interface Engine {
    context<Request extends ContextRequest>(request: Request): ContextAnswers[keyof Request & keyof ContextAnswers];
}



interface SecretsAnswers { start: string; learn: SecretListing; mask: Masked; restore: string[] | NotRestored }
export type SecretsAnswer<Request> = SecretsAnswers[keyof Request & keyof SecretsAnswers];
export interface Engine { secrets<Request extends SecretsRequest>(request: Request, disk: Disk): SecretsAnswer<Request> }



interface StoreAnswers { expired: string[]; ledgerLine: string; condensedLedger: string; analytics: Statistics }
export interface Engine { store<Request extends StoreRequest>(request: Request): StoreAnswers[Request["ask"]] }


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
 * A command that is sure to change a repository or a manifest, though the files that it writes are not listed.
 */
export interface StateChange {
    /**
     * Such as `git commit` or `npm add`.
     */
    command: string;
    /**
     * Where it acts. For `git init` and `git clone`, the new repository.
     */
    folder: string;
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
     * In whole blocks, which for many small files is far more.
     */
    diskBytes: number;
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
 * A file that differs between two commits which HEAD went through, other than by committing.
 */
export interface GitMove {
    path: string;
    from?: string;
    to?: string;
    /**
     * A reset throws work away. A pull, a merge or a switch only brings in what others wrote.
     */
    isReset: boolean;
    /**
     * The call has also committed, so `from` may be its own work.
     */
    followsCommit: boolean;
}

/**
 * A file that must be in the archive before history is changed.
 */
export type ArchiveFile = { path: string; text: string } | { path: string; entry: string; image: number };

/**
 * A file whose earlier content is in git's history at that path, and whose present state came from git too.
 */
export interface FromGit {
    path: string;
    /**
     * It is deleted, and only a reflog still leads to its content.
     */
    isOrphaned: boolean;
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
 * A path as it is now.
 */
export interface Present {
    path: string;
    stagedIn?: string;
    version?: Version;
    /**
     * Some process has it open.
     */
    isOpen: boolean;
}

/**
 * A path that differs after a call.
 */
export interface Observation {
    change: FileChange;
    class: PathClass;
    /**
     * The protected link that leads here.
     */
    protectedAs?: string;
    /**
     * The call was known to change it, or a folder above it.
     */
    isNamed: boolean;
    /**
     * Its content is older than the call.
     */
    isOlder: boolean;
    /**
     * Some process has it open. Only asked of logs and databases.
     */
    isOpen: boolean;
    /**
     * Somebody else has probably changed it: another Pi, or the user while only a check ran.
     */
    isForeign: boolean;
    /**
     * The agent made it, and nobody else had changed it when the call began.
     */
    wasOwn: boolean;
    /**
     * The file before the agent began to change it, if git does not have that version.
     */
    uncommitted?: Version;
    /**
     * The id of its content in the commit that was checked out when the call began.
     */
    committed?: string;
}

/**
 * A request's tokens, as the provider counted them.
 */
export interface Usage {
    /**
     * Neither read from the cache nor written to it.
     */
    input: number;
    cacheRead: number;
    cacheWrite: number;
    output: number;
}

/**
 * A session's entries form a tree. Its events are listed in the order in which they happened.
 */
export interface EventNode {
    /**
     * The index of the event before it on its branch.
     */
    parent?: number;
    event: SessionEvent;
}

/**
 * A stored format, as a task's baseline.
 */
export interface CheckRun {
    command?: string;
    source?: CheckSource;
    passed?: boolean;
    exitCode?: number | undefined;
    /**
     * It was refused, or its shell did not start. A baseline also has this set where the output said as much.
     */
    missing?: boolean;
    /**
     * A digest, or the end of the output.
     */
    output?: string;
    /**
     * The line of the output that best says why it failed.
     */
    cause?: string | undefined;
    /**
     * The names of the failed tests, or the errors.
     */
    failures?: string[];
    testsRun?: number;
    /**
     * The full log, if `output` is not all of it.
     */
    archive?: string | undefined;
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
 * A stored format, but for `Prompt`, which stands for a message of the user's. An `id` is that of a [`ChangeRecord`].
 */
export type JournalEntry = { kind: "prompt"; text: string } | { kind: "call"; id: string } | { kind: "mark"; id: string } | { kind: "restore"; id: string; cause: RestoreCause; undoes: string[]; paths: string[] } | { kind: "finished" };

/**
 * A stored format, which users' programs also read: see docs/tasks.md.
 */
export interface TaskOutcome {
    version: number;
    status: TaskStatus;
    exitCode: number;
    /**
     * The phase in which the task waits.
     */
    phase: string | undefined;
    checks: CheckReport[];
    /**
     * Each as `M path`.
     */
    changed: string[];
    /**
     * The files in which uncommitted work of the user's is gone.
     */
    lost: string[];
    /**
     * What the user is told. Its first line says the status.
     */
    text: string;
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
 * An entry's new content. With none, it leaves the context.
 */
export interface ContextEdit {
    entry: string;
    blocks: NewBlock[];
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
 * At a context of `limit` tokens Pi compacts, and keeps the last `kept`.
 */
export interface CompactionRule {
    limit: number;
    kept: number;
}

/**
 * Each value is the exit code under `-p` and JSON.
 */
export type TaskStatus = "complete" | "error" | "failing" | "unverified" | "stopped" | "waiting";

/**
 * How far a task may change the code's structure.
 */
export type Architecture = "minimal" | "follow" | "free";

/**
 * How readily what the model may still need is shed.
 */
export type ShedLevel = "careful" | "balanced" | "bold";

/**
 * How the model ends a phase when the user's `--tools` leaves it no tool for that.
 */
export interface ClosingWords {
    summary: string;
    sendBack: boolean | undefined;
}

/**
 * One state of a path.
 */
export interface Version {
    kind: Kind;
    /**
     * Of a file's bytes or a link's target. A folder's is empty.
     */
    id: string;
    /**
     * Permission bits, or for a staged entry git's mode.
     */
    mode: number;
    /**
     * User and group.
     */
    owner: [number, number];
    /**
     * Only of a file that has several names, which must be rewritten in place.
     */
    inode?: string;
}

/**
 * One thing that was found, as the tool's row shows it. A stored format, as part of the result's details.
 */
export interface PhaseFinding {
    isGood: boolean;
    text: string;
    cause: string | undefined;
}

/**
 * Sizes are in estimated tokens.
 */
export type SessionEvent = { request: ModelRequest } | { digest: Saving } | { cacheHit: number } | { shed: { saved: number; wasFree: boolean } } | { handOff: number } | { staleReasoning: number } | { added: number } | { readBack: number } | { schemas: { withheld: number; declared: number } } | { toolIndex: number } | { refusals: number } | { restores: number } | "compaction" | "contextEdited" | "branchSwitched" | "toolsChanged" | "promptChanged" | "thinkingLevelChanged";

/**
 * Something that can be deleted by itself.
 */
export interface Kept {
    path: string;
    bytes: number;
    /**
     * Since it was last written or used.
     */
    ageSeconds: number;
    /**
     * An open session needs it.
     */
    inUse?: boolean;
}

/**
 * Tagged from outside, so that serde reads the messages once and does not buffer them first.
 */
export type ContextRequest = { load: { how: ContextLoad; messages: ContextMessage[]; place: Place; pins: string[] } } | { items: {} } | { tokens: ContextMessage } | { plan: { change: ContextChange; cache: CacheState; archive?: string } } | { archive: { messages: ContextMessage[]; place: Place; path: string; results: string[] } } | { toolChangePrice: { cache: CacheState; change: ToolChange } } | { isCacheLost: CacheState } | { bindsReasoning: ModelFacts } | { pointer: Repeat };

/**
 * The prompt cache as the next request will find it.
 */
export interface CacheState {
    model: ModelFacts;
    contextTokens: number;
    /**
     * Those of them that the last request left in the cache, and that no change has spoilt since.
     */
    cachedTokens: number;
    /**
     * Since the cache was last read or kept warm.
     */
    idleSeconds: number;
    /**
     * The model's answers so far, and those since history last changed.
     */
    steps: number;
    stepsSinceChange: number;
    /**
     * Whether history has changed since the last request.
     */
    isEdited: boolean;
    /**
     * The tokens of all requests so far.
     */
    spent: Usage;
}

/**
 * The smallest thing that can leave the context by itself.
 */
export interface Item {
    /**
     * Its place in the list, which holds until history next changes.
     */
    id: number;
    entry: string;
    resultEntry?: string;
    step: number;
    kind: ItemKind;
    /**
     * A call's tool, or a note's `customType`.
     */
    name: string;
    /**
     * A call's path, or the start of its command or arguments.
     */
    label: string;
    /**
     * The files that a call read or changed.
     */
    paths: string[];
    access: Purpose;
    /**
     * For a call, the arguments and the result together.
     */
    tokens: number;
    resultTokens: number;
    isStub: boolean;
    isError: boolean;
    /**
     * A skill or a context file that the model loaded.
     */
    isSkill: boolean;
    isPinned: boolean;
}

/**
 * The texts of one result. A secret that shows its form in one of them is masked in all.
 */
export interface Unmasked {
    texts: string[];
    /**
     * The file or the command that they came from.
     */
    path?: string;
    command?: string;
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
     * Secrets become placeholders before they reach the model or the session.
     */
    secrets?: SecretsSettings;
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
     * In a long conversation, what the model has finished with leaves the context.
     */
    shed?: ShedSettings;
    /**
     * A `read` of text that the model still has returns a pointer to it.
     */
    readCache?: Switch;
    /**
     * Each session's savings are kept, for the project and all-time columns of `/toolflow stats`.
     */
    ledger?: Switch;
    /**
     * How much ToolFlow keeps on disk.
     */
    store?: StoreSettings;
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
 * What a call was for.
 */
export type Purpose = "read" | "change" | "search" | "run" | "other";

/**
 * What a phase's end means.
 */
export type Role = "plan" | "work" | "review";

/**
 * What a row must not hide, from the least to the most serious.
 */
export type Destructive = "delete" | "reset" | "forcePush";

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
    /**
     * A hash of what the failures say, and how many runs in a row have had it.
     */
    fingerprint?: number;
    streak?: number;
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
 * What differs after calls that overlapped, or after a single one.
 */
export interface Comparison {
    observations: Observation[];
    analyses: Analysis[];
}

/**
 * What follows the tool's name in `/tool`, or the form's answer for each field.
 */
export type TypedArguments = string | string[];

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
 * What is worth a look in a folder.
 */
export interface SecretListing {
    files: string[];
    folders: string[];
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
 * What one entry of the session gives the model.
 */
export interface ContextMessage {
    entry?: string;
    role?: Speaker;
    /**
     * How many answers of the model there have been, this one included.
     */
    step?: number;
    /**
     * When it was made.
     */
    seconds?: number;
    /**
     * A note's `customType`, or the id of the call that a result answers.
     */
    name?: string;
    blocks?: ContextBlock[];
    isError?: boolean;
    /**
     * For a pointer of the read cache, the call whose result has the text.
     */
    pointsTo?: string | undefined;
    /**
     * The provider's counts for an answer.
     */
    outputTokens?: number;
    reasoningTokens?: number;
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
export type Next = "nothing" | "continue" | "moved" | "askApproval" | "awaitAnswer" | "pause";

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
    changed: string[];
    /**
     * The files that changed during the task while none of the agent's calls ran.
     */
    byOthers: string[];
    archives: string[];
    diff: DiffPlace;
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
 * Where Pi works, and what the user has allowed there.
 */
export interface GuardedProject {
    place: Place;
    /**
     * The `keys` of each [`Allowance`].
     */
    allowed: string[];
}

/**
 * Where Review finds the diff. A brief never quotes it: only a tool's result passes other extensions' hooks.
 */
export type DiffPlace = "unknown" | "empty" | "lastResult" | { archive: string };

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
 * Where a check comes from. One that cannot run gives way to those of the next source, unless the user named it.
 */
export type CheckSource = "settings" | "recipe" | "detected" | "plan";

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
 * Why a tool is mounted. Stored in sessions and in the analytics, so a name here never changes.
 */
export type Source = "pinned" | "named" | "rule" | "strategy" | "capability" | "words" | "phase" | "model" | "fallback";

/**
 * Why something is not taken back.
 */
export type ReasonLeft = "conflict" | "noCopy" | "inUse" | "database" | "incomplete" | "movedIn" | "fromGit" | { headMoved: string } | "notWatched";

/**
 * With a version beside it, a stored format.
 */
export interface Report {
    lines: Line[];
}

export interface Allowance {
    shown: string;
    /**
     * The real paths that it covers, or a word for what is no path.
     */
    keys: string[];
}

export interface Analysis {
    /**
     * In the order in which they happen.
     */
    effects: Effect[];
    /**
     * The git subcommands that change the index, refs, configuration or tracked files.
     */
    gitChanges: string[];
    packageWork: PackageWork[];
    stateChanges: StateChange[];
    /**
     * The commands that change a remote system, such as `git push`.
     */
    remoteChanges: string[];
    destructive: Destructive | undefined;
    /**
     * It overwrites a remote branch, whatever that holds by now.
     */
    pushesWithoutLease: boolean;
    /**
     * The folders of which it names everything, by `*`.
     */
    globbedFolders: string[];
    /**
     * The paths that it creates and then takes away again.
     */
    transient: string[];
    /**
     * Something runs whose effects are not all listed: a script, an unknown program, a path that is computed.
     */
    opaque: boolean;
    /**
     * It is opaque in what it runs, and not only in the paths that known programs are given.
     */
    runsUnknownCode: boolean;
    /**
     * One of Pi's own file tools, which do exactly what they say. What a program does to files is only modelled.
     */
    isExact: boolean;
    /**
     * The limit that the command is past. It was not followed at all.
     */
    tooComplex: string | undefined;
}

export interface ArchiveSettings {
    /**
     * The logs of a session that has not been used for this long are deleted.
     */
    maxAgeDays?: number;
    /**
     * When a project's logs take more than this, the oldest are deleted. Those of an open session stay.
     */
    maxTotalMegabytes?: number;
}

export interface Arguments {
    fields: Field[];
    /**
     * Present unless there is a fault.
     */
    json: string | undefined;
    fault: Fault | undefined;
    /**
     * The ways in which the line could go on.
     */
    completions: Completion[];
}

export interface Attempt {
    summary: string;
    /**
     * A review's verdict.
     */
    sendBack: boolean | undefined;
    checks: CheckRun[];
    flaws: Flaw[];
    changed: string[];
}

export interface ChangeRecord {
    version: number;
    /**
     * Milliseconds since 1970. It also gives two records of the same changes different ids.
     */
    time: number;
    changes: FileChange[];
    left: Left[];
    /**
     * The files whose uncommitted work, which was not the agent's, is gone.
     */
    discarded: string[];
}

export interface Check {
    command: string;
    source: CheckSource;
}

export interface CheckReport {
    command: string;
    source?: CheckSource;
    standing: Standing;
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

export interface Completion {
    line: string;
    field: string;
}

export interface Configuration {
    /**
     * The settings in force, with every default filled in.
     */
    settings: Settings;
    /**
     * What was wrong with them, each with its path.
     */
    problems: string[];
}

export interface ContextFacts {
    preface: Preface;
    /**
     * Those of the branch since its last compaction.
     */
    events: SessionEvent[];
    excerpts: Excerpt[];
    /**
     * The skills that the prompt lists by name.
     */
    skills: string[];
    /**
     * The entries in which the user loaded a skill, each with its name.
     */
    loadedSkills: [string, string][];
    window?: number;
}

export interface ContextPlan {
    edits: ContextEdit[];
    archive: ArchiveFile[];
    /**
     * The entries of the results that the archive has.
     */
    archived: string[];
    trigger?: ShedTrigger;
    tokensBefore: number;
    saved: number;
    /**
     * The tokens that the next request can still read from the cache.
     */
    cachedTokens: number;
    counts: ReplacedCounts;
    filesRead: string[];
    filesChanged: string[];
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

export interface Description {
    /**
     * What the plan would do, a line for each path, with the lines that it would add and remove.
     */
    preview: string[];
    /**
     * What it leaves, and why.
     */
    caveats: string[];
    /**
     * Why, for each of the plan's `left`.
     */
    reasons: string[];
    /**
     * The changes that it would take back, each as `M path`.
     */
    changed: string[];
    /**
     * The same in one phrase, such as `2 files (+3 -1): a.js, b.js`. Empty if there are none.
     */
    summary: string;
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
     * Set to true to mount the batch tools, which suit a model that makes one call at a time.
     */
    batchToolsEnabled?: boolean | undefined;
    /**
     * Switches on the debug log, and adds to it how calls are grouped.
     */
    debug?: boolean | undefined;
}

export interface Effect {
    /**
     * Absolute, with the links among its folders resolved. What the command moved before is named by its old path.
     */
    path: string;
    change: Change;
    certainty: Certainty;
    /**
     * A search and replace changes only files in which this regular expression finds something.
     */
    onlyWhere: string | undefined;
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

export interface FileChange {
    path: string;
    before?: Version;
    after?: Version;
    /**
     * The repository, if this is about what is staged there and not about the file. No version then means "as in HEAD".
     */
    stagedIn?: string;
    /**
     * It is ignored or lies outside the project, so the model is never shown its content.
     */
    isPrivate?: boolean;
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

export interface HandOff {
    /**
     * The ids of the items that go, and their size.
     */
    items: number[];
    tokens: number;
    /**
     * How many requests are likely to profit.
     */
    requests: number;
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
    /**
     * Whether Pi can find these, which its grep and find tools run.
     */
    hasRipgrep: boolean;
    hasFd: boolean;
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

export interface Left {
    path: string;
    reason: ReasonLeft;
    /**
     * What a conflict kept from coming back.
     */
    earlier?: Version;
}

export interface Limits {
    maxAgeDays: number;
    maxMegabytes?: number;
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

export interface Masked {
    /**
     * The texts that changed, each with its index.
     */
    changed: [number, string][];
    /**
     * What the placeholders are called.
     */
    labels: string[];
}

export interface MaskedCall {
    tool: string;
    /**
     * The file that the call works on.
     */
    path?: string;
    /**
     * Strings of the input, each with the name of its argument.
     */
    arguments: [string, string][];
}

export interface ModelFacts {
    id: string;
    api: string;
    /**
     * For a million tokens of each kind.
     */
    prices: Usage;
    cacheSeconds?: number;
    /**
     * Whether the cache outlasts the addition of a tool, and the removal of one.
     */
    keepsAdditions: boolean;
    keepsRemovals: boolean;
}

export interface ModelRequest {
    /**
     * Seconds since 1970.
     */
    at: number;
    model: string;
    /**
     * The user, or the tools whose results it carried.
     */
    startedBy: string;
    purpose: RequestPurpose;
    usage: Usage;
    /**
     * `error` or `aborted`.
     */
    failure?: string;
    /**
     * Dollars for a million tokens of each kind.
     */
    prices?: Usage;
    compaction?: CompactionRule;
}

export interface Mount {
    name: string;
    source: Source;
    why: string;
    /**
     * Whether the model has called it in this phase, or outside a task at all.
     */
    used: boolean;
}

export interface NotRestored {
    /**
     * For the model.
     */
    reason: string;
    /**
     * For the call's row.
     */
    cause: string;
    /**
     * The placeholders whose values are not known, if that is why.
     */
    unknown: string[];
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

export interface Ownership {
    /**
     * The paths that are the agent's own as the calls left them. In doubt a file is not among them.
     */
    own: string[];
    /**
     * New files that are somebody else's. No folder above one is the agent's to delete.
     */
    foreign: string[];
}

export interface PackageWork {
    manager: string;
    /**
     * It was asked to install, add, remove or update, and not just to build or test.
     */
    changesDependencies: boolean;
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
    /**
     * There is a UI, in which the user can be asked about it.
     */
    canAsk: boolean;
}

export interface Plan {
    /**
     * Each goes from what is there now to what is to be. A folder comes before what it holds.
     */
    steps: FileChange[];
    left: Left[];
}

export interface Pointer {
    text: string;
    /**
     * Estimated tokens.
     */
    saved: number;
}

export interface PolicyAnswer {
    refusal: Refusal | undefined;
    allowance: Allowance | undefined;
}

export interface PolicyQuestion {
    text: string;
    /**
     * What a yes allows.
     */
    allowances: Allowance[];
    /**
     * What the model is told after a no.
     */
    declined: string;
}

export interface RefState {
    head?: string;
    /**
     * Missing while HEAD is detached.
     */
    branch?: string;
    /**
     * Each as its name and its id. The stash and what is known of remotes are not among them.
     */
    refs: [string, string][];
    /**
     * The branches of other worktrees.
     */
    inUse: string[];
    /**
     * The latest first.
     */
    stashes: string[];
    /**
     * A merge, a rebase or the like is in progress.
     */
    isMidway: boolean;
}

export interface Refusal {
    /**
     * For the model.
     */
    reason: string;
    /**
     * For the call's row.
     */
    cause: string;
    /**
     * Names the first rule that the call breaks, and nothing of the call.
     */
    rule: string;
    /**
     * How the user can overrule it, where there is a UI.
     */
    question: Question | undefined;
}

export interface ReplacedCounts {
    /**
     * Results that became stubs, writes and edits that lost text, blocks of reasoning, and calls that went whole.
     */
    results: number;
    bodies: number;
    reasoning: number;
    calls: number;
}

export interface RepositoryChange {
    root: string;
    before: RefState;
    after: RefState;
    /**
     * The subjects of the new entries in HEAD's reflog.
     */
    logged: string[];
    isRestaged: boolean;
    /**
     * The submodules and nested repositories in which git has worked, as they are shown.
     */
    nested: string[];
    /**
     * What the call's git commands wrote to `GIT_TRACE2_EVENT`.
     */
    trace: string;
}

export interface RepositoryFinding {
    /**
     * What changed, such as `moved main from 1a2b to 3c4d`. Empty if nothing did that matters.
     */
    lines: string[];
    /**
     * The call's own git commands account for all of it.
     */
    isByCall: boolean;
    /**
     * Why it cannot be put back whole.
     */
    obstacle: string | undefined;
    /**
     * Input for `git update-ref --stdin`, which fails as a whole if a ref has moved again.
     */
    transaction: string;
    newStashes: number;
}

export interface Request {
    /**
     * The prompt, or the task.
     */
    text: string;
    plan?: string;
    phase?: string;
    /**
     * Missing when no request has been made yet.
     */
    cache?: CacheState;
    /**
     * The tools' definitions are sent afresh, after a compaction or to another model, so unused ones go on any provider.
     */
    startsAfresh?: boolean;
    /**
     * A phase starts, and the tools that the last one used have no claim to stay.
     */
    startsPhase?: boolean;
    /**
     * The tools that the model has called in this conversation.
     */
    called?: string[];
    /**
     * The name of a custom strategy, and the tool that it chose.
     */
    chosen?: [string, string];
}

export interface RollbackTarget {
    checkpoint: string;
    /**
     * The visit that began with it.
     */
    visit: number;
    /**
     * It completes "as they were".
     */
    moment: string;
}

export interface RouterQuery {
    explain?: Request | undefined;
    listTools?: boolean;
    /**
     * The names of the registered strategies.
     */
    strategies?: string[];
}

export interface RouterReport {
    decision: Decision | undefined;
    tools: ToolRow[];
    /**
     * What is skipped in the settings.
     */
    problems: string[];
    /**
     * The strategies to consult.
     */
    strategies: string[];
}

export interface RouterState {
    isEnabled: boolean;
    /**
     * Whether the extra tools are past the threshold.
     */
    isOn: boolean;
    extraTokens: number;
    /**
     * The list of tool names for the system prompt.
     */
    index: string | undefined;
    mounted: string[];
    /**
     * What to store in the session.
     */
    mounts: Mounts;
    keepsRecords: boolean;
    retentionDays: number;
}

export interface RouterUpdate {
    /**
     * The tools that the event mounted, pinned or unpinned.
     */
    tools: string[];
    /**
     * For the model.
     */
    text: string | undefined;
    decision: Decision | undefined;
    /**
     * Of the call.
     */
    cost: number | undefined;
    /**
     * Missing when it has not changed.
     */
    state: RouterState | undefined;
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

export interface SecretsSettings {
    /**
     * Set to false to send secrets as they are. Placeholders from earlier in a conversation still work.
     */
    enabled?: boolean;
    /**
     * Regular expressions for further secrets, matched within a line. If one has a group, that is the secret.
     */
    patterns?: string[];
    /**
     * Names to leave alone, as a placeholder shows them: a variable's, or a kind such as `JWT`.
     */
    ignoreNames?: string[];
    /**
     * Globs. Matching files are read unmasked, and their values do not count as secrets elsewhere.
     */
    ignorePaths?: string[];
}

export interface SelectedChanges {
    /**
     * In the order in which they were made.
     */
    changes: FileChange[];
    left: Left[];
    discarded: string[];
    records: string[];
    /**
     * The start of the prompt, if one was chosen.
     */
    prompt: string;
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

export interface ShedSettings {
    /**
     * Set to false to keep everything in the context.
     */
    enabled?: boolean;
    /**
     * `careful` keeps more of what the model may need again, and `bold` less.
     */
    level?: ShedLevel;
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

export interface StatsFacts {
    nodes: EventNode[];
    /**
     * How many of them were copied from the session that this one is a fork of, and were counted there.
     */
    inherited: number;
    /**
     * How many of them the ledger has already.
     */
    recorded: number;
    project: string;
    /**
     * The stored lines, unless the ledger is switched off.
     */
    ledger?: string;
}

export interface Step {
    task: Task;
    next: Next;
    /**
     * For the model.
     */
    reply: string;
    /**
     * A warning for the user.
     */
    warning: string | undefined;
    findings: PhaseFinding[];
}

export interface StoreSettings {
    /**
     * When the snapshots of all projects together take more than this, the oldest are deleted.
     */
    maxSnapshotMegabytes?: number;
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
    /**
     * How many earlier stays have been dropped from `visits`.
     */
    droppedVisits?: number;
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
     * The model changed the project after the last phase, in the same run.
     */
    changedAfterEnd?: boolean;
    /**
     * The checkpoint of what the last rollback replaced, and the phase that it left.
     */
    undo: string | undefined;
    undoPhase: number | undefined;
}

export interface TaskHistory {
    /**
     * The ids of the session's entries since the task began.
     */
    entries: string[];
    /**
     * What the task has changed, each as `M path`.
     */
    changed: string[];
    /**
     * The last call's result holds the diff for the review that opens.
     */
    keepsLastCall: boolean;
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
    /**
     * MCP's `destructiveHint`.
     */
    destructive?: boolean;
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
    outcome: VisitOutcome | undefined;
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
     * A project with more files than this, not counting ignored ones, is not watched whole.
     */
    maxFiles?: number;
    /**
     * How long the versions that undo needs are kept.
     */
    keepDays?: number;
}

export type ArchiveFiles = ArchiveFile[];

export type Certainty = "doubtful" | "possible" | "sure";

export type ChangesAnswer = { roots: { top: string; project: string; git: string | undefined } } | { classify: PathClass[] } | { attribute: ChangeRecord } | { ownership: Ownership } | { select: SelectedChanges | undefined } | { plan: Plan } | { describe: Description } | { diff: string } | { judge: Finding[] } | { account: Account } | { repository: RepositoryFinding };

export type ChangesQuery = { roots: {} } | { classify: { folder: string; names: string[] } } | { attribute: { comparison: Comparison; moves: GitMove[] } } | { ownership: Comparison } | { select: { entries: unknown[]; target: RestoreTarget; paths: string[] } } | { plan: { changes: FileChange[]; present: Present[]; purpose: PlanPurpose } } | { describe: Plan } | { diff: { plan: Plan; isForModel: boolean } } | { judge: { comparison: Comparison; fromGit: FromGit[] } } | { account: Handled[] } | { repository: RepositoryChange };

export type ContextBlock = { text: string } | { reasoning: string } | "image" | { call: { id: string; name: string; arguments: [string, string][] } };

export type ContextChange = { reason: "shed"; limit?: number; isAsked: boolean } | { reason: "handOff"; items: number[]; addedTokens: number; requests?: number };

export type ContextItems = Item[];

export type ContextLoad = "append" | "edited" | "anew";

export type Ending = "finished" | "stopped" | "error" | "reset";

export type Exposure = "direct" | "deferred" | "codemode" | "core";

export type ItemKind = "user" | "text" | "reasoning" | "call" | "note" | "shell" | "summary";

export type Kind = "file" | "folder" | "link";

export type NewBlock = { index: number; arguments: [number, string][] } | { text: string };

export type Origin = "contextFile" | "skill" | "attachment" | "read";

export type OutputMode = "hidden" | "summary" | "preview";

export type PathChange = { kind: "create" } | { kind: "write" } | { kind: "delete" } | { kind: "move"; to: string | undefined } | { kind: "mode"; executable: boolean | undefined; unreadable: boolean; deep: boolean };

export type PathClass = "project" | "ignored" | "live" | "protected" | "gitFolder" | "gitTrace" | "gitCache" | "onDemand" | "disposable";

export type PlanPurpose = "rollback" | "agreedRemedy" | "remedy" | "show";

export type PolicyRequest = { guard: Analysis } | { readOnly: { analysis: Analysis; tool: Tool; task: Task } } | { allow: string };

export type Preset = "calm" | "verbose" | "minimal";

export type RecordKind = "call" | "decision" | "miss" | "mount" | "fallback";

export type Remedy = "putBack" | "revert" | "report";

export type ReportRequest = { prompt: Preface } | { context: ContextFacts } | { calls: { events: SessionEvent[]; clock: string } } | { stats: StatsFacts } | { doctor: { found: Installation; project: GuardedProject } } | { display: DisplayFacts };

export type RequestPurpose = "work" | "ownTool" | "readBack" | "cacheWarming" | "separate";

export type RestoreCause = "rollback" | "redo" | "navigation";

export type RestoreTarget = "lastPrompt" | { since: string } | "lastRestore" | { branch: unknown[] };

export type RouterEvent = { catalog: ToolSpec[] } | { switchedOff: string[] } | { restore: Mounts } | { adopt: { declared: string[]; called: string[] } } | { register: ToolRegistration } | "startTask" | { route: Request } | { pin: string } | { unpin: string } | { load: Wanted } | { unmountedCall: string } | { call: string } | { callRefused: string } | { callFailed: string };

export type SecretSource = { environment: [string, string][] } | { folder: string } | { file: string } | { origin: string };

export type SecretsRequest = { start: { place: Place; key: number[] } } | { learn: SecretSource } | { mask: Unmasked } | { restore: MaskedCall };

export type ShedTrigger = "size" | "cacheLost" | "compaction" | "user";

export type Speaker = "user" | "model" | "tool" | "note" | "shell" | "summary";

export type Standing = "passed" | "failed" | "failedBefore" | "worse" | "cannotRun";

export type StoreRequest = { ask: "expired"; items: Kept[]; limits: Limits } | { ask: "ledgerLine"; nodes: EventNode[]; recorded: number; project: string; now: number } | { ask: "condensedLedger"; lines: string; now: number } | { ask: "analytics"; soFar?: Statistics; lines: string; since: number };

export type TaskAnswer = { start: Task } | { byHand: Task } | { isTask: boolean } | { step: Step } | { phaseNames: string[] } | { phaseNamed: number } | { rollbackTarget: RollbackTarget } | { closingWords: ClosingWords | undefined } | { claim: ToolClaim } | { isUnmountingCheap: boolean } | { handOff: HandOff } | { brief: string } | { nextCheck: Check | undefined } | { quoteDiff: string } | { outcome: TaskOutcome } | { flaws: Flaw[] } | { pipeline: string } | { wayOut: string } | { status: string } | { blueprint: string };

export type TaskEvent = { end: Attempt } | { stop: string } | "approve" | { revise: string } | { enter: number } | "fail" | "reset" | "resume" | { checkpoint: string } | { mounted: string[] } | { baseline: CheckRun[] } | { changedAfterEnd: string[] } | { restored: [number | undefined, string] };

export type TaskQuery = { start: { id: string; typed: string } } | { byHand: { id: string; phase: string } } | { isTask: unknown } | { step: { task: Task; event: TaskEvent } } | { phaseNames: {} } | { phaseNamed: { task: Task; name: string } } | { rollbackTarget: { task: Task; name: string } } | { closingWords: string } | { claim: { task: Task; tools: PhaseTool[]; declared?: string[] } } | { isUnmountingCheap: { cache: CacheState; handedOff: number } } | { handOff: { task: Task; history: TaskHistory } } | { brief: { task: Task; situation: Situation } } | { nextCheck: { task: Task; done: CheckRun[]; forBaseline: boolean; cwd: string; root: string } } | { quoteDiff: { diff: string; archive: string | undefined } } | { outcome: { task: Task; changed: string[] | undefined; lost: string[] } } | { flaws: { diff: string; files: string; root: string } } | { pipeline: Task } | { wayOut: Task } | { status: { task: Task | undefined; mounted: string[]; withheld: string[] } } | { blueprint: { task: Task; changed: string[] | undefined } };

export type Tone = "plain" | "title" | "muted" | "accent" | "success" | "warning" | "error";

export type ToolChange = "add" | "remove";

export type VisitOutcome = "done" | "sentBack" | "left";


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
    analyse(call: ToolCall, place: Place, disk: Disk): Analysis;
    /**
     * The line of a failed command's output that best says why.
     */
    cause(output: string): string | undefined;
    /**
     * Answers one query about what calls have changed.
     */
    changes(query: ChangesQuery, project: GuardedProject, disk: Disk, blobs: BlobStore): ChangesAnswer;
    configuration(): Configuration;
    /**
     * Starts on a tool's result, unless the call alone shows that it must arrive as it is.
     */
    digester(call: Call): Digester | undefined;
    /**
     * The names that `typed`, which is none of them, may be a slip for.
     */
    guesses(typed: string, names: string[]): string[];
    jsonTokens(json: string): number;
    /**
     * Takes the `toolflow` key of Pi's settings as JSON text, whatever it holds.
     */
    constructor(json: string);
    policy(request: PolicyRequest, project: GuardedProject, disk: Disk): PolicyAnswer;
    /**
     * What a command shows the user.
     */
    report(request: ReportRequest, disk: Disk): Report;
    /**
     * Takes the `toolRouter` key of Pi's settings as JSON text, whatever it holds.
     */
    router(json: string): Router;
    /**
     * Answers one query about tasks.
     */
    task(query: TaskQuery, disk: Disk): TaskAnswer;
    /**
     * An estimate of what the text costs.
     */
    tokens(text: string): number;
    /**
     * Takes a tool's schema as JSON text, and the names of its properties in order.
     */
    toolArguments(schema: string, order: string[], typed: TypedArguments): Arguments;
}

/**
 * One session's catalog and mounts.
 */
export class Router {
    private constructor();
    free(): void;
    [Symbol.dispose](): void;
    /**
     * Changes nothing.
     */
    report(query: RouterQuery): RouterReport;
    update(event: RouterEvent): RouterUpdate;
}
