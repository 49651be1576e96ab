// The list of tools, narrowed as the user types.
import type { ExtensionContext, ToolInfo } from "@earendil-works/pi-coding-agent";
import { fuzzyFilter, Input, visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { cell, fit, oneLine } from "../../../ui/lines.ts";
import { stepOf } from "../../../ui/panel.ts";
import { summaryOf } from "../reports.ts";
import { keyOf, showDialog } from "./dialog.ts";

const MOST_ROWS = 10;
const ABOUT_ROWS = 2;

/** `search` keeps what was typed, for when the user comes back from a form. */
export function pickTool(
  ctx: ExtensionContext,
  tools: ToolInfo[],
  active: Set<string>,
  search: { text: string },
): Promise<ToolInfo | undefined> {
  return showDialog<ToolInfo>(ctx, ({ theme, keys, close }) => {
    const input = new Input({ placeholder: "type to search", placeholderStyle: (text) => theme.fg("dim", text) });
    if (search.text) input.handleInput(search.text);
    let [shown, index] = [matching(tools, search.text), 0];
    return {
      hints: () => [
        ["↑↓", "move"],
        [keyOf(keys, "confirm"), "choose"],
        [keyOf(keys, "cancel"), "close"],
        ["○", "inactive"],
      ],
      press(data) {
        const step = stepOf(data, keys, MOST_ROWS);
        if (keys.matches(data, "tui.select.cancel")) close();
        else if (keys.matches(data, "tui.select.confirm")) shown[index] && close(shown[index]);
        else if (step) index = Math.max(0, Math.min(index + step, shown.length - 1));
        else {
          input.handleInput(data);
          if (input.getValue() === search.text) return;
          search.text = input.getValue();
          [shown, index] = [matching(tools, search.text), 0];
        }
      },
      paint(width, height, isFocused) {
        input.focused = isFocused;
        const current = shown[index];
        const position = theme.fg("dim", ` ${current ? index + 1 : 0}/${shown.length}`);
        const head = [theme.bold("Run a tool") + position, ...input.render(width)];
        if (!current) return [...head, theme.fg("muted", "No tool matches.")];
        const count = Math.max(1, Math.min(MOST_ROWS, height - head.length - ABOUT_ROWS));
        const first = Math.max(0, Math.min(index - (count >> 1), shown.length - count));
        const visible = shown.slice(first, first + count);
        const nameWidth = Math.min(width - 4, Math.max(...visible.map(({ name }) => visibleWidth(oneLine(name)))));
        const rows = visible.map((tool) => {
          const name = `${active.has(tool.name) ? "●" : "○"} ${cell(oneLine(tool.name), nameWidth)}`;
          const about = width - nameWidth > 20 ? theme.fg("muted", `  ${summaryOf(tool)}`) : "";
          return fit((tool === current ? theme.fg("accent", `→ ${name}`) : `  ${name}`) + about, width);
        });
        const about = wrapTextWithAnsi(fit(oneLine(`${current.description}`), ABOUT_ROWS * (width - 8)), width);
        return [...head, ...rows, ...Array.from({ length: ABOUT_ROWS }, (_, at) => theme.fg("dim", about[at] ?? ""))];
      },
    };
  });
}

/** Matches in the name come first. In a description, only whole pieces count: any letters can be found in a long one. */
function matching(tools: ToolInfo[], query: string): ToolInfo[] {
  const words = query.toLowerCase().split(/\s+/);
  const holds = (text: string) => words.every((word) => text.toLowerCase().includes(word));
  const byName = fuzzyFilter(tools, query, ({ name }) => name);
  const described = tools.filter(({ name, description }) => holds(`${name} ${description}`));
  return [...new Set([...byName.filter(({ name }) => holds(name)), ...described, ...byName])];
}
