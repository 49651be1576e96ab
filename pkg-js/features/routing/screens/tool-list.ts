// `/toolflow tools` in the terminal: every extra tool, the mounted ones first, to filter and to pin.

import { messageOf } from "../../../pi/output.ts";
import { FilteredList } from "../../../ui/filtered-list.ts";
import { oneLine, plainCell, shortName } from "../../../ui/lines.ts";
import type { Panel, Screen } from "../../../ui/panel.ts";
import { headline, type Listed, type Overview, standing, tokensOf } from "./overview.ts";

/** The headline, the filter, the column titles, the chosen tool's note and the keys. */
const FRAME_ROWS = 5;

export class ToolList implements Panel {
  readonly #screen: Screen;
  readonly #read: () => Overview;
  readonly #pin: (name: string, isPinned: boolean) => void;
  /** Its order is fixed when it opens, so that a row stays under the cursor when it is pinned. */
  readonly #list: FilteredList<Listed>;
  #overview: Overview;
  #refusal = "";

  constructor(screen: Screen, read: () => Overview, pin: (name: string, isPinned: boolean) => void) {
    this.#screen = screen;
    this.#read = read;
    this.#pin = pin;
    this.#overview = read();
    const tools = this.#overview.tools.toSorted((a, b) => Number(b.isMounted) - Number(a.isMounted));
    this.#list = new FilteredList(tools, ({ name, description }) => ({
      name: shortName(name),
      description: `${name} ${description}`,
    }));
  }

  paint(width: number, height: number): string[] {
    const { theme, keybindings } = this.#screen;
    const page = Math.max(1, height - FRAME_ROWS);
    const [tools, chosen] = [this.#list.visible(page), this.#list.current];
    const nameWidth = Math.min(44, Math.max(12, Math.floor(width * 0.45)));
    const rows = Array.from({ length: page }, (_, row) => {
      const tool = tools[row];
      if (!tool) return row === 0 ? theme.fg("muted", "    No tool has these words.") : "";
      const mark = tool.pinned ? "◆" : tool.isMounted ? "●" : "○";
      const text = `${mark} ${plainCell(shortName(tool.name), nameWidth)} ${tokensOf([tool]).padStart(7)}  ${oneLine(standing(tool))}`;
      if (tool === chosen) return theme.fg("accent", `→ ${text}`);
      return `  ${theme.fg(tool.isMounted ? "text" : "muted", text)}`;
    });
    const [confirm, cancel] = (["confirm", "cancel"] as const).map(
      (key) => keybindings.getKeys(`tui.select.${key}`)[0],
    );
    return [
      theme.bold(headline(this.#overview)),
      ...this.#list.search.render(width),
      theme.fg("dim", `    ${plainCell("tool", nameWidth)}  tokens  why`),
      ...rows,
      this.#refusal ? theme.fg("warning", this.#refusal) : chosen ? oneLine(standing(chosen)) : "",
      theme.fg("dim", `${confirm} pin/unpin · type to filter · ${cancel} close · ◆ pinned ● mounted ○ not`),
    ];
  }

  press(data: string): void {
    const { keybindings, close } = this.#screen;
    this.#refusal = "";
    if (keybindings.matches(data, "tui.select.cancel")) close();
    else if (keybindings.matches(data, "tui.select.confirm")) this.#toggle(this.#list.current);
    else if (!this.#list.move(data, keybindings)) this.#list.type(data);
  }

  #toggle(tool: Listed | undefined): void {
    try {
      if (tool) this.#pin(tool.name, !tool.pinned);
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) throw error;
      this.#refusal = oneLine(messageOf(error));
    }
    this.#overview = this.#read();
    const now = this.#overview.tools.find(({ name }) => name === tool?.name);
    if (tool && now) Object.assign(tool, now);
  }
}
