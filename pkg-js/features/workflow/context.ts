// What the model has in its context: each phase's brief, the hand-off at a phase's end, and Pi's own compaction.
import type { ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import { digestsOf } from "../../core/digests.ts";
import { askTask, TASK_ENTRY } from "../../core/stored-task.ts";
import type { DiffPlace, Situation, Task } from "../../engine.ts";
import { textOf } from "../../pi/messages.ts";
import { type Flow, titleOf } from "./flow.ts";
import { BRIEF, END_TOOL } from "./names.ts";
import type { Work } from "./work.ts";

/** A shorter diff is always shown whole. */
const ARCHIVE_DIFF_FROM = 16_000;
const QUESTION_LENGTH = 400;

/** A stored format, as the `details` of a brief. Older sessions also have it under `toolflow` in those of a compaction. */
export interface BriefDetails {
  version: 1;
  visit: string;
  title: string;
  /** The tokens that a hand-off took out of the context. */
  saved?: number;
}

/** Whether the context holds the current phase's brief. It is read from the session, so a crash cannot lose one. */
export function isBriefed({ flow }: Work, ctx: ExtensionContext): boolean {
  const last = ctx.sessionManager
    .getBranch()
    .findLast(
      (entry) => entry.type === "compaction" || (entry.type === "custom_message" && entry.customType === BRIEF),
    );
  const details = (last as { details?: Partial<BriefDetails> & { toolflow?: BriefDetails } } | undefined)?.details;
  return (details?.toolflow ?? details)?.visit === flow.visitKey;
}

/** The message that opens the current phase, with no hand-off. */
export async function briefing(work: Work, ctx: ExtensionContext) {
  const entries = entriesOfTask(work, ctx);
  const situation = await situationOf(work, ctx, entries);
  const gone = goneFromContext(work, ctx, entries);
  return messageOf(work, { ...situation, recap: gone.length > 0, words: wordsOf(gone) });
}

/** Opens the phase that the model has just moved to, and drops the earlier ones' work if that pays. Returns the brief. */
export async function handOff(work: Work, task: Task, ctx: ExtensionContext) {
  const { flow } = work;
  const { context } = flow.host;
  const entries = entriesOfTask(work, ctx);
  const situation = await situationOf(work, ctx, entries);
  const plain = messageOf(work, situation);
  if (!flow.settings.handOff) return plain;

  // A user's message that is in the context stays there, so only those that were compacted away are repeated.
  const gone = new Set(goneFromContext(work, ctx, entries));
  const words = wordsOf(entries.filter((entry) => gone.has(entry) || revisionOf(entry)));
  const whole = messageOf(work, { ...situation, recap: true, words });
  const tokensOf = ({ content }: typeof plain) => context.tokensOf({ role: "user", content, timestamp: 0 });
  const keepsLastCall = situation.diff === "lastResult";
  const history = { entries: entries.map(({ id }) => id), changed: situation.changed, keepsLastCall };
  context.sync(ctx);
  const { items, tokens, requests } = askTask(flow.host, "handOff", { task, history });
  // The tools change first: where that loses the cache, the hand-off is free.
  flow.present(ctx, tokens);
  const addedTokens = tokensOf(whole) - tokensOf(plain);
  const saved = context.replace(ctx, { reason: "handOff", items, addedTokens, requests })?.saved;
  return saved ? { ...whole, details: { ...whole.details, saved: Math.round(saved) } } : plain;
}

function goneFromContext({ flow }: Work, ctx: ExtensionContext, entries: SessionEntry[]): SessionEntry[] {
  const held = new Set(flow.host.context.messages(ctx).map(({ id }) => id));
  return entries.filter((it) => it.type === "message" && it.message.role !== "system" && !held.has(it.id));
}

function messageOf({ flow }: Work, situation: Situation) {
  const { task, phase } = flow;
  if (!task || !phase) throw new Error("no phase is open");
  const title = `${titleOf(phase)}${phase.readOnly ? " (read-only)" : ""}`;
  const details: BriefDetails = { version: 1, visit: flow.visitKey, title };
  return { customType: BRIEF, content: askTask(flow.host, "brief", { task, situation }), display: true, details };
}

function entriesOfTask({ flow }: Work, ctx: ExtensionContext): SessionEntry[] {
  const branch = ctx.sessionManager.getBranch();
  const isOfTask = (entry: SessionEntry) =>
    entry.type === "custom" && entry.customType === TASK_ENTRY && (entry.data as Task).id === flow.task?.id;
  return branch.slice(branch.findIndex(isOfTask));
}

/** In order, since a later wish overrules an earlier one. An answer comes with the end of its question. */
function wordsOf(entries: SessionEntry[]): string[] {
  let question = "";
  return entries.flatMap((entry) => {
    if (entry.type !== "message") return [];
    const { message } = entry;
    if (message.role === "assistant") question = message.stopReason === "stop" ? textOf(message.content).trim() : "";
    if (message.role !== "user") return revisionOf(entry) ?? [];
    const asked = question && `(You had said: ${question.slice(-QUESTION_LENGTH).toWellFormed()})\n`;
    question = "";
    return asked + textOf(message.content);
  });
}

/** What the user typed into the dialog that asks for approval, which reached the model as a tool's result. */
function revisionOf(entry: SessionEntry): string | undefined {
  const isResult = entry.type === "message" && entry.message.role === "toolResult";
  return (isResult && (entry.message as { details?: { revision?: string } }).details?.revision) || undefined;
}

/** What the tool's result quotes when it opens a review. */
export async function diffForReview({ flow, workspace }: Work, ctx: ExtensionContext): Promise<string | undefined> {
  const diff = flow.isMoving && flow.phase?.role === "review" && (await workspace.progress(ctx))?.diff();
  if (!diff) return undefined;
  const archive = diff.length > ARCHIVE_DIFF_FROM ? await archived(flow, diff, ctx) : undefined;
  const quoted = askTask(flow.host, "quoteDiff", { diff, archive });
  flow.diffQuotedFor = flow.visitKey;
  return quoted;
}

async function placeOfDiff(flow: Flow, diff: string | undefined, ctx: ExtensionContext): Promise<DiffPlace> {
  if (diff === "") return "empty";
  const archive = diff && (await archived(flow, diff, ctx));
  return archive ? { archive } : "unknown";
}

async function situationOf({ flow, workspace }: Work, ctx: ExtensionContext, entries: SessionEntry[]) {
  const hasBegun = entries.some((entry) => entry.type === "message" && entry.message.role === "toolResult");
  const progress =
    flow.running && (hasBegun || flow.running.visits.length > 1) ? await workspace.progress(ctx) : undefined;
  const isQuoted = flow.isMoving && flow.diffQuotedFor === flow.visitKey;
  const needsDiff = flow.phase?.role === "review" && !isQuoted;
  const situation: Situation = {
    recap: false,
    words: [],
    changed: progress?.changed ?? [],
    byOthers: progress?.byOthers ?? [],
    archives: digestsOf(entries).map(({ archive, title }) => `${archive} (${title.replace(/\s+/g, " ").slice(0, 60)})`),
    diff: isQuoted ? "lastResult" : await placeOfDiff(flow, needsDiff ? progress?.diff() : undefined, ctx),
    hasEndTool: flow.host.pi.getAllTools().some(({ name }) => name === END_TOOL),
  };
  return situation;
}

async function archived({ host }: Flow, text: string, ctx: ExtensionContext): Promise<string | undefined> {
  const archive = host.store.archive(ctx);
  const { path } = archive.nextPath();
  return archive.store(path, Buffer.from(text)).then(
    () => path,
    (error) => host.recover(error),
  );
}
