// Masking in a real Pi. Every secret is made up, and those in a provider's form are put together at run time.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import * as sdk from "@earendil-works/pi-coding-agent";
import { createCli } from "../dev/testkit/cli.ts";
import { agentDir, openPi, scratchFolder } from "../dev/testkit/pi.ts";
import { project, put } from "../dev/testkit/tasks.ts";
import { trapNext } from "./support/trap.js";

const madeUp = (bytes = 9) => `k7${randomBytes(bytes).toString("hex")}`;
const PASSWORD = madeUp();
const TOKEN = ["ghp", madeUp(17)].join("_");
const PLACEHOLDER = /MASKED_[A-Z_]+_[a-z]{12}/;
const FILES = { ".env": `PORT=3000\nDB_PASSWORD=${PASSWORD}\n`, "app.toml": `port = 1\r\ngithub = "${TOKEN}"\r\n` };

async function open(t, { files, ...options } = {}) {
  const pi = await openPi({ cwd: options.cwd ?? project({ ...FILES, ...files }), ...options });
  t.after(pi.close);
  return {
    ...pi,
    file: (name) => fs.readFileSync(join(pi.cwd, name), "utf8"),
    read: async (path) => (await pi.call("read", { path })).text,
    leaks: (...values) =>
      values.filter((it) => JSON.stringify([pi.session.sessionManager.getEntries(), pi.requests]).includes(it)),
  };
}

test("files keep their values through a write, an edit and a command, and no copy is stored", async (t) => {
  const pi = await open(t, { settings: { toolflow: { debug: true } } });
  const seen = await pi.read("app.toml");
  assert.match(seen, /github = "MASKED_GITHUB_TOKEN_[a-z]{12}"/);
  const [token] = PLACEHOLDER.exec(seen);
  await pi.call("write", { path: "app.toml", content: seen.replace("1", "2") });
  await pi.call("edit", { path: "app.toml", edits: [{ oldText: `github = "${token}"`, newText: `gh = "${token}"` }] });
  assert.equal(pi.file("app.toml"), `port = 2\r\ngh = "${TOKEN}"\r\n`);

  const [password] = PLACEHOLDER.exec((await pi.bash("cut -d= -f2 .env")).text);
  const failed = await pi.bash(`seq -f 'ok %g' 300; sh -c 'echo "error: ${password} was refused"; exit 1'`);
  assert.ok(failed.details.toolflow.digest && failed.text.includes(`error: ${password} was refused`));
  assert.match((await pi.bash(`echo ${password} > .env`)).text, /guard refused/);
  await pi.ask("/toolflow stats");

  assert.deepEqual(pi.leaks(PASSWORD, TOKEN), []);
  assert.deepEqual(
    pi.notices.filter((it) => /masked/.test(it)).map((it) => /masked (\w+)/.exec(it)[1]),
    ["GITHUB_TOKEN", "DB_PASSWORD"],
  );
  assert.equal(JSON.stringify(pi.requests.at(-1)).match(/stand for secrets/g).length, 1);
  for (const name of ["debug.log", "placeholder-key.json"]) {
    assert.ok(!fs.readFileSync(join(agentDir, "toolflow", name), "utf8").includes(PASSWORD));
  }
});

test("a digest of the whole log is masked, and reset leaves no copy of that log", async (t) => {
  const unknown = madeUp();
  const log = `${"ok - fine\n".repeat(1500)}error: cannot reach db://app:${unknown}@db\n${"ok - fine\n".repeat(6000)}${PASSWORD}\n`;
  const pi = await open(t, { files: { "job.sh": `cat <<'END'\n${log}END\nexit 1\n` } });
  assert.match((await pi.bash("sh job.sh")).text, /cannot reach db:\/\/app:MASKED_URL_PASSWORD_/);
  assert.deepEqual(pi.leaks(PASSWORD, unknown), []);
  await pi.ask("/toolflow reset");
  assert.deepEqual(fs.globSync([join(tmpdir(), "pi-bash-*"), join(pi.cwd, ".pi/toolflow/runs/*.log")]), []);
});

test("files of secrets count at any depth, outside the project when named, and as soon as they change", async (t) => {
  const [deep, made, changed, outside] = [madeUp(), madeUp(), madeUp(), madeUp()];
  const elsewhere = scratchFolder();
  put(elsewhere, { ".pgpass": `db:5432:app:me:${outside}\n` });
  const setUp = `mkdir -p new/app; echo SECRET=${made} > new/app/.env.local; echo ${made}`;
  const pi = await open(t, {
    files: { "a/b/c/d/.env": `SECRET=${deep}`, "out.txt": `${deep} ${changed}`, "set-up.sh": setUp },
  });
  await pi.bash("sh set-up.sh");
  put(pi.cwd, { ".env": `DB_PASSWORD=${changed}\n` });
  await pi.bash(`cat out.txt ${elsewhere}/.pgpass`);
  assert.deepEqual(pi.leaks(deep, made, changed, outside), []);
});

