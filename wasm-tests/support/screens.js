// A terminal whose model plays the given turns.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createCli } from "../../dev/testkit/cli.ts";
import { scratchFolder } from "../../dev/testkit/pi.ts";
import { put } from "../../dev/testkit/tasks.ts";
import { openTerminal } from "../../dev/testkit/tmux.ts";

/** Would set the title and clear the screen. */
export const ESCAPES = "\x1b]2;taken\x07\x1b[2J\x1b[H";

export async function openScreen(t, { files = {}, agentFiles = {}, args = [], columns = 80, rows = 50, ...more } = {}) {
  const script = join(scratchFolder("script"), "turns.json");
  writeFileSync(script, "[]");
  const cli = createCli({ ...more, env: { SCRIPTED_TURNS: script } });
  put(cli.cwd, files);
  put(cli.agentDir, agentFiles);
  const open = async (...extra) => {
    const terminal = await openTerminal({ cli, columns, rows, args: [...args, ...extra] });
    t.after(terminal.close);
    return terminal;
  };
  const terminal = await open();
  const load = (...turns) => writeFileSync(script, JSON.stringify(turns));
  const play = (...turns) => {
    load(...turns);
    return terminal.ask("Go");
  };
  const title = () => terminal.tmux("display-message", "-p", "#{pane_title}");
  return { ...terminal, load, play, title, reopen: () => open("--continue") };
}

/** The lines between the last prompt and the answer "Done.", without blank ones. */
export function transcript(screen) {
  const lines = screen.split("\n").map((line) => line.trimEnd().replace(/^ /, ""));
  return lines.slice(lines.lastIndexOf("Go") + 1, lines.lastIndexOf("Done.")).filter(Boolean);
}

export function extension(source) {
  const path = join(scratchFolder("extension"), "extension.js");
  writeFileSync(path, source);
  return path;
}
