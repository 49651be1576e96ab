// A form for a tool's arguments, built from its schema. One field at a time is open.
import { type ExtensionContext, getSelectListTheme } from "@earendil-works/pi-coding-agent";
import { Editor, matchesKey, visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import type { Arguments, Field } from "../../../engine.ts";
import type { Tool } from "../../../pi/reach.ts";
import { cell, fit, flow, oneLine } from "../../../ui/lines.ts";
import { check, type Input, type Signature } from "../arguments.ts";
import { aboutField } from "../reports.ts";
import { type Frame, keyOf, showDialog, type View } from "./dialog.ts";

const DESCRIPTION_ROWS = 3;
/** Stands in where a schema lists no properties. */
const ALL_AT_ONCE: Field = {
  name: "arguments",
  isRequired: false,
  description: "This tool lists no fields.",
  default: "",
  takes: "a JSON object",
  choices: [],
};

/** What is typed goes into `answers`, so a caller that keeps them can open the form again as it was left. */
export function askForInput(
  ctx: ExtensionContext,
  tool: Tool,
  signature: Signature,
  answers: string[] = [],
): Promise<Input | undefined> {
  return showDialog<Input>(ctx, (frame) => new Form(frame, tool, signature, answers));
}

class Form implements View {
  readonly #frame: Frame<Input>;
  readonly #tool: Tool;
  readonly #fields: Field[];
  readonly #map: (answers: string[]) => Arguments;
  readonly #answers: string[];
  readonly #editors: Editor[] = [];
  #index = 0;
  #fault = "";

  constructor(frame: Frame<Input>, tool: Tool, signature: Signature, answers: string[]) {
    this.#frame = frame;
    this.#tool = tool;
    const { fields } = signature("");
    this.#fields = fields.length > 0 ? fields : [ALL_AT_ONCE];
    this.#map = (answers) => signature(fields.length > 0 ? answers : answers.join());
    this.#answers = answers;
    for (const index of this.#fields.keys()) answers[index] ??= "";
  }

  get #field(): Field {
    return this.#fields[this.#index] as Field;
  }

  get #answer(): string {
    return this.#answers[this.#index] ?? "";
  }

  /** An `Input` would drop the line breaks of what is pasted. */
  get #editor(): Editor {
    const opened = this.#editors[this.#index];
    if (opened) return opened;
    const { tui, theme } = this.#frame;
    const borderColor = (text: string) => theme.fg("borderMuted", text);
    const editor = new Editor(tui, { borderColor, selectList: getSelectListTheme() });
    editor.disableSubmit = true;
    editor.setText(this.#answer);
    this.#editors[this.#index] = editor;
    return editor;
  }

  hints(): [string, string][] {
    const { keys } = this.#frame;
    return [
      ["tab", "next"],
      this.#field.choices.length > 0 ? ["←→", "choose"] : ["ctrl+j", "new line"],
      [keyOf(keys, "confirm"), "run"],
      [keyOf(keys, "cancel"), "back"],
    ];
  }

  press(data: string): void {
    const { keys, close } = this.#frame;
    const isOneLine = !this.#answer.includes("\n");
    const isNewLine = keys.matches(data, "tui.input.newLine");
    if (keys.matches(data, "tui.select.cancel")) close();
    else if (keys.matches(data, "tui.select.confirm") && !isNewLine) this.#submit();
    else if (matchesKey(data, "tab") || (isOneLine && keys.matches(data, "tui.select.down"))) this.#move(1);
    else if (matchesKey(data, "shift+tab") || (isOneLine && keys.matches(data, "tui.select.up"))) this.#move(-1);
    else {
      this.#fault = "";
      this.#answers[this.#index] = this.#field.choices.length > 0 ? this.#choose(data) : this.#edit(data);
    }
  }

  paint(width: number, height: number, isFocused: boolean): string[] {
    const { theme } = this.#frame;
    const wrapped = (text: string, rows: number) =>
      text ? wrapTextWithAnsi(fit(oneLine(text), rows * Math.max(8, width - 10)), Math.max(1, width - 2)) : [];
    const labels = this.#fields.map(({ name, isRequired }) => oneLine(name) + (isRequired ? "*" : ""));
    this.#editor.focused = isFocused;
    const open = [
      ...(this.#field.choices.length > 0 ? this.#choices(width - 2) : this.#editor.render(Math.max(4, width - 2))),
      ...wrapped(this.#fault, DESCRIPTION_ROWS).map((line) => theme.fg("error", line)),
      ...wrapped(aboutField(this.#field), 2).map((line) => theme.fg("muted", line)),
      ...wrapped(this.#field.description, DESCRIPTION_ROWS).map((line) => theme.fg("dim", line)),
    ].slice(0, height - 2);
    const count = Math.max(1, height - open.length - 1);
    const first = Math.max(0, Math.min(this.#index - (count >> 1), labels.length - count));
    const labelWidth = Math.min(width >> 1, Math.max(...labels.map((label) => visibleWidth(label))));
    const rows = this.#fields.slice(first, first + count).flatMap((field, offset) => {
      const [label = "", answer] = [labels[first + offset], this.#answers[first + offset]];
      if (field === this.#field) return [theme.fg("accent", `→ ${label}`), ...open.map((line) => `  ${line}`)];
      return `  ${cell(label, labelWidth)}  ${answer ? oneLine(answer) : theme.fg("dim", aboutField(field))}`;
    });
    return [theme.bold(oneLine(this.#tool.name)) + theme.fg("dim", ` ${this.#index + 1}/${labels.length}`), ...rows];
  }

  /** The line of choices that holds the chosen one, and those around it. */
  #choices(width: number): string[] {
    const { theme } = this.#frame;
    const parts = ["", ...this.#field.choices].map((choice) => {
      const label = oneLine(choice) || "not set";
      return choice === this.#answer ? theme.fg("accent", `● ${label}`) : `○ ${label}`;
    });
    const lines = flow(parts, "  ", width);
    const first = Math.max(0, lines.findIndex((line) => line.includes("●")) - 1);
    return lines.slice(first, first + 3);
  }

  #choose(data: string): string {
    const choices = ["", ...this.#field.choices];
    const at = choices.indexOf(this.#answer);
    if (matchesKey(data, "left")) return choices.at(at - 1) ?? "";
    if (matchesKey(data, "right") || matchesKey(data, "space")) return choices[at + 1] ?? "";
    if (matchesKey(data, "backspace")) return "";
    // A letter goes to the next choice that starts with it.
    const onward = [...choices.slice(at + 1), ...choices];
    return onward.find((choice) => choice.toLowerCase().startsWith(data.toLowerCase())) ?? this.#answer;
  }

  #edit(data: string): string {
    this.#editor.handleInput(data);
    return this.#editor.getExpandedText();
  }

  #move(step: number): void {
    this.#index = (this.#index + step + this.#fields.length) % this.#fields.length;
    this.#fault = "";
  }

  #submit(): void {
    const checked = check(this.#tool, this.#map(this.#answers));
    if (!checked.fault) {
      this.#frame.close(checked.input);
      return;
    }
    const at = this.#fields.findIndex(({ name }) => name === checked.fault.field);
    if (at >= 0) this.#index = at;
    this.#fault = checked.fault.message;
  }
}
