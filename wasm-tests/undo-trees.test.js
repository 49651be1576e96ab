// Undo on generated trees and histories, in a real Pi.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { bash, git, project, put, write } from "../dev/testkit/tasks.ts";
import { chance, opaque, open, snapshot } from "./support/tasks.js";

const NAMES = ["a", "b", "c d", "é日本", ":x", "-n", "*", "two\nlines", "q.txt"].map((name) =>
  Buffer.from(name).toString("latin1"),
);
if (process.platform === "linux") NAMES.push("not\xffutf8");
const CONTENTS = ["", "one\n", "two\n", "crlf\r\nmixed\n", "\xef\xbb\xbfbom", "\0\xff\x01", "$Id$\n"];

/** Writes, deletes, moves and re-modes files, links and folders, each over whatever is there. */
function churn(cwd, { pick, below }, times) {
  const at = (path) => Buffer.concat([Buffer.from(`${cwd}/`), Buffer.from(path, "latin1")]);
  const stats = (path) => fs.lstatSync(at(path), { throwIfNoEntry: false });
  function remove(path) {
    if (!stats(path)?.isDirectory()) return stats(path) && fs.unlinkSync(at(path));
    for (const name of fs.readdirSync(at(path), "latin1")) remove(`${path}/${name}`);
    fs.rmdirSync(at(path));
  }
  for (let left = times; left > 0; left--) {
    let path = pick(NAMES);
    for (let depth = below(3); depth > 0; depth--) {
      if (!stats(path)?.isDirectory()) {
        remove(path);
        fs.mkdirSync(at(path));
      }
      path += `/${pick(NAMES)}`;
    }
    const action = pick(["write", "write", "write", "link", "folder", "delete", "mode", "mode"]);
    if (action === "mode" && stats(path) && !stats(path).isSymbolicLink()) {
      fs.chmodSync(at(path), pick(stats(path).isFile() ? [0o600, 0o755, 0o644, 0o700, 0o664] : [0o700, 0o755, 0o775]));
      continue;
    }
    if (action !== "write" || !stats(path)?.isFile()) remove(path);
    if (action === "link") fs.symlinkSync(pick(["a", "../b", "nowhere", "."]), at(path));
    else if (action === "folder") fs.mkdirSync(at(path));
    else if (action !== "delete") fs.writeFileSync(at(path), pick(CONTENTS), "latin1");
  }
}

test("undo and redo are exact on generated trees", async (t) => {
  for (let seed = 1; seed <= 10; seed++) {
    const random = chance(seed);
    const cwd = project({ ".gitattributes": "* text=auto eol=crlf ident\n" }, seed % 2 === 0);
    const execute = async () => ({ content: [], details: churn(cwd, random, 30) });
    const tool = { name: "churn", label: "", description: "", parameters: { type: "object", properties: {} }, execute };
    const pi = await open(t, { cwd, customTools: [tool] });
    churn(cwd, random, 30);
    const states = [snapshot(cwd)];
    while (states.length < 3) {
      await pi.play("Go on", { tool: "churn", input: {} });
      states.push(snapshot(cwd));
    }
    for (const [at, command] of ["undo", "undo", "redo", "redo", "undo"].entries()) {
      await pi.play(`/${command} --yes`);
      assert.deepEqual(snapshot(cwd), states[[1, 0, 1, 2, 1][at]], `seed ${seed}, step ${at}: ${pi.notices.at(-1)}`);
    }
  }
});

test("however the agent and the user take turns, no line of the user's is lost", async (t) => {
  const names = ["a", "b", "new", "data/ignored"];
  for (let seed = 1; seed <= 8; seed++) {
    const { pick, below } = chance(seed);
    const text = (name) => Array.from({ length: 12 }, (_, line) => `user ${name} ${line}\n`).join("");
    const cwd = project({ a: text("a"), b: text("b"), ".gitignore": "data/\n" });
    put(cwd, { "data/ignored": text("ignored") });
    const pi = await open(t, { cwd });
    const linesOf = (path) => (fs.existsSync(path) ? (fs.readFileSync(path, "utf8").match(/.+\n/g) ?? []) : []);
    const everything = () => names.flatMap((name) => linesOf(join(cwd, name)));
    const users = new Set(everything());
    const edited = (name, line) => {
      const lines = linesOf(join(cwd, name));
      return { removed: lines.splice(below(lines.length + 1), below(2), line), content: lines.join("") };
    };

    for (let step = 0; step < 10; step++) {
      const name = pick(names);
      if (below(5) < 2) {
        const { removed, content } = edited(name, `user ${step}\n`);
        put(cwd, { [name]: content });
        users.add(`user ${step}\n`).delete(removed[0]);
        if (below(3) === 0) git(cwd, "commit", "-qam", "Mine", "--allow-empty");
        continue;
      }
      const { content } = edited(name, `agent ${step}\n`);
      const rewrite = `mkdir -p data; printf '${content}' > ${name}`;
      const command = pick([rewrite, rewrite, rewrite, `rm -f ${name}`, "git reset -q --hard", "git clean -qfdx"]);
      await pi.play("Go on", pick([write(name, content), bash(command), opaque(command)]));
    }
    do await pi.play("/undo --yes");
    while (!pi.notices.at(-1).startsWith("There is nothing"));

    // After a conflict the file stays, and its earlier version is named.
    const said = pi.notices.join("\n");
    await pi.play("/toolflow displaced");
    const copies = [...pi.notices.at(-1).matchAll(/^ {2}(.+)$/gm)].flatMap(([, path]) => linesOf(path));
    assert.deepEqual([...users.difference(new Set([...everything(), ...copies]))], [], `seed ${seed}: ${said}`);
    const agents = names.filter((name) => linesOf(join(cwd, name)).some((line) => line.startsWith("agent")));
    const isExplained = (name) =>
      said.includes("Not taken back") || git(cwd, "log", "-p", "--", name).includes("+agent");
    assert.ok(agents.every(isExplained), `seed ${seed}: ${said}`);
  }
});
