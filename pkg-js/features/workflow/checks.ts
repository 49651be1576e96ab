// Runs the project's checks: once before anything is changed, and at each attempt to end a phase that has them.

import { randomUUID } from "node:crypto";
import { closeSync, openSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createLocalBashOperations, type ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type DigestRecord, feedFile, TITLE_LENGTH } from "../../core/digests.ts";
import { askTask, baselineOf } from "../../core/stored-task.ts";
import type { CheckRun } from "../../engine.ts";
import { inert, messageOf } from "../../pi/output.ts";
import { type Flow, tell } from "./flow.ts";
import type { Workspace } from "./workspace.ts";

/** What Pi's bash tool would show of a log, which a digest has to improve on. */
const PI_TAIL_BYTES = 50 * 1024;
/** How much of a log's end is shown when there is no digest. */
const TAIL_BYTES = 6000;
/** A shell's exit code for a program that it cannot find. */
const NOT_FOUND = 127;
/** From `python -m`. A failed import has the name in quotes. */
const NO_MODULE = /^\S*python[\w.]*: No module named \w/m;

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
    // After /tree, the files may hold the work of another branch, whose baseline came before that.
    const known = baselineOf(flow.host, ctx, task.id);
    if (known) return void flow.step({ baseline: known });
    const stop = this.#stop;
    this.#baseline ??= this.run(ctx, ctx.signal, true)
      .then((baseline) => void (flow.task?.id === task.id && flow.step({ baseline })))
      .finally(() => {
        if (stop === this.#stop) this.#baseline = undefined;
      });
    await this.#baseline;
  }

  /** Ends whatever is running. */
  abort(): void {
    this.#stop.abort();
    this.#stop = new AbortController();
    // The next run must not wait for one that is dying, and fail with it.
    this.#baseline = undefined;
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
    for (const command of task ? askTask(host, "checks", { task, forBaseline: isBaseline, cwd, root }) : []) {
      const name = command.replace(/\s+/g, " ").replace(/^(.{40}).+/u, "$1…");
      this.#flow.showFooter(ctx, `${isBaseline ? "baseline" : "checking"}: ${name}`);
      onCheck?.(command);
      const log = join(tmpdir(), `toolflow-check-${randomUUID()}.log`);
      try {
        runs.push(await this.#check(command, log, ctx, stop, isBaseline));
      } finally {
        rmSync(log, { force: true });
        this.#flow.showFooter(ctx);
      }
    }
    return runs;
  }

  async #check(command: string, log: string, ctx: ExtensionContext, signal: AbortSignal, isBaseline: boolean) {
    const { engine } = this.#flow.host;
    const { status, exitCode, interrupted, tail, bytes, writeError } = await this.#execute(command, log, ctx, signal);
    const passed = exitCode === 0;
    const run: Checked = {
      command,
      passed,
      missing: exitCode === NOT_FOUND || (!passed && NO_MODULE.test(tail.subarray(-TAIL_BYTES).toString())),
      output: "",
      failures: [],
      archive: undefined,
    };
    if (passed) return run;

    const truncated = bytes > tail.length;
    const call = { tool: "bash", isShell: true, input: command, failed: true, status, interrupted, truncated };
    const digester = engine.digester(call);
    if (writeError) digester?.feed(tail);
    else if (digester) await feedFile(digester, log);
    const archive = this.#flow.host.store.archive(ctx);
    const { path, number } = archive.nextPath();
    const { digest, findings } = digester?.finish({ archive: path }, tail) ?? {};
    run.failures = findings?.failures ?? [];
    // The missing program may be that of a step after the tests.
    run.missing &&= !findings?.testsRun;
    // Now, while the user can still do something about it.
    if (isBaseline && run.missing) {
      const why = inert(tail.toString()).trim().split("\n").at(-1)?.slice(-200) || status;
      const remedy = "Install what is missing, or name another command in toolflow.workflow.checks.";
      tell(ctx, `\`${command}\` cannot run, so it verifies nothing: ${why}\n${remedy}`, "warning");
    }
    run.output = `${inert(tail.subarray(-TAIL_BYTES).toString()).trim()}\n${status}`.trim();
    if (isBaseline || (!digest && bytes <= TAIL_BYTES)) return run;
    try {
      if (writeError) throw writeError;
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

  /** Runs it as Pi's bash tool would, with its output going to the file. Its end survives a full disk. */
  async #execute(command: string, log: string, ctx: ExtensionContext, signal: AbortSignal) {
    const { pi } = this.#flow.host;
    const { shellPath, shellCommandPrefix = "" } = pi.getSettings();
    const timeout = this.#flow.settings.checkTimeoutSeconds;
    let [exitCode, status, interrupted]: [number | null, string, boolean] = [null, "", false];
    let [tail, bytes, isOver] = [Buffer.alloc(0), 0, false];
    let file: number | undefined;
    let writeError: unknown;
    const onData = (data: Buffer) => {
      if (isOver) return;
      tail = Buffer.concat([tail, data]).subarray(-PI_TAIL_BYTES);
      bytes += data.length;
      try {
        file ??= openSync(log, "wx", 0o600);
        if (!writeError) writeFileSync(file, data);
      } catch (error) {
        writeError = error;
      }
    };
    // So that a command with no output has a log too.
    onData(tail);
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
    isOver = true;
    if (file !== undefined) closeSync(file);
    if (signal.aborted) throw new Error("The checks were aborted, so the phase has not ended.");
    return { status, exitCode, interrupted, tail, bytes, writeError };
  }
}
