// Times routing beside Pi's own ranker, the one behind tool_search, on the same catalogs and prompts.
// `node bench/routing.ts [CATALOG.json]` repeats that list of MCP tools, or the tests' own, up to each size.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { searchCatalog } from "@earendil-works/pi-codemode/discovery";
import { createEngine } from "../../pkg-js/engine.ts";
import { CATALOG, type CatalogTool, fullName, install } from "../testkit/catalog.ts";
import { openPi } from "../testkit/pi.ts";
import { clockHooks, median, millisecondsOf, rounded } from "./measure.ts";

const file = process.argv[2];
const base: CatalogTool[] = file ? JSON.parse(readFileSync(file, "utf8")) : CATALOG;
const prompts: string[] = readFileSync(new URL("../../tests/routing/cases.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line).task);

function catalogOf(size: number): CatalogTool[] {
  const identifier = (text: string) => text.replace(/\W/g, "_");
  return Array.from({ length: size }, (_, at) => {
    const [tool, copy] = [base[at % base.length] as CatalogTool, Math.floor(at / base.length)];
    return { ...tool, name: identifier(tool.name), server: identifier(tool.server) + (copy ? `_${copy}` : "") };
  });
}

const requestOf = (text: string) => ({ text, startsAfresh: true });

function indexed(tools: CatalogTool[]) {
  const router = createEngine(undefined).router("null");
  router.update({
    catalog: tools.map(({ server, name, description, inputSchema }) => ({
      name: fullName(`${server}/${name}`),
      server: `mcp__${server}`,
      serverDescription: "",
      description,
      parameters: JSON.stringify(inputSchema),
      exposure: "direct",
    })),
  });
  return router;
}

const FIRST = {
  toolflow(tools: CatalogTool[], text: string) {
    const router = indexed(tools);
    router.update({ route: requestOf(text) });
    router.free();
  },
  pi(tools: CatalogTool[], text: string) {
    const namespaces = [...new Set(tools.map(({ server }) => server))].map((name) => ({ name }));
    searchCatalog(
      {
        tools: tools.map((tool) => ({ ...tool, inputSchema: { ...tool.inputSchema }, namespace: tool.server })),
        namespaces,
      },
      text,
      12,
    );
  },
};
type Ranker = keyof typeof FIRST;

/** In a new process, where nothing is compiled yet and ToolFlow's module is still on disk. */
function cold(ranker: Ranker, size: number): number {
  const env = { ...process.env, COLD: `${ranker} ${size}` };
  return median([1, 2, 3].map(() => Number(execFileSync(process.execPath, process.argv.slice(1), { env }))));
}

async function timeEach(texts: string[], work: (text: string) => unknown): Promise<number[]> {
  const times = [];
  for (const text of texts) times.push(await millisecondsOf(() => work(text)));
  return times.sort((a, b) => a - b);
}

/** The time in all of ToolFlow's hooks for a prompt that the model answers with no call. */
async function hooks(size: number): Promise<number> {
  const pi = await openPi({ extensions: [(api) => install(api, catalogOf(size))] });
  const clock = clockHooks(pi.extensions);
  const times = [];
  for (const text of prompts.slice(0, 60)) {
    clock.ms = 0;
    await pi.ask(text);
    times.push(clock.ms);
  }
  await pi.close();
  return rounded(median(times));
}

if (process.env.COLD) {
  const [ranker, size] = process.env.COLD.split(" ");
  const tools = catalogOf(Number(size));
  console.log(await millisecondsOf(() => FIRST[ranker as Ranker](tools, "why is the deploy job red on my branch")));
} else {
  const rows: Record<string, object> = {};
  for (const size of [200, 1000, 5000]) {
    const tools = catalogOf(size);
    const first = async (ranker: Ranker) =>
      median(await timeEach(prompts.slice(0, 11), (text) => FIRST[ranker](tools, text)));
    const [ours, theirs] = [await first("toolflow"), await first("pi")];
    const router = indexed(tools);
    const warm = await timeEach([...prompts, ...prompts], (text) => router.update({ route: requestOf(text) }));
    rows[`${size} tools`] = {
      "warm ms": rounded(median(warm)),
      "warm p95": rounded(warm[Math.floor(warm.length * 0.95)] ?? Number.NaN),
      "first ms": rounded(ours),
      "Pi ms": rounded(theirs),
      "first/Pi": rounded(ours / theirs),
      "new process": rounded(cold("toolflow", size)),
      "Pi, new process": rounded(cold("pi", size)),
      "all hooks ms": await hooks(size),
    };
  }
  console.table(rows);
  console.log(
    `All hooks for a prompt below the threshold: ${await hooks(0)} ms with no extra tool, ${await hooks(10)} ms with 10.`,
  );
}
