// Pi's real command line, with the model of scripted-model.ts and a configuration folder of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { Message } from "@earendil-works/pi-ai";
import { PACKAGE, scratchFolder } from "./pi.ts";

export interface CliOptions {
  cwd?: string;
  /** Packages to load with `-e`. The default is ToolFlow. */
  packages?: string[];
  settings?: Record<string, unknown>;
  keybindings?: Record<string, string | string[]>;
  /** The folder in whose node_modules Pi is installed. The default is this checkout. */
  installedIn?: string;
  env?: Record<string, string>;
}

export type Cli = ReturnType<typeof createCli>;
type RpcRecord = { type: string; [field: string]: unknown };

/** One user's Pi in one project. Its runs share settings and sessions, so `--continue` works. */
export function createCli(options: CliOptions = {}) {
  const { cwd = scratchFolder(), packages = [PACKAGE], installedIn = PACKAGE } = options;
  const agentDir = scratchFolder("agent");
  const requestLog = join(agentDir, "requests.jsonl");
  const settings = { quietStartup: true, retry: { enabled: false }, ...options.settings };
  writeFileSync(join(agentDir, "settings.json"), JSON.stringify(settings));
  writeFileSync(join(agentDir, "keybindings.json"), JSON.stringify(options.keybindings ?? {}));
  writeFileSync(requestLog, "");

  const env = { ...process.env, PI_CODING_AGENT_DIR: agentDir, SCRIPTED_REQUESTS: requestLog, ...options.env };
  const program = join(installedIn, "node_modules", ".bin", "pi");
  const extensions = [join(import.meta.dirname, "scripted-model.ts"), ...packages].flatMap((path) => ["-e", path]);
  const sessionArgs = [...extensions, "--model", "scripted/scripted", "--no-skills", "--no-context-files"];
  const start = (args: string[]) => spawn(process.execPath, [program, ...args], { cwd, env });

  /** Runs `pi` with these arguments alone, such as `install`. */
  async function bare(...args: string[]) {
    const pi = start(args);
    pi.stdin.end();
    const [stdout, stderr, [status]] = await Promise.all([text(pi.stdout), text(pi.stderr), once(pi, "close")]);
    return { stdout, stderr, status: status as number | null };
  }

  /** Sends each prompt once the one before has been dealt with, and returns every record that Pi wrote. */
  async function rpc(prompts: string[], args: string[] = []): Promise<RpcRecord[]> {
    const pi = start([...sessionArgs, "--mode", "rpc", ...args]);
    const ended = Promise.all([text(pi.stderr), once(pi, "close")]);
    const waiting = [...prompts];
    const sendNext = () => {
      const message = waiting.shift();
      if (message === undefined) pi.stdin.end();
      else pi.stdin.write(`${JSON.stringify({ type: "prompt", message })}\n`);
    };
    sendNext();
    const records: RpcRecord[] = [];
    let [rest, isRunning] = ["", false];
    // Not readline, which also splits at U+2028.
    for await (const chunk of pi.stdout.setEncoding("utf8")) {
      const lines = (rest + chunk).split("\n");
      rest = lines.pop() ?? "";
      for (const record of lines.map((line) => JSON.parse(line))) {
        records.push(record);
        if (record.type === "extension_ui_request" && record.method === "select") {
          // The first choice of every question is No.
          pi.stdin.write(
            `${JSON.stringify({ type: "extension_ui_response", id: record.id, value: record.options[0] })}\n`,
          );
        }
        // A command can start a run too, and then Pi answers it only after the run has begun.
        if (["agent_start", "agent_settled"].includes(record.type)) isRunning = record.type === "agent_start";
        const startsNoRun = record.type === "response" && record.data?.disposition !== "started" && !isRunning;
        if (startsNoRun || record.type === "agent_settled") sendNext();
      }
    }
    const [stderr, [status]] = await ended;
    if (status !== 0) throw new Error(`Pi ended with ${status}: ${stderr}`);
    return records;
  }

  return {
    cwd,
    agentDir,
    env,
    /** What starts a session, for a shell or a terminal. */
    command: [process.execPath, program, ...sessionArgs],
    bare,
    rpc,
    /** Each argument is a prompt or one of Pi's options. */
    print: (...args: string[]) => bare(...sessionArgs, "--print", ...args),
    json: (...args: string[]) => bare(...sessionArgs, "--mode", "json", ...args),
    /** The messages of each request to the model so far, in any run. */
    requests: (): Message[][] =>
      readFileSync(requestLog, "utf8")
        .split("\n")
        .flatMap((line) => (line ? [JSON.parse(line)] : [])),
  };
}

/** What the user was told in an RPC run. */
export function noticesOf(records: RpcRecord[]): string[] {
  return records.filter(({ method }) => method === "notify").map(({ message }) => String(message));
}
