// A view in the editor's place. An error that reached Pi's input or render loop would end Pi, so here it closes the view.
import type { ExtensionContext, Theme } from "@earendil-works/pi-coding-agent";
import type { KeybindingsManager, TUI } from "@earendil-works/pi-tui";
import { fit, flow } from "../../../ui/lines.ts";

export interface Frame<Answer> {
  tui: TUI;
  theme: Theme;
  keys: KeybindingsManager;
  close(answer?: Answer): void;
}

export interface View {
  /** Pairs of a key and what it does. */
  hints(): [string, string][];
  paint(width: number, height: number, isFocused: boolean): string[];
  press(data: string): void;
}

/** The two rules, and Pi's footer. */
const OTHER_ROWS = 7;

export async function showDialog<Answer>(
  ctx: ExtensionContext,
  create: (frame: Frame<Answer>) => View,
): Promise<Answer | undefined> {
  const { answer, error } = await ctx.ui.custom<{ answer?: Answer | undefined; error?: unknown }>(
    (tui, theme, keys, done) => {
      const view = create({ tui, theme, keys, close: (answer) => done({ answer }) });
      const guarded = <Result>(step: () => Result) => {
        try {
          return step();
        } catch (error) {
          queueMicrotask(() => done({ error }));
          return undefined;
        }
      };
      return {
        focused: false,
        // Page Up and Page Down are the view's, and do not scroll the chat.
        capturesViewportInput: true,
        render(width) {
          const inner = Math.max(1, width - 2);
          const pairs = view.hints().map(([key, action]) => `${theme.fg("dim", key)} ${theme.fg("muted", action)}`);
          const hints = flow(pairs, "  ", inner);
          const height = Math.max(4, tui.terminal.rows - OTHER_ROWS - hints.length);
          const body = guarded(() => view.paint(inner, height, this.focused)) ?? [];
          const rule = theme.fg("border", "─".repeat(width));
          return [rule, ...[...body, ...hints].map((line) => fit(` ${line}`, width)), rule];
        },
        handleInput(data) {
          guarded(() => view.press(data));
          tui.requestRender();
        },
        invalidate() {},
      } satisfies Record<string, unknown> & {
        focused: boolean;
        render(width: number): string[];
        handleInput(data: string): void;
      };
    },
  );
  if (error) throw error;
  return answer;
}

/** The key as the user has bound it. */
export function keyOf(keys: KeybindingsManager, action: "confirm" | "cancel"): string {
  return keys.getKeys(`tui.select.${action}`)[0] ?? "";
}
