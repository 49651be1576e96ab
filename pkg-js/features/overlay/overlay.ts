// The overlay's frame and keys.
import type { ExtensionContext, KeybindingsManager, Theme } from "@earendil-works/pi-coding-agent";
import {
  type Component,
  decodeKittyPrintable,
  type Focusable,
  type Keybinding,
  matchesKey,
  type TUI,
  visibleWidth,
  wrapTextWithAnsi,
} from "@earendil-works/pi-tui";
import { messageOf } from "../../pi/output.ts";
import { cell, fit, flow, oneLine, plain } from "../../ui/lines.ts";
import type { Cockpit } from "./cockpit.ts";
import { Form, type FormPlan } from "./form.ts";
import { contentOf, type Library, type Scope, type Template } from "./library.ts";
import { Picker, previewOf } from "./picker.ts";
import { blanksOf, fill } from "./placeholders.ts";

/** What the user chose: text for Pi's editor, or the arguments of `/toolflow start`. */
export type Choice = { paste?: string; start?: string; template?: Template | undefined } | undefined;

export interface Screen {
  tui: TUI;
  theme: Theme;
  keybindings: KeybindingsManager;
  close(choice: Choice): void;
}

const TALLEST = 34;
const LOW = 28;
/** Routing ranks every tool, so the preview follows the task's words only at a pause in the typing. */
const PAUSE_MS = 150;

export class Overlay implements Component, Focusable {
  focused = false;
  readonly #screen: Screen;
  readonly #library: Library;
  readonly #cockpit: Cockpit;
  readonly #ctx: ExtensionContext;
  readonly #picker: Picker;
  #isSearching = false;
  #form: Form | undefined;
  /** Kept, so that going back to change an option loses no words. */
  #taskForm: Form | undefined;
  #message = "";
  #pause: NodeJS.Timeout | undefined;
  #isNew = true;

  constructor(screen: Screen, library: Library, cockpit: Cockpit, ctx: ExtensionContext) {
    this.#screen = screen;
    this.#library = library;
    this.#cockpit = cockpit;
    this.#ctx = ctx;
    this.#picker = new Picker(library.list(ctx));
  }

  invalidate(): void {}

