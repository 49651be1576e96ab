// A few questions asked in turn, inside the overlay. The task, a template's blanks and a new template all use it.
import { getSelectListTheme, type Theme } from "@earendil-works/pi-coding-agent";
import { Editor, Input, type TUI } from "@earendil-works/pi-tui";
import { oneLine } from "../../ui/lines.ts";

export interface Question {
  label: string;
  placeholder?: string | undefined;
  /** The answer may have several lines. */
  isLong?: boolean;
  /** Throws to refuse the answer. */
  check?(answer: string): void;
}

export interface FormPlan {
  title(): string;
  questions: Question[];
  /** Throws to keep the form open, with its answers. */
  finish(answers: string[]): void;
  /** What stands under the questions. */
  below?(answers: string[], width: number, height: number): string[];
  /** What Tab does, and how the key is described. */
  tab?: { label: string; run(): void };
  onChange?(answers: string[]): void;
}

export class Form {
  readonly plan: FormPlan;
  readonly #theme: Theme;
  readonly #fields: (Input | Editor)[];
  #index = 0;

  constructor(plan: FormPlan, tui: TUI, theme: Theme) {
    this.plan = plan;
    this.#theme = theme;
    const dim = (text: string) => theme.fg("dim", text);
    this.#fields = plan.questions.map(({ isLong, placeholder = "" }) => {
      if (!isLong) return new Input({ placeholder: oneLine(placeholder), placeholderStyle: dim });
      const editor = new Editor(tui, {
        borderColor: (text) => theme.fg("borderMuted", text),
        selectList: getSelectListTheme(),
      });
      // The editor empties itself as it submits, and an answer that is refused must not be lost.
      editor.onSubmit = (text) => {
        editor.setText(text);
        this.#submit();
      };
      return editor;
    });
    for (const field of this.#fields) if (field instanceof Input) field.onSubmit = () => this.#submit();
  }

  get isLong(): boolean {
    return this.#fields[this.#index] instanceof Editor;
  }

  get answers(): string[] {
    return this.#fields.map((field) => (field instanceof Input ? field.getValue() : field.getExpandedText()).trim());
  }

  insert(text: string): void {
    const field = this.#fields[this.#index];
    if (!(field instanceof Editor)) return;
    const { line, col } = field.getCursor();
    const followsWord = /\S/.test(field.getLines()[line]?.charAt(col - 1) ?? "");
    field.insertTextAtCursor(followsWord ? `\n\n${text}` : text);
  }

  /** Returns whether there was an earlier question. */
  back(): boolean {
    return this.#index > 0 && this.#index-- > 0;
  }

  handleInput(data: string): void {
    this.#fields[this.#index]?.handleInput(data);
  }

  render(width: number, height: number, isFocused: boolean): string[] {
    const theme = this.#theme;
    const { questions, below } = this.plan;
    const { answers } = this;
    const field = this.#fields[this.#index];
    if (field) field.focused = isFocused;
    const answered = questions
      .slice(0, this.#index)
      .map(
        ({ label, placeholder }, index) =>
          `${theme.fg("muted", oneLine(label))}  ${oneLine(answers[index] || placeholder || "")}`,
      );
    const asked = [
      ...answered.slice(-3),
      theme.fg("accent", oneLine(questions[this.#index]?.label ?? "")),
      ...(field?.render(width) ?? []),
    ].slice(-height);
    return [...asked, ...(below?.(answers, width, height - asked.length) ?? [])].slice(0, height);
  }

  #submit(): void {
    const { questions, finish } = this.plan;
    const { answers } = this;
    questions[this.#index]?.check?.(answers[this.#index] ?? "");
    if (this.#index < questions.length - 1) this.#index++;
    else finish(answers);
  }
}
