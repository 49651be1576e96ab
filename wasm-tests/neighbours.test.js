// ToolFlow beside Pi's example extensions, in both orders. Those that start processes are in neighbours-cli.test.js.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { install } from "../dev/testkit/catalog.ts";
import { bash, end, project, put, read, write } from "../dev/testkit/tasks.ts";
import { SECRET } from "./support/guard-project.js";
import { call, example, FILES, ORDERS } from "./support/neighbours.js";
import { extension } from "./support/screens.js";
import { open } from "./support/tasks.js";

const TIDES = "mcp__meteo__get_tides";
const theme = { fg: (_colour, text) => text };

for (const [order, beside] of ORDERS) {
  /** In this process, with enough tools to be routed. */
  async function openBeside(t, other, { ui, ...options } = {}) {
    const statuses = new Map();
    const pi = await open(t, {
      cwd: project(FILES),
      packages: beside(other),
      extensions: [(pi) => install(pi)],
      ui: { theme, setStatus: (key, text) => statuses.set(key, text), ...ui },
      ...options,
    });
    const extras = () => pi.sent.at(-1).tools.filter((name) => name.startsWith("mcp__"));
    const own = () => pi.sent.at(-1).tools.filter((name) => !name.startsWith("mcp__"));
    return { ...pi, statuses, extras, own };
  }

  describe(`loaded ${order}`, () => {
    const USUAL = ["bash", "edit", "mount_tools", "read", "write"];
    const PLANNING = ["bash", "find", "grep", "ls", "mount_tools", "read"];

    for (const first of [[], ["Hello"]]) {
      test(`plan-mode, from prompt ${first.length + 1}: its tools survive routing, and routing its restore`, async (t) => {
        const pi = await openBeside(t, example("plan-mode"));
        for (const prompt of [...first, "/plan"]) await pi.play(prompt);
        const [written, removed] = await pi.play("Use get_tides", write("a", ""), bash("rm notes.md"));
        assert.deepEqual([written.isError, pi.own(), pi.extras()], [true, PLANNING, [TIDES]]);
        assert.match(removed.text, /^Plan mode: command blocked/);

        await pi.play("/plan");
        const [called, refused] = await pi.play("Use get_tides", call(TIDES), bash("rm .env"));
        assert.deepEqual([called.text, pi.own(), pi.extras()], ["ran get_tides", USUAL, [TIDES]]);
        assert.match(refused.text, /guard refused/);
      });
    }

    test("plan-mode: no phase gives back what it took, and it is left with the user's tools", async (t) => {
      const pi = await openBeside(t, example("plan-mode"));
      await pi.play("Hello");
      await pi.play("/plan");
      await pi.play("/toolflow Fix it", end("Plan"));
      assert.ok(!pi.own().some((name) => /edit|write/.test(name)), pi.own().join());
      await pi.play("/plan");
      await pi.play("Go on", write("answer.txt", "42\n"), end("Done"), end("Right"));
      assert.deepEqual([pi.file("answer.txt"), pi.own()], ["42\n", USUAL]);
    });

    for (const [start, stop] of [
      ["/toolflow phase review", ["/toolflow reset"]],
      ["/toolflow Fix it", ["/toolflow reset"]],
      ["/toolflow Fix it", ["/toolflow phase implement", "/toolflow reset"]],
    ]) {
      test(`plan-mode, switched on after ${start}: it outlasts ${stop[0]}, and its end loses no tool`, async (t) => {
        const pi = await openBeside(t, example("plan-mode"));
        for (const prompt of ["Hello", start, "/plan", ...stop]) await pi.play(prompt);
        const [written] = await pi.play("Go on", write("a", ""));
        assert.ok(written.isError && !pi.own().some((name) => /edit|write/.test(name)), pi.own().join());

        await pi.play("/plan");
        await pi.play("Use get_tides", write("a", "1"));
        assert.deepEqual([pi.file("a"), pi.own(), pi.extras()], ["1", USUAL, [TIDES]]);
      });
    }

    test("protected-paths: it blocks its own paths, in a batch too, and the guard the rest", async (t) => {
      const pi = await openBeside(t, example("protected-paths.ts"), {
        settings: { toolflow: { display: { batchToolsEnabled: true } } },
      });
      put(pi.cwd, { "node_modules/a.js": "1" });
      const edits = [{ path: "node_modules/a.js", oldText: "1", newText: "2" }];
      const calls = [
        write("node_modules/a.js", "2"),
        call("edit_files", { edits }),
        write(".env", ""),
        bash("rm .env"),
      ];
      const texts = (await pi.play("/toolflow --quick Fix it", ...calls)).map(({ text }) => text);
      for (const text of texts.slice(0, 2)) assert.match(text, /Path "node_modules\/a.js" is protected/);
      assert.match(texts[3], /guard refused/);
      assert.deepEqual([".env", "node_modules/a.js"].map(pi.file), [SECRET, "1"]);
    });

    test("status-line: its item stands beside the phase's, and outlasts it", async (t) => {
      const pi = await openBeside(t, example("status-line.ts"));
      const [, refused] = await pi.play("/toolflow Fix it", end("Plan"), bash("rm .env"), bash("true"));
      assert.match(refused.text, /guard refused/);
      assert.deepEqual(Object.fromEntries(pi.statuses), {
        "status-demo": "✓ Turn 4 complete",
        toolflow: "⌬ Implement · paused",
      });
      await pi.play("/toolflow reset");
      assert.deepEqual([...pi.statuses.values()].filter(Boolean), ["✓ Turn 4 complete"]);
    });

    test("an extension's own summary is kept, and the task's state follows it within the run", async (t) => {
      const summariser = extension(`export default (pi) => pi.on("session_before_compact", ({ preparation }) =>
        ({ compaction: { ...preparation, summary: "Their summary." } }))`);
      const cwd = project({ ...FILES, "long.txt": "A line of some length.\n".repeat(2000) });
      const compaction = { keepRecentTokens: 10, reserveTokens: 990_000 };
      const pi = await openBeside(t, summariser, { cwd, settings: { compaction } });
      await pi.play(
        "/toolflow Make it 42",
        end("Steps: write 42"),
        read("long.txt"),
        read("notes.md"),
        read("notes.md"),
      );
      const compacted = pi.sent.filter(({ text }) => text.includes("Their summary."));
      assert.ok(compacted.length >= 2);
      for (const { text } of compacted) {
        assert.match(text, /Their summary.*Make it 42.*Steps: write 42.*phase: Implement/s);
      }
      assert.equal(compacted[0].text.match(/phase: Implement/g).length, 1);
    });
  });
}
