// A real Pi, driven through its SDK by a scripted model. The tests, the demo and the benchmarks share it.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import * as ai from "@earendil-works/pi-ai";
import * as sdk from "@earendil-works/pi-coding-agent";

export const PACKAGE = resolve(import.meta.dirname, "../..");

// Pi's configuration and temporary files go to a folder that is removed at exit.
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "toolflow-")));
process.on("exit", () => {
  try {
    rmSync(scratch, { recursive: true, force: true });
  } catch {
    // A Pi whose terminal has just closed may still be writing there, and a leftover is no failure of the test.
  }
});
export const scratchFolder = (name = "project") => mkdtempSync(join(scratch, `${name}-`));
export const agentDir = scratchFolder("agent");
Object.assign(process.env, { PI_CODING_AGENT_DIR: agentDir, PI_OFFLINE: "1", TMPDIR: scratch });

export interface Options {
  cwd?: string;
  /** Packages to load. The default is ToolFlow; `[]` is a bare Pi. */
  packages?: string[];
  /** Other extensions, which load after the packages. */
  extensions?: sdk.ExtensionFactory[];
  /** Tools that replace Pi's own by name. */
  customTools?: sdk.ToolDefinition[];
  settings?: Record<string, unknown>;
  sessionManager?: sdk.SessionManager;
  /** As `--tools` and `--exclude-tools`. */
  selection?: Pick<sdk.CreateAgentSessionOptions, "tools" | "excludeTools">;
  /** Is given the extensions before the session starts. */
  onLoad?(extensions: sdk.Extension[]): void;
  /** Such as prices, or a smaller window. */
  model?: Partial<ai.FauxModelDefinition>;
  /** A provider and its model, in place of the scripted ones. */
  native?: { provider: ai.Provider; model: ai.Model<ai.Api> };
  /** Whether Pi loads context files and skills. */
  resources?: boolean;
  /** Answers to dialogs. Pi runs in print mode with no UI when this is false. */
  ui?: Partial<sdk.ExtensionUIContext> | false;
}

export interface ToolCall {
  tool: string;
  input: ai.ToolCall["arguments"];
}

export async function openPi(options: Options = {}) {
  const { cwd = scratchFolder(), packages = [PACKAGE], extensions = [], customTools = [], ui = {} } = options;
  const model = ai.fauxProvider({ models: [{ id: "scripted", contextWindow: 1_000_000, ...options.model }] });
  const modelRuntime = await sdk.ModelRuntime.create({ authPath: join(agentDir, "auth.json"), modelsPath: null });
  modelRuntime.registerNativeProvider(options.native?.provider ?? model.provider);

  const settingsManager = sdk.SettingsManager.inMemory({ retry: { enabled: false }, ...options.settings });
  const resourceLoader = new sdk.DefaultResourceLoader({
    cwd,
    agentDir,
    settingsManager,
    additionalExtensionPaths: packages,
    extensionFactories: extensions,
    noSkills: !options.resources,
    noContextFiles: !options.resources,
  });
  await resourceLoader.reload();
  const loaded = resourceLoader.getExtensions();
  if (loaded.errors.length > 0) throw new Error(`An extension did not load: ${JSON.stringify(loaded.errors)}`);
  options.onLoad?.(loaded.extensions);

  const { session } = await sdk.createAgentSession({
    ...{ cwd, agentDir, modelRuntime, resourceLoader, settingsManager, customTools },
    ...options.selection,
    model: options.native?.model ?? model.getModel(),
    sessionManager: options.sessionManager ?? sdk.SessionManager.inMemory(cwd),
  });
  const errors: unknown[] = [];
  /** What the user was told. */
  const notices: string[] = [];
  const notify = (text: string) => void notices.push(text);
  await session.bindExtensions({
    onError: (error) => errors.push(error),
    ...(ui
      ? { mode: "rpc", uiContext: { ...session.extensionRunner.getUIContext(), notify, ...ui } }
      : { mode: "print" }),
  });

  /** The messages of each request to the model. */
  const requests: ai.Message[][] = [];

  /** Types `prompt`. The model answers each turn with the next call, or list of parallel calls, and then stops. */
  async function ask(prompt: string, turns: (ToolCall | ToolCall[])[] = []) {
    const answers = turns.map((calls) => {
      const content = [calls].flat().map(({ tool, input }) => ai.fauxToolCall(tool, input));
      return ai.fauxAssistantMessage(content, { stopReason: "toolUse" });
    });
    model.setResponses(
      [...answers, ai.fauxAssistantMessage("Done.")].map((answer) => (context) => {
        requests.push([...context.messages]);
        return answer;
      }),
    );
    const before = session.messages.length;
    await session.prompt(prompt);
    await session.waitForIdle();
    if (errors.length > 0) throw new Error(`An extension threw: ${JSON.stringify(errors)}`);
    const results = session.messages.slice(before).filter((message) => message.role === "toolResult");
    return results.map((result) => ({ ...result, text: textOf(result) }));
  }

  /** Has the model make one call, and returns the result that it gets. */
  async function call(tool: string, input: ToolCall["input"]) {
    const [result] = await ask("Go on.", [{ tool, input }]);
    if (!result) throw new Error(`${tool} gave no result`);
    return result;
  }

  async function close() {
    await session.extensionRunner.emit({ type: "session_shutdown", reason: "quit" });
    session.dispose();
  }

  const bash = (command: string, more = {}) => call("bash", { command, ...more });
  return { cwd, session, model, errors, extensions: loaded.extensions, notices, requests, ask, call, bash, close };
}

function textOf({ content }: ai.ToolResultMessage): string {
  return content.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n");
}
