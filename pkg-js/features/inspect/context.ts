// What the model has in its context, gathered for the engine.
import { getCurrentSystemPrompt, getCurrentTools } from "@earendil-works/pi-ai";
import {
  type BuildSystemPromptOptions,
  convertToLlm,
  type ExtensionAPI,
  type ExtensionCommandContext,
  parseSkillBlock,
} from "@earendil-works/pi-coding-agent";
import { toEngine } from "../../core/disk.ts";
import type { Host } from "../../core/host.ts";
import { isReader, lastChangeOf, pointerOf, readsOf, withSoundPointers } from "../../core/reads.ts";
import type { ContextFacts, Excerpt, ItemSource, Origin, Preface, ShownItem } from "../../engine.ts";
import { callText, declarationOf, type Message, textOf } from "../../pi/messages.ts";
import { shortPath } from "../../ui/lines.ts";

/** How Pi puts `@file` arguments into the first message. */
const ATTACHMENT = /^<file name="([^\n]+)">\n(.*?)\n<\/file>$/gms;
const LONGEST_LABEL = 100;

export function prefaceOf(
  messages: Message[],
  pi: ExtensionAPI,
  ctx: ExtensionCommandContext,
  lastRun: BuildSystemPromptOptions | undefined,
): Preface {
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

export function contextFacts(
  { pi }: Host,
  ctx: ExtensionCommandContext,
  lastRun: BuildSystemPromptOptions | undefined,
): ContextFacts {
  const messages = withSoundPointers(ctx.sessionManager.buildSessionProjection().messages, ctx);
  const preface = prefaceOf(messages, pi, ctx, lastRun);
  const { contextFiles = [], skills = [] } = ctx.getSystemPromptOptions();
  const last = ctx.sessionManager
    .getBranch()
    .findLast(
      (it) => ["compaction", "context_edit"].includes(it.type) || (it.type === "message" && isCounted(it.message)),
    );
  const usage = last?.type === "message" && last.message.role === "assistant" ? last.message.usage : undefined;
  const inPrompt = contextFiles.filter(({ content }) => preface.prompt.includes(content));
  return {
    preface,
    items: itemsOf(messages),
    excerpts: excerptsOf(inPrompt, messages, ctx.cwd),
    skills: skills.map(({ name }) => name).filter((name) => preface.prompt.includes(`<name>${name}</name>`)),
    counted: usage && usage.input + usage.cacheRead + usage.cacheWrite,
    window: ctx.model?.contextWindow,
  };
}

const isCounted = (message: Message) => message.role === "assistant" && message.usage.totalTokens > 0;

function itemsOf(messages: Message[]): ShownItem[] {
  const items: ShownItem[] = [];
  const subjects = new Map<string, string>();
  const add = (source: ItemSource, label: string, content: Parameters<typeof textOf>[0]) => {
    const images = typeof content === "string" ? 0 : content.filter(({ type }) => type === "image").length;
    items.push({ source, label, text: textOf(content), images });
  };
  for (const message of messages) {
    if (message.role === "assistant") {
      // Providers are not sent an answer that broke off.
      if (message.stopReason === "error" || message.stopReason === "aborted") continue;
      for (const block of message.content) {
        if (block.type === "text") add("reply", "", block.text);
        if (block.type === "thinking") add("thinking", "", block.thinking);
        if (block.type !== "toolCall") continue;
        const { path, command, ...others } = block.arguments;
        const subject = [path, command, ...Object.values(others).flat()].find((value) => typeof value === "string");
        const label = `${block.name} ${subject ?? ""}`.slice(0, LONGEST_LABEL);
        subjects.set(block.id, label);
        add("call", label, callText(block));
      }
    } else if (message.role === "toolResult") {
      const label = subjects.get(message.toolCallId) ?? message.toolName;
      add(isReader(message.toolName) ? "read" : "result", label, message.content);
    } else if (message.role === "user") {
      const skill = parseSkillBlock(textOf(message.content));
      add(skill ? "skills" : "user", skill?.name ?? "", message.content);
    } else if (message.role !== "system") {
      const [source, label]: [ItemSource, string] =
        message.role === "custom"
          ? ["extension", message.customType]
          : message.role === "bashExecution"
            ? ["user", `!${message.command}`]
            : ["summary", message.role === "branchSummary" ? "of another branch" : "of what was compacted"];
      for (const { content } of convertToLlm([message])) add(source, label, content);
    }
  }
  return items;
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
