// A full-screen view. An error that reached Pi's input or render loop would end Pi, so here it closes the view.
import type { ExtensionContext, Theme } from "@earendil-works/pi-coding-agent";
import { type KeybindingsManager, truncateToWidth } from "@earendil-works/pi-tui";

export interface Screen {
  theme: Theme;
  keybindings: KeybindingsManager;
  close(): void;
}

export interface Panel {
  /** At most `height` lines, of which the last stays at the bottom. */
  paint(width: number, height: number): string[];
  press(data: string): void;
  /** Called twice a second while the panel is open. */
  refresh?(): void;
}

const REFRESH_MS = 500;

export async function showPanel(ctx: ExtensionContext, create: (screen: Screen) => Panel): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const error = await ctx.ui
    .custom<unknown>(
      (tui, theme, keybindings, close) => {
        const panel = create({ theme, keybindings, close: () => close(undefined) });
        const guarded = <Result>(step: () => Result) => {
          try {
            return step();
          } catch (error) {
            queueMicrotask(() => close(error));
            return undefined;
          }
        };
        const change = (step: () => void) => {
          guarded(step);
          tui.requestRender();
        };
        if (panel.refresh) timer = setInterval(() => change(() => panel.refresh?.()), REFRESH_MS).unref();
        return {
          render(width) {
            const height = tui.terminal.rows;
            const lines = guarded(() => panel.paint(width, height)) ?? [];
            const last = lines.pop() ?? "";
            const rows = [...Array.from({ length: height - 1 }, (_, at) => lines[at] ?? ""), last];
            return rows.map((line) => truncateToWidth(line, width, "…", true));
          },
          handleInput: (data) => change(() => panel.press(data)),
          invalidate() {},
        };
      },
      { overlay: true, overlayOptions: { width: "100%", maxHeight: "100%", anchor: "top-left" } },
    )
    .finally(() => clearInterval(timer));
  if (error) throw error;
}

/** How many rows a key moves by, with the user's own bindings. */
export function stepOf(data: string, keybindings: KeybindingsManager, page: number): number {
  const steps = { up: -1, down: 1, pageUp: -page, pageDown: page } as const;
  const keys = Object.keys(steps) as (keyof typeof steps)[];
  const key = keys.find((key) => keybindings.matches(data, `tui.select.${key}`));
  return key ? steps[key] : 0;
}
