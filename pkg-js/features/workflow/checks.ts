// Runs the project's checks: once before anything is changed, and at each attempt to end a phase that has them.
import { closeSync, fstatSync, mkdtempSync, openSync, readSync, rmSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createLocalBashOperations, type ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { CheckRun } from "../../engine.ts";
import { Archive } from "../../host/archive.ts";
import { type DigestRecord, feedFile, lastLogNumber, TITLE_LENGTH } from "../../host/digests.ts";
import { disk } from "../../host/disk.ts";
import { inert, messageOf } from "../../host/output.ts";
import type { Flow } from "./flow.ts";
import type { Workspace } from "./workspace.ts";

/** What Pi's bash tool would show of a log, which a digest has to improve on. */
const PI_TAIL_BYTES = 50 * 1024;
/** How much of a log's end is shown when there is no digest. */
const TAIL_BYTES = 6000;

export interface Checked extends CheckRun {
  digest?: DigestRecord;
}

export class Checks {
  readonly #flow: Flow;
  readonly #workspace: Workspace;
  #baseline: Promise<void> | undefined;
  #stop = new AbortController();

  constructor(flow: Flow, workspace: Workspace) {
    this.#flow = flow;
    this.#workspace = workspace;
  }

  /** Resolves when files may be changed. It starts as the first phase that can write does, while the model thinks. */
  async baseline(ctx: ExtensionContext): Promise<void> {
    const flow = this.#flow;
    const task = flow.running;
    if (!task || task.baseline || flow.phase?.readOnly) return;
    this.#baseline ??= this.run(ctx, ctx.signal, true)
      .then((baseline) => void (flow.task?.id === task.id && flow.step({ baseline })))
      .finally(() => {
        this.#baseline = undefined;
      });
    await this.#baseline;
  }

  /** Ends whatever is running. */
  abort(): void {
    this.#stop.abort();
    this.#stop = new AbortController();
  }

  /** Throws if it is aborted. */
  async run(
    ctx: ExtensionContext,
    signal: AbortSignal | undefined,
    isBaseline = false,
    onCheck?: (command: string) => void,
  ) {
    const { task, host } = this.#flow;
    const { cwd, root } = this.#workspace;
    const stop = AbortSignal.any([this.#stop.signal, ...(signal ? [signal] : [])]);
    const runs: Checked[] = [];
    for (const command of task ? host.engine.checks(task, isBaseline, cwd, root, disk) : []) {
      const name = command.replace(/\s+/g, " ").replace(/^(.{40}).+/u, "$1…");
      this.#flow.showFooter(ctx, `${isBaseline ? "baseline" : "checking"}: ${name}`);
      onCheck?.(command);
      const folder = mkdtempSync(join(tmpdir(), "toolflow-check-"));
      try {
        runs.push(await this.#check(command, join(folder, "log"), ctx, stop, isBaseline));
      } finally {
        rmSync(folder, { recursive: true, force: true });
        this.#flow.showFooter(ctx);
      }
    }
    return runs;
  }

  async #check(command: string, log: string, ctx: ExtensionContext, signal: AbortSignal, isBaseline: boolean) {
    const { engine } = this.#flow.host;
    const { status, passed, interrupted, tail, bytes } = await this.#execute(command, log, ctx, signal);
    const run: Checked = { command, passed, output: "", failures: [], archive: undefined };
    if (passed) return run;

    const truncated = bytes > tail.length;
    const call = { tool: "bash", isShell: true, input: command, failed: true, status, interrupted, truncated };
    const digester = engine.digester(call);
    if (digester) await feedFile(digester, log);
    const archive = new Archive(ctx.cwd, ctx.sessionManager.getSessionId());
    const { path, number } = archive.nextPath(lastLogNumber(ctx.sessionManager.getEntries()));
    const { digest, findings } = digester?.finish({ archive: path }, tail) ?? {};
    run.failures = findings?.failures ?? [];
    run.output = `${inert(tail.subarray(-TAIL_BYTES).toString()).trim()}\n${status}`.trim();
    if (isBaseline || (!digest && bytes <= TAIL_BYTES)) return run;
    try {
      await archive.store(path, log);
    } catch (error) {
      return { ...run, output: `[Only the end: the log could not be archived (${messageOf(error)})]\n${run.output}` };
    }
    if (!digest) return { ...run, archive: path, output: `[Only the end. Full log: ${path}]\n${run.output}` };
    const record = {
      title: command.slice(0, TITLE_LENGTH).toWellFormed(),
      archive: path,
      number,
      saving: digest.saving,
    };
    return { ...run, archive: path, output: digest.text, digest: record };
  }

  /** Runs it as Pi's bash tool would, with its output going to the file. */
  async #execute(command: string, log: string, ctx: ExtensionContext, signal: AbortSignal) {
    const { pi } = this.#flow.host;
    const { shellPath, shellCommandPrefix = "" } = pi.getSettings();
    const timeout = this.#flow.settings.checkTimeoutSeconds;
    const file = openSync(log, "w+", 0o600);
    let [exitCode, status, interrupted]: [number | null, string, boolean] = [null, "", false];
    let writeError: unknown;
    const onData = (data: Buffer) => {
      try {
        if (!writeError) writeSync(file, data);
      } catch (error) {
        writeError = error;
      }
    };
    try {
      const shell = createLocalBashOperations(shellPath ? { shellPath } : {});
      // Test runners take CI to mean that nobody is there to watch or to answer.
      const options = { onData, signal, timeout, env: { ...process.env, CI: process.env.CI ?? "true" } };
      ({ exitCode } = await shell.exec(`${shellCommandPrefix}\n${command}`.trimStart(), ctx.cwd, options));
      status = `Command exited with code ${exitCode}`;
    } catch (error) {
      interrupted = true;
      status = messageOf(error).startsWith("timeout") ? `Command timed out after ${timeout} seconds` : messageOf(error);
    }
    if (writeError) status += ` (its output is incomplete: ${messageOf(writeError)})`;
    writeError ??= "closed";
    const bytes = fstatSync(file).size;
    const tail = Buffer.alloc(Math.min(bytes, PI_TAIL_BYTES));
    readSync(file, tail, 0, tail.length, bytes - tail.length);
    closeSync(file);
    if (signal.aborted) throw new Error("The checks were aborted, so the phase has not ended.");
    return { status, passed: exitCode === 0, interrupted, tail, bytes };
  }
}
