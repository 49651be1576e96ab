// Pi's own `pi install`, outside the checkout, from each kind of source.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { contentText } from "@earendil-works/pi-ai";
import { createCli } from "../dev/testkit/cli.ts";
import { ARCHIVE, buildLog, FAILURE, failingRun } from "../dev/testkit/logs.ts";
import { PACKAGE, scratchFolder } from "../dev/testkit/pi.ts";

const MODULE = "pkg-js/wasm/toolflow_bg.wasm";
const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });

/** The files that a commit of the working tree would hold. */
function copyOfWorkingTree() {
  const copy = scratchFolder("toolflow");
  const files = run(PACKAGE, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files.filter((file) => file && existsSync(join(PACKAGE, file)))) {
    cpSync(join(PACKAGE, file), join(copy, file));
  }
  return copy;
}

async function checkInstall(source) {
  // A user has no Rust. Here each build tool leaves a trace and fails.
  const tools = scratchFolder("tools");
  const trace = join(tools, "trace");
  for (const tool of ["cargo", "rustc", "rustup", "wasm-pack", "wasm-bindgen", "micromamba"]) {
    writeFileSync(join(tools, tool), `#!/bin/sh\necho ${tool} >> '${trace}'\nexit 1\n`, { mode: 0o755 });
  }
  const env = { PATH: tools + delimiter + process.env.PATH, npm_config_audit: "false" };
  const cli = createCli({ packages: [], env });
  const install = await cli.bare("install", source);
  assert.equal(install.status, 0, install.stdout + install.stderr);

  const { status, stdout, stderr } = await cli.print(failingRun(cli.cwd, "build"), "/toolflow logs");
  assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
  const sent = contentText(cli.requests().at(-1).at(-1).content);
  const log = buildLog("build", 300);
  assert.ok(sent.includes(FAILURE) && sent.length < log.length, sent);
  assert.equal(readFileSync(join(cli.cwd, ARCHIVE.exec(sent)[0]), "utf8"), log);
  assert.match(stdout, /^300\tok 300 - build step passes$/m, "the viewer, which loads late, is installed too");
  assert.ok(!existsSync(trace), "a build tool ran");
  return readdirSync(cli.agentDir, { recursive: true });
}

function assertLean(installed) {
  assert.equal(installed.filter((path) => path.endsWith(MODULE)).length, 1);
  const dependencies = installed.filter((path) => /node_modules\/(?!toolflow\/).*package\.json$/.test(path));
  assert.deepEqual(dependencies, []);
}

test("the package has no script that npm runs on install", () => {
  const { scripts } = JSON.parse(readFileSync(join(PACKAGE, "package.json"), "utf8"));
  assert.deepEqual(
    Object.keys(scripts).filter((name) => /^(pre|post)?(install|prepare|pack)$|^prepublish$/.test(name)),
    [],
  );
});

test("installed from npm pack's tarball, it digests a log", async () => {
  const folder = scratchFolder("pack");
  const [{ filename, files }] = JSON.parse(run(PACKAGE, "npm", "pack", "--json", "--pack-destination", folder));
  const paths = files.map(({ path }) => path);
  assert.ok(paths.includes(MODULE));
  assert.deepEqual(
    paths.filter((path) => /^(src|target|tests|wasm-tests|testkit|scripts)\//.test(path)),
    [],
  );
  assertLean(await checkInstall(`npm:toolflow@file:${join(folder, filename)}`));
});

test("installed from a git URL, it digests a log", async (t) => {
  const repository = copyOfWorkingTree();
  const settings = ["user.name=test", "user.email=test@example.invalid", "commit.gpgsign=false"];
  const git = (...args) => run(repository, "git", ...settings.flatMap((setting) => ["-c", setting]), ...args);
  git("init");
  git("add", ".");
  git("commit", "-m", "Copy the working tree");
  git("repack", "-ad");
  git("update-server-info");

  // Git can clone from a server of plain files.
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://127.0.0.1").pathname.replace(/^\/owner\/toolflow(\.git)?/, "");
    const body = await readFile(join(repository, ".git", path)).catch(() => undefined);
    response.writeHead(body ? 200 : 404).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  assertLean(await checkInstall(`http://127.0.0.1:${server.address().port}/owner/toolflow.git`));
});

test("installed from a folder, it digests a log", async () => {
  const folder = copyOfWorkingTree();
  const before = readdirSync(folder, { recursive: true });
  await checkInstall(folder);
  assert.deepEqual(readdirSync(folder, { recursive: true }), before);
});
