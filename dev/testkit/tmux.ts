// Pi's terminal UI in a tmux server of its own.
import { execFileSync, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { type Cli, createCli } from "./cli.ts";
import { scratchFolder } from "./pi.ts";

/** Only a failing test waits this long. */
const PATIENCE_MS = process.env.CI ? 90_000 : 30_000;
const POLL_MS = 20;

export interface TerminalOptions {
  cli?: Cli;
  /** More of Pi's options, such as `--continue`. */
  args?: string[];
  columns?: number;
  rows?: number;
}

/** Text that the screen holds, or a test of the whole screen. */
type Expected = string | RegExp | ((screen: string) => unknown);

/** Resolves when Pi takes prompts. Call `close` when done. */
export async function openTerminal({ cli = createCli(), args = [], columns = 80, rows = 24 }: TerminalOptions = {}) {
  const folder = scratchFolder("tmux");
  const [socket, config] = [join(folder, "socket"), join(folder, "tmux.conf")];
  // The pane stays after a crash, so that a failing test shows it.
  writeFileSync(config, "set -g status off\nset -g remain-on-exit on\nset -s extended-keys on\n");
  const tmux = (...words: string[]) =>
    execFileSync("tmux", ["-u", "-S", socket, "-f", config, ...words], { env: cli.env, encoding: "utf8" });

  function close(): void {
    process.off("exit", close);
    spawnSync("tmux", ["-S", socket, "kill-server"]);
  }
  // Before the scratch folder goes, and the socket with it.
  process.prependListener("exit", close);
  const ready = ["-e", join(import.meta.dirname, "ready.ts")];
  tmux("new-session", "-d", "-x", `${columns}`, "-y", `${rows}`, "-c", cli.cwd, ...cli.command, ...ready, ...args);

  /** The screen's text, or with `styled` its colour codes too. */
  const capture = (styled = false) => tmux("capture-pane", "-p", ...(styled ? ["-e"] : []));
  /** Takes tmux's names for keys: `Enter`, `Escape`, `PageDown`, `C-d`, `G`. */
  const press = (...keys: string[]) => void tmux("send-keys", ...keys);
  /** In hex, since tmux gives a meaning to a final `;` even in literal text. */
  const type = (text: string) => press("-H", ...[...Buffer.from(text)].map((byte) => byte.toString(16)));

  /** Returns the screen once it is as expected and has stopped changing: a frame can arrive in parts. */
  async function waitFor(expected: Expected, { steady = true } = {}): Promise<string> {
    const holds = (screen: string) => {
      if (typeof expected === "function") return expected(screen);
      return typeof expected === "string" ? screen.includes(expected) : expected.test(screen);
    };
    const deadline = Date.now() + PATIENCE_MS;
    for (let previous = ""; ; await setTimeout(POLL_MS)) {
      const screen = capture();
      if (holds(screen) && (!steady || screen === previous)) return screen;
      if (Date.now() > deadline || screen.includes("Pane is dead")) {
        throw new Error(`The screen never showed ${expected}:\n${screen}`);
      }
      previous = screen;
    }
  }

  /** Pasted, so that no completion opens and takes the Enter. */
  const submit = (prompt: string) => type(`\x1b[200~${prompt}\x1b[201~\r`);

  let answers = 0;
  /** Submits a prompt for the model, and waits for the end of its answer. */
  function ask(prompt: string): Promise<string> {
    submit(prompt);
    return waitFor(`[ready ${++answers}]`);
  }

  const resize = (columns: number, rows: number) => void tmux("resize-window", "-x", `${columns}`, "-y", `${rows}`);

  await waitFor("[ready 0]");
  return { cli, tmux, capture, press, type, waitFor, submit, ask, resize, close };
}
