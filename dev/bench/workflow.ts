// Tasks: what the phases cost beside the same calls in bare Pi, and the hooks' time in a read-only phase.
// `npm run bench -- workflow`
import { serve } from "../../wasm-tests/support/wire.js";
import { type Options, openPi } from "../testkit/pi.ts";
import { bash, end, openTaskPi, project, read, write } from "../testkit/tasks.ts";
import { clockHooks, median, rounded } from "./measure.ts";

const RUNS = 9;
const ROUTES = {
  anthropic: "claude-opus-5-5",
  openai: "gpt-6.2-sol",
  "vercel-ai-gateway": "anthropic/claude-opus-5.5",
  google: "gemini-4-argon",
};
const source = (file: number) =>
  Array.from({ length: 120 }, (_, line) => `export const f${file}_${line} = compute(${line}, "some words");\n`).join(
    "",
  );
const FILES = Object.fromEntries(Array.from({ length: 45 }, (_, file) => [`f${file}.js`, source(file)]));
const reads = (from: number, count: number) => Array.from({ length: count }, (_, at) => [read(`f${from + at}.js`)]);
const PHASES = [reads(0, 6), [...reads(6, 3), [write("f0.js", "export const first = 0;\n")]], reads(9, 2)];

/** The input that the second prompt is billed for, by each provider's rules of caching. */
async function cost(provider: keyof typeof ROUTES, talk: number, options: Options): Promise<number> {
  const isTask = !options.packages;
  const work = isTask ? PHASES.flatMap((steps) => [...steps, [end("It is about f0.js.")]]) : PHASES.flat();
  const wire = await serve([...(talk ? [...reads(20, talk), "Read."] : []), ...work, "Done."]);
  const pi = await openPi({
    ...options,
    cwd: project(FILES, false),
    settings: { cacheWarming: "off", ...options.settings },
    extensions: [(api) => api.registerProvider(provider, { baseUrl: wire.url, apiKey: "dummy" })],
  });
  const { session } = pi;
  const model = session.modelRuntime.getModels(provider).find(({ id }) => id === ROUTES[provider]);
  if (!model) throw new Error(`Pi has no model ${ROUTES[provider]}.`);
  await session.setModel(model);
  session.setThinkingLevel("high");
  if (talk) await session.prompt("Read on.");
  const before = wire.requests.length;
  await session.prompt(`${isTask ? "/toolflow --craftsmanship off " : ""}Rename the first value`);
  await session.waitForIdle();
  await pi.close().then(wire.close);
  const requests = wire.requests.slice(before);
  if (requests.length !== work.length + 1) throw new Error(`${provider} made ${requests.length} requests.`);
  return requests.reduce((sum, { usage }) => sum + usage.fresh + 1.25 * usage.written + 0.1 * usage.read, 0);
}

async function costs(): Promise<void> {
  const rows: Record<string, Record<string, number>> = {};
  for (const provider of Object.keys(ROUTES) as (keyof typeof ROUTES)[]) {
    const row: Record<string, number> = {};
    for (const talk of [0, 8, 25]) {
      const bare = await cost(provider, talk, { packages: [] });
      const ratio = async (options: Options) => Math.round((100 * (await cost(provider, talk, options))) / bare) / 100;
      row[`after ${talk} reads`] = await ratio({});
      if (talk === 25) row["no shedding"] = await ratio({ settings: { toolflow: { shed: { enabled: false } } } });
    }
    rows[provider] = row;
  }
  console.table(rows);
}

async function readOnly(): Promise<void> {
  const pi = await openTaskPi();
  await pi.play("/toolflow phase review");
  const clock = clockHooks(pi.extensions);
  const rows: Record<string, object> = {};
  for (const command of ["cat notes.md", "rm notes.md", "python3 -m this"]) {
    const times = [];
    for (let run = 0; run < RUNS; run++) {
      clock.ms = 0;
      await pi.play("Go on", bash(command));
      times.push(clock.ms);
    }
    rows[command] = { "all hooks in Review, ms": rounded(median(times)) };
  }
  console.table(rows);
  await pi.close();
}

await costs();
await readOnly();
