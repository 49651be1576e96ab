// A real Pi that is too old, installed once outside the checkout.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { contentText } from "@earendil-works/pi-ai";
import { cache } from "../scripts/toolchain.ts";
import { createCli, noticesOf } from "../testkit/cli.ts";
import { buildLog, failingRun } from "../testkit/logs.ts";

const VERSION = "1.10.0";
const MESSAGE = `ToolFlow needs Pi 1.11 or later, and this is Pi ${VERSION}. It is off until you update Pi.`;
const installedIn = join(cache, `pi-${VERSION}`);

before(() => {
  const complete = join(installedIn, "complete");
  if (existsSync(complete)) return;
  const options = ["--prefix", installedIn, "--ignore-scripts", "--no-audit", "--loglevel=error"];
  execFileSync("npm", ["install", ...options, `@earendil-works/pi-coding-agent@${VERSION}`]);
  writeFileSync(complete, "");
});

test("an older Pi gets one message, and works as it does without ToolFlow", async () => {
  const cli = createCli({ installedIn });
  const outcome = await cli.print(failingRun(cli.cwd, "build"), "Thanks.");
  assert.deepEqual(outcome, { stdout: "Done.\n", stderr: `${MESSAGE}\n`, status: 0 });
  assert.ok(contentText(cli.requests()[1].at(-1).content).startsWith(buildLog("build", 300)));
  assert.ok(!existsSync(join(cli.cwd, ".pi")));
});

test("with a UI, the message is one notice", async () => {
  assert.deepEqual(noticesOf(await createCli({ installedIn }).rpc(["Hello.", "Thanks."])), [MESSAGE]);
});
