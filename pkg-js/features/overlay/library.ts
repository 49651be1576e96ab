// The prompt templates: listing, reading and creating them, and which were used last.
import { mkdirSync, readdirSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import {
  CONFIG_DIR_NAME,
  type ExtensionAPI,
  type ExtensionContext,
  getAgentDir,
  parseFrontmatter,
} from "@earendil-works/pi-coding-agent";
import { readRecord, storePath, writeWhole } from "../../core/store/files.ts";
import { messageOf } from "../../pi/output.ts";
import { expand } from "./placeholders.ts";
import { STARTERS } from "./starters.ts";

export type Scope = "project" | "user";

export interface Template {
  name: string;
  description: string;
  origin: Scope | "package" | "other" | "starter";
  /** For a starter, only a key. */
  path: string;
  /** Read when it is first shown. */
  content?: Content;
}

interface Content {
  body: string;
  description?: string;
  hint?: string;
  /** Why it cannot be used. */
  problem?: string;
}

const LARGEST_TEMPLATE = 1 << 20;
const MOST_RECENT = 20;
const ORDER = ["project", "user", "package", "other", "starter"];
const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]{0,59}$/u;

export class Library {
  readonly #pi: ExtensionAPI;
  readonly #loadedAt: number;

  /** `loadedAt` is about when Pi read its templates. */
  constructor(pi: ExtensionAPI, loadedAt: number) {
    this.#pi = pi;
    this.#loadedAt = loadedAt;
  }

  /** Recent ones first. Pi has parsed those that it knows, so only the others are opened here. */
  list(ctx: ExtensionContext): Template[] {
    const templates: Template[] = [];
    const folders = new Map<string, Template["origin"]>([[folderOf("user", ctx), "user"]]);
    if (ctx.isProjectTrusted()) folders.set(folderOf("project", ctx), "project");
    for (const { name, description = "", source, sourceInfo } of this.#pi.getCommands()) {
      if (source !== "prompt") continue;
      const { path, scope } = sourceInfo;
      const origin = sourceInfo.origin === "package" ? "package" : scope === "temporary" ? "other" : scope;
      templates.push({ name, description, origin, path });
      if (origin === "package" && basename(dirname(path)) === "prompts") folders.set(dirname(path), origin);
    }
    const known = new Set(templates.map(({ path }) => path));
    for (const [folder, origin] of folders) {
      for (const file of filesIn(folder)) {
        const path = folder + sep + file;
        if (known.has(path)) continue;
        const content = read(path);
        // A sound one that is older than the session is one that the user has Pi leave out.
        if (!content.problem && statSync(path).ctimeMs < this.#loadedAt) continue;
        templates.push({ name: basename(file, ".md"), description: content.description ?? "", origin, path, content });
      }
    }
    const names = new Set(templates.map(({ name }) => name));
    for (const [name, description, body] of STARTERS) {
      if (!names.has(name))
        templates.push({ name, description, origin: "starter", path: `starter:${name}`, content: { body } });
    }
    const recent = new Map(readRecent()?.map((path, index) => [path, index]));
    const rank = ({ path, origin }: Template) => recent.get(path) ?? MOST_RECENT + ORDER.indexOf(origin);
    return templates.sort((a, b) => rank(a) - rank(b) || (a.name.toLowerCase() < b.name.toLowerCase() ? -1 : 1));
  }

  remember({ path }: Template): void {
    const earlier = readRecent();
    if (!earlier) return;
    const recent = [...new Set([path, ...earlier])].slice(0, MOST_RECENT);
    writeWhole(storePath("templates"), JSON.stringify({ version: 1, recent }));
  }

  /** Throws if a template cannot have this name there. Returns its path. */
  place(name: string, scope: Scope, ctx: ExtensionContext): string {
    if (!NAME.test(name))
      throw new Error("A name is up to 60 letters, digits, dots, - and _, and starts with a letter or digit.");
    if (scope === "project" && !ctx.isProjectTrusted())
      throw new Error("This project is not trusted, so Pi would not read it.");
    const folder = folderOf(scope, ctx);
    const isSame = (other: string) => other.normalize().toLowerCase() === name.normalize().toLowerCase();
    if (filesIn(folder).some((file) => isSame(basename(file, ".md")))) throw new Error(`${name}.md exists already.`);
    if (this.#pi.getCommands().some((command) => isSame(command.name))) throw new Error(`/${name} exists already.`);
    if (scope === "project") {
      const existing = [folder, dirname(folder)].find((path) => statSync(path, { throwIfNoEntry: false }));
      const isInside = !existing || realpathSync(existing).startsWith(realpathSync(ctx.cwd) + sep);
      if (!isInside) throw new Error(`${CONFIG_DIR_NAME}/prompts is a link that leads out of the project.`);
    }
    return join(folder, `${name}.md`);
  }

  create(name: string, scope: Scope, description: string, body: string, ctx: ExtensionContext): Template {
    const path = this.place(name, scope, ctx);
    mkdirSync(dirname(path), { recursive: true });
    // Always with front matter, so that a body which starts with `---` stays the body. JSON's strings are YAML's.
    writeFileSync(path, `---\ndescription: ${JSON.stringify(description)}\n---\n${body}\n`, { flag: "wx" });
    // Pi makes a command of it at the next reload. Until then, this does the command's work.
    this.#pi.on("input", ({ text, source }) => {
      const [, command, typed = ""] = /^\/(\S+)(.*)$/s.exec(text) ?? [];
      const content = command === name && source !== "extension" ? read(path) : undefined;
      return content && !content.problem ? { action: "transform", text: expand(content.body, typed) } : undefined;
    });
    const content = read(path);
    return { name, description: content.description ?? "", origin: scope, path, content };
  }
}

export function contentOf(template: Template): Content {
  template.content ??= read(template.path);
  return template.content;
}

function read(path: string): Content {
  try {
    const file = statSync(path);
    if (!file.isFile() || file.size > LARGEST_TEMPLATE) throw new Error("it is not a file of at most 1 MB");
    const text = readFileSync(path, "utf8");
    if (text.includes("\0")) throw new Error("it is not UTF-8 text");
    const { frontmatter, body } = parseFrontmatter(text);
    const field = (name: string) => (typeof frontmatter[name] === "string" ? frontmatter[name] : undefined);
    return {
      body: body.trim(),
      description: field("description") || body.trim().split("\n", 1)[0],
      hint: field("argument-hint"),
    };
  } catch (error) {
    return { body: "", problem: messageOf(error).split("\n", 1)[0] };
  }
}

function folderOf(scope: Scope, ctx: ExtensionContext): string {
  return scope === "user" ? join(getAgentDir(), "prompts") : join(ctx.cwd, CONFIG_DIR_NAME, "prompts");
}

function filesIn(folder: string): string[] {
  try {
    return readdirSync(folder).filter((name) => name.endsWith(".md") && !name.startsWith("."));
  } catch {
    return [];
  }
}

/** A stored format. Returns nothing for a file of a later release, which is then left alone. */
function readRecent(): string[] | undefined {
  const stored = readRecord<{ version: number; recent: string[] }>(
    storePath("templates"),
    (it) => it.version > 1 || Array.isArray(it.recent),
  );
  return stored && stored.version > 1 ? undefined : (stored?.recent ?? []);
}
