// `/toolflow tools` in the terminal: every extra tool, the mounted ones first, to filter and to pin.
import { Input } from "@earendil-works/pi-tui";
import { messageOf } from "../../../pi/output.ts";
import { oneLine, plainCell, shortName } from "../../../ui/lines.ts";
import { type Panel, type Screen, stepOf } from "../../../ui/panel.ts";
import { headline, type Listed, type Overview, standing, tokensOf } from "./overview.ts";

/** The headline, the filter, the column titles, the chosen tool's note and the keys. */
const FRAME_ROWS = 5;

export class ToolList implements Panel {
  readonly #screen: Screen;
  readonly #read: () => Overview;
  readonly #pin: (name: string, isPinned: boolean) => void;
  readonly #filter = new Input();
  /** Fixed when the list opens, so that a row stays under the cursor when it is pinned. */
  readonly #wasMounted: Set<string>;
  #overview: Overview;
  #at = 0;
  #top = 0;
  #page = 1;
  #refusal = "";

  constructor(screen: Screen, read: () => Overview, pin: (name: string, isPinned: boolean) => void) {
    this.#screen = screen;
    this.#read = read;
    this.#pin = pin;
    this.#overview = read();
    this.#wasMounted = new Set(this.#overview.tools.filter(({ isMounted }) => isMounted).map(({ name }) => name));
  }

  paint(width: number, height: number): string[] {
    const { theme, keybindings } = this.#screen;
    const tools = this.#shown();
    this.#page = Math.max(1, height - FRAME_ROWS);
    this.#top = Math.max(Math.min(this.#top, this.#at), this.#at - this.#page + 1);
    const nameWidth = Math.min(44, Math.max(12, Math.floor(width * 0.45)));
    const rows = Array.from({ length: this.#page }, (_, row) => {
      const tool = tools[this.#top + row];
      if (!tool) return row === 0 ? theme.fg("muted", "    No tool has these words.") : "";
      const mark = tool.pinned ? "◆" : tool.isMounted ? "●" : "○";
      const text = `${mark} ${plainCell(shortName(tool.name), nameWidth)} ${tokensOf([tool]).padStart(7)}  ${oneLine(standing(tool))}`;
      if (this.#top + row === this.#at) return theme.fg("accent", `→ ${text}`);
      return `  ${theme.fg(tool.isMounted ? "text" : "muted", text)}`;
    });
    const chosen = tools[this.#at];
    const [confirm, cancel] = (["confirm", "cancel"] as const).map(
      (key) => keybindings.getKeys(`tui.select.${key}`)[0],
    );
    return [
      theme.bold(headline(this.#overview)),
      ...this.#filter.render(width),
      theme.fg("dim", `    ${plainCell("tool", nameWidth)}  tokens  why`),
      ...rows,
      this.#refusal ? theme.fg("warning", this.#refusal) : chosen ? oneLine(standing(chosen)) : "",
      theme.fg("dim", `${confirm} pin/unpin · type to filter · ${cancel} close · ◆ pinned ● mounted ○ not`),
    ];
  }

  press(data: string): void {
    const { keybindings, close } = this.#screen;
    const tools = this.#shown();
    const step = stepOf(data, keybindings, this.#page);
    this.#refusal = "";
    if (keybindings.matches(data, "tui.select.cancel")) close();
    else if (keybindings.matches(data, "tui.select.confirm")) this.#toggle(tools[this.#at]);
    else if (step !== 0) this.#at = Math.max(0, Math.min(tools.length - 1, this.#at + step));
    else {
      this.#filter.handleInput(data);
      this.#at = 0;
    }
  }

  #toggle(tool: Listed | undefined): void {
    try {
      if (tool) this.#pin(tool.name, !tool.pinned);
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) throw error;
      this.#refusal = oneLine(messageOf(error));
    }
    this.#overview = this.#read();
  }

  #shown(): Listed[] {
    const words = this.#filter.getValue().toLowerCase().split(/\s+/);
    const tools = this.#overview.tools.filter(({ name, description }) => {
      const text = `${shortName(name)} ${name} ${description}`.toLowerCase();
      return words.every((word) => text.includes(word));
    });
    return tools.sort((a, b) => Number(this.#wasMounted.has(b.name)) - Number(this.#wasMounted.has(a.name)));
  }
}
