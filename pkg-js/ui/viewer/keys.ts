// The viewer's keys: the user's own bindings where Pi has one for the action, and those of less beside them.
import {
  decodePrintableKey,
  type Keybinding,
  type KeybindingsManager,
  type KeyId,
  matchesKey,
} from "@earendil-works/pi-tui";

interface Keys {
  does: string;
  bindings?: Keybinding[];
  /** A single character stands for itself, whatever it takes to type it. */
  keys: (KeyId | Uppercase<string>)[];
}

const ACTIONS = {
  close: { does: "close", keys: ["q"], bindings: ["tui.select.cancel"] },
  down: { does: "down", keys: ["j"], bindings: ["tui.select.down", "tui.altScreen.lineDown"] },
  up: { does: "up", keys: ["k"], bindings: ["tui.select.up", "tui.altScreen.lineUp"] },
  pageDown: { does: "page down", keys: ["space", "f", "ctrl+f"], bindings: ["tui.select.pageDown"] },
  pageUp: { does: "page up", keys: ["b", "ctrl+b"], bindings: ["tui.select.pageUp"] },
  halfDown: { does: "half down", keys: ["d", "ctrl+d"], bindings: ["tui.altScreen.halfPageDown"] },
  halfUp: { does: "half up", keys: ["u", "ctrl+u"], bindings: ["tui.altScreen.halfPageUp"] },
  start: { does: "start", keys: ["g", "<", "home"], bindings: ["tui.altScreen.top"] },
  end: { does: "end", keys: ["G", ">", "end"], bindings: ["tui.altScreen.bottom"] },
  line: { does: "go to line", keys: [":"] },
  search: { does: "search", keys: ["/"] },
  searchBack: { does: "search up", keys: ["?"] },
  next: { does: "next match", keys: ["n"] },
  previous: { does: "previous", keys: ["N"] },
  wrap: { does: "wrap on/off", keys: ["w"] },
  right: { does: "right", keys: ["right"] },
  left: { does: "left", keys: ["left"] },
  help: { does: "these keys", keys: ["h"] },
} satisfies Record<string, Keys>;

export type Action = keyof typeof ACTIONS;
const ALL = Object.entries(ACTIONS) as [Action, Keys][];

/** Terminals with an extended keyboard protocol send a sequence even for a letter. */
export function characterOf(data: string): string {
  return decodePrintableKey(data) ?? data;
}

export function actionOf(data: string, keybindings: KeybindingsManager): Action | undefined {
  const isKey = (key: string) => (key.length === 1 ? key === characterOf(data) : matchesKey(data, key as KeyId));
  const bound = ALL.find(([, { bindings }]) => bindings?.some((binding) => keybindings.matches(data, binding)));
  return (bound ?? ALL.find(([, { keys }]) => keys.some(isKey)))?.[0];
}

export function keyTable(keybindings: KeybindingsManager): { does: string; keys: string[] }[] {
  return ALL.map(([, { does, keys, bindings = [] }]) => ({
    does,
    keys: [...new Set([...keys, ...bindings.flatMap((binding) => keybindings.getKeys(binding))])],
  }));
}
