// The list of tools, narrowed as the user types.
import type { ExtensionContext, ToolInfo } from "@earendil-works/pi-coding-agent";
import { Input, visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { FilteredList } from "../../../ui/filtered-list.ts";
import { cell, fit, oneLine } from "../../../ui/lines.ts";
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
    const list = new FilteredList(tools, ({ name, description }) => ({ name, description }), input);
    if (search.text) list.type(search.text);
    return {
      hints: () => [
        ["↑↓", "move"],
        [keyOf(keys, "confirm"), "choose"],
        [keyOf(keys, "cancel"), "close"],
        ["○", "inactive"],
      ],
      press(data) {
        if (keys.matches(data, "tui.select.cancel")) close();
        else if (keys.matches(data, "tui.select.confirm")) list.current && close(list.current);
        else if (!list.move(data, keys)) list.type(data);
        search.text = input.getValue();
      },
      paint(width, height, isFocused) {
        input.focused = isFocused;
        const { current } = list;
        const position = theme.fg("dim", ` ${list.position}`);
        const head = [theme.bold("Run a tool") + position, ...input.render(width)];
        if (!current) return [...head, theme.fg("muted", "No tool matches.")];
        const visible = list.visible(Math.max(1, Math.min(MOST_ROWS, height - head.length - ABOUT_ROWS)));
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
