import assert from "node:assert/strict";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createCli } from "../dev/testkit/cli.ts";
import { ARCHIVE, buildLog, failingRun } from "../dev/testkit/logs.ts";
import { open } from "./support/project.js";

const LOG = buildLog("unit", 300);

test("the off switch leaves results and the project alone", async (t) => {
  const pi = await open(t, { settings: { toolflow: { dehydrate: { enabled: false } } } });
  assert.ok((await pi.run(LOG)).text.startsWith(LOG));
  assert.ok(!existsSync(join(pi.cwd, ".pi")));
});

test("problems are named once, as inert text, and the rest of the settings hold", async (t) => {
  const dehydrate = { enabled: "no", "\u001b[2Jcolour": 1, keep: ["^ok 77 "] };
  const pi = await open(t, { settings: { toolflow: { dehydrate } } });
  for (let run = 0; run < 2; run++) assert.match((await pi.run(LOG)).text, /^L77:\nok 77 /m);
  assert.equal(pi.notices.length, 1);
  assert.match(pi.notices[0], /toolflow\.dehydrate\.enabled: invalid type/);
  assert.match(pi.notices[0], /toolflow\.dehydrate\.colour: unknown field/);
});

test("a project's settings count only when it is trusted, saved with a BOM and CRLF or not", async () => {
  const cli = createCli();
  mkdirSync(join(cli.cwd, ".pi"));
  const text = JSON.stringify({ toolflow: { dehydrate: { enabled: false } } }, null, 2);
  writeFileSync(join(cli.cwd, ".pi/settings.json"), `\ufeff${text.replaceAll("\n", "\r\n")}`);
  const isDigested = async (trust) => {
    await cli.print(trust, failingRun(cli.cwd, "job"));
    return ARCHIVE.test(cli.requests().at(-1).at(-1).content[0].text);
  };
  assert.deepEqual([await isDigested("--no-approve"), await isDigested("--approve")], [true, false]);
});
