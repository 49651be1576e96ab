// The model reads its way through ToolFlow's own engine, without ToolFlow and with it.
import { globSync, statSync } from "node:fs";
import { join } from "node:path";
import { contentText } from "@earendil-works/pi-ai";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { openPi, PACKAGE } from "../testkit/pi.ts";
import { conclude, copyOf, grouped, show } from "./show.ts";

const FILES = 60;
const LEAST_BYTES = 6000;
const SHOWN_LINES = 8;

/** The tool results in the last request. */
async function resultsSent(packages: string[]): Promise<string[]> {
  const cwd = copyOf(join(PACKAGE, "src"));
  const pi = await openPi({ cwd, packages });
  const paths = globSync("**/*.rs", { cwd })
    .filter((path) => statSync(join(cwd, path)).size >= LEAST_BYTES)
    .sort()
    .slice(0, FILES);
  await pi.ask(
    "Get to know this code.",
    paths.map((path) => ({ tool: "read", input: { path } })),
  );
  await pi.close();
  return (pi.requests.at(-1) ?? []).flatMap((it) => (it.role === "toolResult" ? contentText(it.content) : []));
}

export async function showShed(): Promise<void> {
  console.log(`\n2. A shed. The model reads ${FILES} source files, one after another.`);
  const [whole, shed] = [await resultsSent([]), await resultsSent([PACKAGE])];
  const stub = shed.find((text) => !whole.includes(text));
  if (!stub) throw new Error("Nothing was shed.");
  show("What stands in the old reads' place", [...stub.split("\n").slice(0, SHOWN_LINES), "…"].join("\n"));
  const [before, after] = [whole, shed].map((results) => grouped(countTokens(results.join("\n"))));
  conclude(`The last request holds ${after} tokens of results, where Pi alone sends ${before}.`);
}
