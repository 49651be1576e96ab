// What the model has in its context, gathered for the engine.
import { getCurrentSystemPrompt, getCurrentTools } from "@earendil-works/pi-ai";
import {
  type BuildSystemPromptOptions,
  type ExtensionAPI,
  type ExtensionCommandContext,
  parseSkillBlock,
} from "@earendil-works/pi-coding-agent";
import { toEngine } from "../../core/disk.ts";
import type { Host } from "../../core/host.ts";
import { lastChangeOf, pointerOf, readsOf, withSoundPointers } from "../../core/reads.ts";
import type { ContextFacts, Excerpt, Origin, Preface } from "../../engine.ts";
import { declarationOf, type Message, textOf } from "../../pi/messages.ts";
import { shortPath } from "../../ui/lines.ts";
import { branchEvents } from "./events.ts";

/** How Pi puts `@file` arguments into the first message. */
const ATTACHMENT = /^<file name="([^\n]+)">\n(.*?)\n<\/file>$/gms;

export function prefaceOf(
  pi: ExtensionAPI,
  ctx: ExtensionCommandContext,
  lastRun: BuildSystemPromptOptions | undefined,
): Preface {
  const { messages } = ctx.sessionManager.buildSessionProjection();
  const wasSent = messages.some(({ role }) => role === "system");
  const hidden = new Set(ctx.getSystemPromptOptions().hiddenTools);
  const next = new Set(pi.getActiveTools()).difference(hidden);
  const tools = wasSent ? getCurrentTools(messages) : pi.getAllTools().filter(({ name }) => next.has(name));
  return {
    prompt: lastRun?.forceSystemPrompt ?? (wasSent ? getCurrentSystemPrompt(messages) : ctx.getSystemPrompt()),
    tools: tools.filter(({ name }) => !hidden.has(name)).map((it) => ({ name: it.name, json: declarationOf(it) })),
    wasSent,
    nextTools: [...next],
  };
}

/** The items themselves are those of the engine's own list, which this brings up to date. */
export function contextFacts(
  host: Host,
  ctx: ExtensionCommandContext,
  lastRun: BuildSystemPromptOptions | undefined,
): ContextFacts {
  host.context.sync(ctx);
  const held = host.context.messages(ctx);
  const messages = withSoundPointers(
    held.map(({ message }) => message),
    ctx,
  );
  const preface = prefaceOf(host.pi, ctx, lastRun);
  const { contextFiles = [], skills = [] } = ctx.getSystemPromptOptions();
  const inPrompt = contextFiles.filter(({ content }) => preface.prompt.includes(content));
  const events = branchEvents(host, ctx);
  return {
    preface,
    events: events.slice(events.lastIndexOf("compaction") + 1),
    excerpts: excerptsOf(inPrompt, messages, ctx.cwd),
    skills: skills.map(({ name }) => name).filter((name) => preface.prompt.includes(`<name>${name}</name>`)),
    loadedSkills: held.flatMap(({ id, message }) => {
      const skill = message.role === "user" && parseSkillBlock(textOf(message.content));
      return skill ? [[id, skill.name] as [string, string]] : [];
    }),
    window: ctx.model?.contextWindow,
  };
}

function excerptsOf(contextFiles: { path: string; content: string }[], messages: Message[], cwd: string): Excerpt[] {
  const excerpts: Excerpt[] = [];
  const files = new Map<string, { path: string; shown: string; changedAt: number | undefined }>();
  function add(origin: Origin, path: string, text: string, readAt: number, firstLine = 1): void {
    const file = files.get(path) ?? {
      path: toEngine(path),
      shown: shortPath(path, cwd),
      changedAt: lastChangeOf(path),
    };
    files.set(path, file);
    const changedAfter = file.changedAt && (file.changedAt - readAt) / 1000;
    excerpts.push({ origin, path: file.path, shown: file.shown, firstLine, text, changedAfter });
  }
  for (const { path, content } of contextFiles) add("contextFile", path, content, 0);
  for (const message of messages) {
    if (message.role !== "user") continue;
    const text = textOf(message.content);
    const skill = parseSkillBlock(text);
    // The block's first paragraph is Pi's.
    if (skill) add("skill", skill.location, skill.content.replace(/^References are relative to .*\n+/, ""), 0);
    for (const [, path = "", body = ""] of text.startsWith("<file ") ? text.matchAll(ATTACHMENT) : []) {
      add("attachment", path, body, 0);
    }
  }
  for (const { result, path, text, firstLine } of readsOf(messages, cwd)) {
    if (!pointerOf(result)) add("read", path, text, result.timestamp, firstLine);
  }
  return excerpts;
}
