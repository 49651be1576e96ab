// The set-ups that are compared.

export interface Arm {
  hasToolFlow: boolean;
  /** Of every MCP server. Pi's default is `codemode`. */
  exposure: "direct" | "codemode";
  /** What is typed before the task's text. */
  command?: string;
  /** ToolFlow's, where they are not the defaults. */
  settings?: object;
}

export const ARMS = {
  "Pi, declared": { hasToolFlow: false, exposure: "direct" },
  "Pi, default": { hasToolFlow: false, exposure: "codemode" },
  "ToolFlow, declared": { hasToolFlow: true, exposure: "direct" },
  "ToolFlow, default": { hasToolFlow: true, exposure: "codemode" },
  "/toolflow, declared": { hasToolFlow: true, exposure: "direct", command: "/toolflow " },
  "/toolflow, default": { hasToolFlow: true, exposure: "codemode", command: "/toolflow " },
} satisfies Record<string, Arm>;

const plain = (settings: object): Arm => ({ ...ARMS["ToolFlow, declared"], settings });
const phased = (settings: object): Arm => ({ ...ARMS["/toolflow, declared"], settings });

/** ToolFlow with one feature off. */
export const WITHOUT: Record<string, Arm> = {
  "ToolFlow, no digests": plain({ dehydrate: { enabled: false } }),
  "ToolFlow, no routing": plain({ routing: { enabled: false } }),
  "ToolFlow, no guard": plain({ guard: { enabled: false } }),
  "ToolFlow, no read cache": plain({ readCache: { enabled: false } }),
  "/toolflow, no hand-off": phased({ workflow: { handOff: false } }),
  "/toolflow, no batch tools": phased({ display: { batchToolsEnabled: false } }),
};