test("a placeholder works after a resume, until its value is gone", async (t) => {
  const cwd = project({ ...FILES, "old.txt": ["ghp", madeUp(17)].join("_") });
  const first = await open(t, { cwd, sessionManager: sdk.SessionManager.create(cwd, scratchFolder("sessions")) });
  const seen = (await first.bash("cat .env app.toml")).text;
  const gone = await first.read("old.txt");
  fs.rmSync(join(cwd, "old.txt"));

  const pi = await open(t, {
    cwd,
    sessionManager: sdk.SessionManager.open(first.session.sessionManager.getSessionFile()),
  });
  await pi.call("write", { path: "both.txt", content: seen });
  assert.equal(pi.file("both.txt"), FILES[".env"] + FILES["app.toml"]);
  assert.equal((await pi.bash("cat both.txt")).text, seen);
  assert.match((await pi.call("write", { path: "new.txt", content: gone })).text, /not known any more/);
  assert.ok(!fs.existsSync(join(cwd, "new.txt")));
});

test("a key of version 1 gives the placeholders that it always gave", async (t) => {
  fs.cpSync(
    join(import.meta.dirname, "stored/placeholder-key-1.json"),
    join(agentDir, "toolflow/placeholder-key.json"),
  );
  const pi = await open(t, { files: { ".env": "DB_PASSWORD=m4de-up.Va1ue" } });
  assert.equal(await pi.read(".env"), "DB_PASSWORD=MASKED_DB_PASSWORD_vbjtbnkvhbbd");
});

test("an MCP tool and a script get values, and give placeholders", async (t) => {
  const server = {
    command: process.execPath,
    args: [join(import.meta.dirname, "support/log-server.js")],
    exposure: "direct",
  };
  const extensions = [
    sdk.createMcpExtension(),
    sdk.createCodemodeExtension(),
    (api) => api.registerMcpServer("ci", server),
  ];
  const pi = await open(t, { extensions, files: { [`${PASSWORD}.txt`]: `It is ${TOKEN}` } });
  while (!pi.session.getActiveToolNames().includes("mcp__ci__read_file")) await setTimeout(20);
  const [password] = PLACEHOLDER.exec(await pi.read(".env"));
  assert.match(
    (await pi.call("mcp__ci__read_file", { name: join(pi.cwd, `${password}.txt`) })).text,
    /It is MASKED_GITHUB/,
  );

  pi.session.setActiveToolsByName([...pi.session.getActiveToolNames(), "codemode"]);
  const code = `const { output } = await tools.bash({ command: "cat app.toml; echo ${password}" });
    await tools.write({ path: "copy.txt", content: output }); return output;`;
  await pi.call("codemode", { code });
  assert.equal(pi.file("copy.txt"), `${FILES["app.toml"]}${PASSWORD}\n`);
  assert.deepEqual(pi.leaks(PASSWORD, TOKEN), []);
});

test("the user sees what a ! command prints, and the model does not", async (t) => {
  const pi = await open(t);
  assert.ok((await pi.session.executeBash("cat .env")).output.includes(PASSWORD));
  await pi.ask("Why?");
  assert.match(JSON.stringify(pi.requests), /DB_PASSWORD=MASKED_DB_PASSWORD_.*stand for secrets/);
  assert.deepEqual(pi.leaks(PASSWORD), []);
});

test("a report holds no secret, and tells the model nothing", async (t) => {
  const pi = await open(t);
  await pi.ask("/tool read .env");
  await pi.ask("Hello");
  assert.match(pi.notices.join("\n"), /PORT=3000\nDB_PASSWORD=MASKED_DB_PASSWORD_/);
  assert.doesNotMatch(JSON.stringify(pi.requests), /MASKED_/);
});

test("@file arguments are masked, and the user's own words are not", async () => {
  const cli = createCli({ cwd: project({ ...FILES, "tags.xml": `<file>\n</file>\n${PASSWORD}` }) });
  await cli.print("@.env", "@tags.xml", "@app.toml", "Is db://me:typ3d-by-me@db right?");
  const sent = JSON.stringify(cli.requests());
  assert.deepEqual(
    [PASSWORD, TOKEN, "typ3d-by-me"].map((it) => sent.includes(it)),
    [false, false, true],
  );
});

test("another extension's refusal does not quote a restored value", async (t) => {
  const refuse = (api) =>
    api.on("tool_call", ({ input }) => input.command && { block: true, reason: `No: ${input.command}` });
  const pi = await open(t, { extensions: [refuse] });
  const [password] = PLACEHOLDER.exec(await pi.read(".env"));
  assert.equal((await pi.bash(`echo ${password}`)).text, `No: echo ${password}`);
});

test("a trap while masking leaks nothing and loses nothing", async (t) => {
  const pi = await open(t);
  const seen = await pi.read(".env");
  trapNext("Engine", "secrets");
  assert.equal((await pi.bash("cat .env")).text, seen);
});

test("masking can be switched off, or kept from some files", async (t) => {
  for (const secrets of [{ enabled: false }, { ignorePaths: ["*.toml"] }]) {
    const pi = await open(t, { settings: { toolflow: { secrets } } });
    assert.equal(await pi.read("app.toml"), FILES["app.toml"]);
  }
});
