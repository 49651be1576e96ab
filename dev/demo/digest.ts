// Has a scripted model run the tests of demo/project in a real Pi, without ToolFlow and with it.
import { styleText } from "node:util";
import { contentText } from "@earendil-works/pi-ai";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { openPi, PACKAGE } from "../testkit/pi.ts";
import { conclude, copyOf, grouped, show } from "./show.ts";

const COMMAND = "npm test";
/** Lines shown from each end of Pi's own output. */
const EDGE = 10;
const isFull = process.argv.includes("--full");

/** The command's result, as it stands in the next request to the model. */
async function sentToModel(packages: string[]): Promise<string> {
  const pi = await openPi({ cwd: copyOf(), packages });
  await pi.bash(COMMAND);
  await pi.close();
  const result = pi.requests.at(-1)?.findLast((message) => message.role === "toolResult");
  if (!result) throw new Error("The model was sent no result.");
  return contentText(result.content);
}

function abridged(text: string): string {
  const lines = text.split("\n");
  if (isFull || lines.length <= 2 * EDGE) return text;
  const note = `[The demo hides ${lines.length - 2 * EDGE} lines here that the model got. See them with: npm run demo -- --full]`;
  return [...lines.slice(0, EDGE), styleText("yellow", note), ...lines.slice(-EDGE)].join("\n");
}

const sizeOf = (sent: string) => `${grouped(sent.split("\n").length)} lines, ${grouped(countTokens(sent))} tokens`;

export async function showDigest(): Promise<void> {
  console.log(`1. A digest. A scripted model runs \`${COMMAND}\` in a real Pi. This is what it is sent.`);
  const plain = await sentToModel([]);
  show(`Without ToolFlow: ${sizeOf(plain)}`, abridged(plain));
  const digest = await sentToModel([PACKAGE]);
  show(`With ToolFlow: ${sizeOf(digest)}`, digest);

  const [before, after] = [countTokens(plain), countTokens(digest)];
  const saved = Math.floor(100 * (1 - after / before));
  conclude(`${grouped(before)} tokens became ${grouped(after)}: ${saved}% fewer (o200k_base).`);
}
