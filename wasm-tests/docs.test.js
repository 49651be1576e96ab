// Holds the manual against the code.
import assert from "node:assert/strict";
import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join, normalize } from "node:path";
import { test } from "node:test";
import { openPi, PACKAGE } from "../dev/testkit/pi.ts";
import { BUILTIN_SLASH_COMMANDS } from "../node_modules/@earendil-works/pi-coding-agent/dist/core/slash-commands.js";
import { createEngine } from "../pkg-js/engine.ts";

const read = (path) => readFileSync(join(PACKAGE, path), "utf8");
const PAGES = new Map(globSync(["*.md", "docs/*.md"], { cwd: PACKAGE }).map((path) => [path, read(path)]));
const MANUAL = [...PAGES.values()].join("\n");
const CODE = globSync(["src/**/*.rs", "pkg-js/**/*.ts"], { cwd: PACKAGE }).map(read).join("\n");
const found = (text, pattern) => [...new Set([...text.matchAll(pattern)].map(([, name]) => name))];
const SCHEMA = JSON.parse(read("settings.schema.json"));

/** Every setting's path, such as `toolflow.guard.keepDays`, with its default. */
function settingsOf(node, path = "", settings = new Map(), fallback = undefined) {
  for (const part of [node, ...(node.anyOf ?? [])]) {
    if (part.$ref) settingsOf(SCHEMA.$defs[part.$ref.split("/").at(-1)], path, settings, fallback);
    for (const inner of [part.items, part.additionalProperties]) if (inner) settingsOf(inner, `${path}*.`, settings);
    for (const [key, inner] of Object.entries(part.properties ?? {})) {
      settings.set(path + key, fallback?.[key] ?? inner.default);
      settingsOf(inner, `${path}${key}.`, settings, settings.get(path + key));
    }
  }
  return settings;
}
const SETTINGS = settingsOf(SCHEMA);

test("the commands that the manual lists are those that exist, and it names no others", async (t) => {
  const pi = await openPi();
  t.after(pi.close);
  await pi.ask("/toolflow help");
  const subcommands = ["help", ...found(pi.notices[0], /^\/toolflow (\w+)/gm)];
  const commands = [...pi.extensions[0].commands.keys()];
  const listed = PAGES.get("docs/commands.md");
  assert.deepEqual(found(listed, /^`\/toolflow (\w+)/gm).sort(), subcommands.toSorted());
  assert.deepEqual(found(listed, /^`\/([\w-]+)/gm).sort(), commands.toSorted());

  const unknown = (names, known) => names.filter((name) => !known.includes(name));
  assert.deepEqual(unknown(found(MANUAL + CODE, /\/toolflow ([a-z]+)\b(?=[` .,]*(?:`|<|\[))/g), subcommands), []);
  const others = ["minimal-toolcall-doctor", ...BUILTIN_SLASH_COMMANDS.map(({ name }) => name)];
  assert.deepEqual(unknown(found(MANUAL, /`\/([a-z][a-z-]+)[` ]/g), [...commands, ...others]), []);
  const { scripts } = JSON.parse(read("package.json"));
  assert.deepEqual(unknown(found(MANUAL, /^`?npm run ([\w:]+)/gm), Object.keys(scripts)), []);
});

test("the manual names every setting, and neither it nor a message names one that does not exist", () => {
  const pages = ["settings", "routing", "terminal"].map((page) => PAGES.get(`docs/${page}.md`)).join();
  const isNamed = (path) => new RegExp(`[\`."]${path.split(".").at(-1)}[\`."]`).test(pages);
  assert.ok(SETTINGS.has("toolflow.dehydrate.archive.maxAgeDays"));
  assert.deepEqual(
    [...SETTINGS.keys()].filter((path) => !isNamed(path)),
    [],
  );
  const named = found(MANUAL + CODE, /(?<![/\w])(toolflow(?:\.[a-z]\w+)+)(?=[` ])/g);
  assert.deepEqual(
    named.filter((path) => !SETTINGS.has(path)),
    [],
  );
});

test("the defaults in the settings' tables are the engine's", () => {
  let compared = 0;
  for (const section of PAGES.get("docs/settings.md").split(/^## /m)) {
    const parent = /^Under `(toolflow[.\w]*)`/m.exec(section)?.[1];
    for (const [, key, shown] of section.matchAll(/^`([\w.]+)` \| (.+?) \|/gm)) {
      assert.ok(SETTINGS.has(`${parent}.${key}`), `${parent}.${key}`);
      const literal = /^`(.+)`$/.exec(shown)?.[1] ?? /^[\d,]+$/.exec(shown)?.[0].replaceAll(",", "");
      if (literal === undefined) continue;
      assert.deepEqual(JSON.parse(literal), SETTINGS.get(`${parent}.${key}`), key);
      compared++;
    }
  }
  assert.ok(compared > 25);
});

test("every example of settings is valid", () => {
  const examples = found(MANUAL, /^```json\n(\{.*?)^```/gms).map((text) => JSON.parse(text));
  assert.ok(examples.length > 4);
  for (const { toolflow, toolRouter } of examples) {
    const engine = createEngine(toolflow);
    const problems = [
      ...engine.configuration().problems,
      ...engine.router(JSON.stringify(toolRouter ?? null)).report({}).problems,
    ];
    assert.deepEqual(
      problems.filter((problem) => !/installed/.test(problem)),
      [],
    );
  }
});

test("the README and the manual stay short", () => {
  const pages = [...PAGES].filter(([page]) => page === "README.md" || page.startsWith("docs"));
  const words = pages.flatMap(([, text]) => text.match(/\S+/g)).length;
  assert.ok(words < 12_000, `${words} words`);
});

test("every link leads somewhere, and the README to every page", () => {
  const slug = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  const broken = [...PAGES].flatMap(([page, text]) =>
    found(text, /\]\((?!https:)([^)\s]+)\)/g).flatMap((link) => {
      const [file, anchor] = link.split("#");
      const path = file ? normalize(join(dirname(page), file)) : page;
      const exists = anchor
        ? found(read(path), /^#+ (.+)/gm)
            .map(slug)
            .includes(anchor)
        : existsSync(join(PACKAGE, path));
      return exists ? [] : `${page}: ${link}`;
    }),
  );
  assert.deepEqual(broken, []);
  const pages = [...PAGES.keys()].filter((page) => page.startsWith("docs"));
  assert.deepEqual(
    pages.filter((page) => !PAGES.get("README.md").includes(`(${page})`)),
    [],
  );
});