  dispose(): void {
    clearTimeout(this.#pause);
  }

  handleInput(data: string): void {
    this.#message = "";
    try {
      if (this.#form) this.#inForm(this.#form, data);
      else if (!this.#picker.move(data, this.#screen.keybindings))
        this.#isSearching ? this.#inSearch(data) : this.#onCommand(data);
    } catch (error) {
      this.#message = this.#screen.theme.fg("warning", oneLine(messageOf(error)));
    }
    this.#screen.tui.requestRender();
  }

  render(width: number): string[] {
    if (this.#isNew) this.#foresee("", 0);
    this.#isNew = false;
    const { theme, tui } = this.#screen;
    const [form, picker] = [this.#form, this.#picker];
    const inner = Math.max(1, width - 4);
    const height = Math.min(TALLEST, tui.terminal.rows);
    const border = (text: string) => theme.fg("border", text);
    const rule = (left: string, title: string, right: string) => {
      const label = title && fit(` ${theme.bold(theme.fg("accent", title))} `, inner);
      return fit(
        border(`${left}─`) + label + border("─".repeat(Math.max(0, width - 3 - visibleWidth(label))) + right),
        width,
      );
    };
    const box = (line: string) => fit(`${border("│")} ${cell(line, inner)} ${border("│")}`, width);

    const hints = this.#keys().map(([key, action]) => `${theme.fg("accent", key)} ${theme.fg("muted", action)}`);
    const foot = [...(this.#message ? wrapTextWithAnsi(this.#message, inner) : []), ...flow(hints, "  ", inner)];
    const free = Math.max(1, height - foot.length - 3);
    const hasCockpit = !form || form === this.#taskForm;
    const task = hasCockpit ? this.#cockpit.render(theme, inner, height < LOW).slice(0, Math.max(0, free - 5)) : [];
    const room = free - (task.length > 0 ? task.length + 1 : 0);
    picker.search.focused = this.focused && this.#isSearching;
    const search = this.#isSearching || picker.search.getValue() ? picker.search.render(inner) : [];
    const main = form
      ? form.render(inner, room, this.focused)
      : [...search, ...picker.render(theme, inner, room - search.length)];
    return [
      rule("╭", form ? oneLine(form.plan.title()) : `ToolFlow · templates ${picker.position}`, "╮"),
      ...Array.from({ length: room }, (_, row) => box(main[row] ?? "")),
      ...(task.length > 0 ? [rule("├", this.#cockpit.title, "┤"), ...task.map(box)] : []),
      rule("├", "", "┤"),
      ...foot.map(box),
      rule("╰", "", "╯"),
    ];
  }

  #is(data: string, binding: Keybinding): boolean {
    return this.#screen.keybindings.matches(data, binding);
  }

  #keys(): [key: string, action: string][] {
    const key = (binding: Keybinding) =>
      (this.#screen.keybindings.getKeys(binding)[0] ?? "")
        .replace("escape", "esc")
        .replace(/^up$/, "↑")
        .replace(/^down$/, "↓");
    const [confirm, cancel] = [key("tui.select.confirm"), key("tui.select.cancel")];
    const move: [string, string] = [`${key("tui.select.up")}/${key("tui.select.down")}`, "move"];
    const form = this.#form;
    const when = (condition: unknown, ...keys: [string, string][]) => (condition ? keys : []);
    if (form) {
      return [
        [key("tui.input.submit"), form === this.#taskForm ? "start" : "accept"],
        ...when(form.isLong, [key("tui.input.newLine"), "new line"]),
        ...when(form.plan.tab, [key("tui.input.tab"), form.plan.tab?.label ?? ""]),
        [cancel, "back"],
      ];
    }
    if (this.#isSearching) return [move, [confirm, "keep"], [cancel, "clear"]];
    return [
      move,
      ["/", "search"],
      ["p", "paste"],
      ["c", "create"],
      ...when(!this.#cockpit.isRunning, [confirm, "task"], ["1-4 ←/→", "options"]),
      [cancel, "close"],
    ];
  }

  #inSearch(data: string): void {
    const isCancel = this.#is(data, "tui.select.cancel");
    if (isCancel) this.#picker.clearSearch();
    if (isCancel || this.#is(data, "tui.select.confirm")) this.#isSearching = false;
    else this.#picker.type(data);
  }

  #onCommand(data: string): void {
    const letter = decodeKittyPrintable(data) ?? data;
    if (this.#is(data, "tui.select.cancel")) this.#screen.close(undefined);
    else if (this.#is(data, "tui.select.confirm")) this.#askTask();
    else if (letter === "/") this.#isSearching = true;
    else if (letter === "p") this.#use((paste, template) => this.#screen.close({ paste, template }));
    else if (letter === "c") this.#askTemplate();
    else if (/^[1-4]$/.test(letter)) this.#cockpit.change(1, Number(letter) - 1);
    else if (matchesKey(data, "left")) this.#cockpit.change(-1);
    else if (matchesKey(data, "right")) this.#cockpit.change(1);
  }

  #inForm(form: Form, data: string): void {
    if (this.#is(data, "tui.select.cancel")) {
      if (!form.back()) this.#form = undefined;
      return;
    }
    if (this.#is(data, "tui.input.tab")) form.plan.tab?.run();
    else form.handleInput(data);
    form.plan.onChange?.(form.answers);
  }

  #ask(plan: FormPlan): Form {
    this.#form = new Form(plan, this.#screen.tui, this.#screen.theme);
    return this.#form;
  }

  #foresee(text: string, delay: number): void {
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => {
      this.#cockpit.foresee(text);
      this.#screen.tui.requestRender();
    }, delay);
  }

  /** Hands over the highlighted template's text, after asking for its blanks. */
  #use(take: (text: string, template: Template) => void): void {
    const template = this.#picker.current;
    if (!template) throw new Error("No template is highlighted.");
    const { body, hint, problem } = contentOf(template);
    if (problem) throw new Error("This template is broken. Mend its file first.");
    const blanks = blanksOf(body);
    const filled = (answers: string[]) =>
      plain(fill(body, new Map(blanks.map(({ name }, index) => [name, answers[index] ?? ""]))));
    if (blanks.length === 0) {
      take(filled([]), template);
      return;
    }
    this.#ask({
      title: () => `${template.name} ${hint ?? ""}`,
      questions: blanks.map(({ name, fallback }, index) => ({
        label: `${name} (${index + 1} of ${blanks.length})`,
        placeholder: fallback,
      })),
      below: (answers, width, height) => ["", ...previewOf(filled(answers), this.#screen.theme, width, height - 1)],
      finish: (answers) => take(filled(answers), template),
    });
  }

  #askTask(): void {
    const clear = () => {
      if (this.#cockpit.obstacle) throw new Error(this.#cockpit.obstacle);
    };
    clear();
    let template: Template | undefined;
    const insert = (text: string, used: Template) => {
      [template, this.#form] = [used, this.#taskForm];
      this.#form?.insert(text);
      this.#foresee(text, PAUSE_MS);
    };
    this.#taskForm ??= this.#ask({
      title: () => "New task",
      questions: [{ label: "What should be done?", isLong: true, check: required("Say what the task is.") }],
      tab: { label: "use the template", run: () => this.#use(insert) },
      onChange: ([text = ""]) => this.#foresee(text, PAUSE_MS),
      finish: ([text = ""]) => {
        clear();
        this.#screen.close({ start: this.#cockpit.command(text), template });
      },
    });
    this.#form = this.#taskForm;
  }

  #askTemplate(): void {
    let scope: Scope = this.#ctx.isProjectTrusted() ? "project" : "user";
    const bare = (name: string) => name.replace(/\.md$/i, "");
    this.#ask({
      title: () => `New ${scope} template`,
      questions: [
        { label: "Name", check: (name) => this.#library.place(bare(name), scope, this.#ctx) },
        { label: "Description" },
        { label: "Text, with $1 or $@ for blanks", isLong: true, check: required("A template needs some text.") },
      ],
      tab: {
        label: "project or user",
        run: () => {
          scope = scope === "user" ? "project" : "user";
        },
      },
      finish: ([name = "", description = "", body = ""]) => {
        this.#picker.addFirst(this.#library.create(bare(name), scope, description, body, this.#ctx));
        this.#form = undefined;
        this.#message = this.#screen.theme.fg("success", `Created /${bare(name)}.`);
      },
    });
  }
}

function required(message: string): (answer: string) => void {
  return (answer) => {
    if (!answer) throw new Error(message);
  };
}
