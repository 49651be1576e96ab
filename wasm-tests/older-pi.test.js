// A real Pi that is too old, installed once outside the checkout.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { contentText } from "@earendil-works/pi-ai";
import { cachedPackage } from "../dev/scripts/cached-package.ts";
import { createCli, noticesOf } from "../dev/testkit/cli.ts";
import { buildLog, failingRun } from "../dev/testkit/logs.ts";

const VERSION = "1.10.0";
const MESSAGE = `ToolFlow needs Pi 1.11 or later, and this is Pi ${VERSION}. It is off until you update Pi.`;
const installedIn = cachedPackage(`@earendil-works/pi-coding-agent@${VERSION}`);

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
