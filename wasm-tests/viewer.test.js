// The viewer of `/toolflow logs`, on the screen of a real Pi.
import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { contentText } from "@earendil-works/pi-ai";
import { createCli } from "../dev/testkit/cli.ts";
import { ARCHIVE, buildLog, FAILURE, failingRun } from "../dev/testkit/logs.ts";
import { openTerminal } from "../dev/testkit/tmux.ts";

/** On 24 rows, the viewer shows 22 of the log. */
async function openViewer(t, log, options = {}) {
  const terminal = await openTerminal(options);
  t.after(terminal.close);
  await terminal.ask(failingRun(terminal.cli.cwd, "build", log));
  terminal.submit("/toolflow logs");
  await terminal.waitFor(/^sh build\.sh +L1-/);
  const after = (typed, expected) => {
    terminal.type(typed);
    return terminal.waitFor(expected);
  };
  return { ...terminal, after };
}

const topAt = (line) => new RegExp(`^.* L${line}-\\d+ of \\d+\n *${line} `);

test("the viewer moves, searches and closes, unseen by the model", async (t) => {
  const others = {
    30: FAILURE,
    100: "a Needle here",
    101: "two: \x1b[32mnee\x1b[0mdle, needle",
    400: "last\tneedle (.*)",
  };
  const { cli, after, type, press, waitFor, capture, ask } = await openViewer(t, buildLog("build", 500, others));

  await t.test("arrows, paging keys and the keys of less", async () => {
    const moves = { Down: 2, j: 3, Up: 2, k: 1, PageDown: 23, Space: 45, f: 67, "C-f": 89, PageUp: 67, b: 45 };
    const more = { "C-b": 23, d: 34, "C-d": 45, u: 34, "C-u": 23, End: 479, Home: 1, G: 479, g: 1, ">": 479, "<": 1 };
    for (const [key, line] of Object.entries({ ...moves, ...more })) {
      press(key);
      assert.match(await waitFor(topAt(line)), new RegExp(`^ *${line} ok ${line} - build`, "m"), key);
    }
    await after("Gjjk", topAt(478));
    await after("gkkj", topAt(2));
  });

  await t.test("the mouse wheel", async () => {
    await after("g", topAt(1));
    await after("\x1b[<65;10;10M", (screen) => /^.* L([2-9]|\d\d)-/.test(screen));
    await after("\x1b[<64;10;10M".repeat(10), topAt(1));
  });

  await t.test("going to a line, as a digest cites it", async () => {
    assert.match(await after(":L200\r", topAt(197)), /^200 ok 200 /m);
    assert.ok((await after("30g", topAt(27))).includes(`\n 30 ${FAILURE}\n`));
    await after(":501\r", "Give a line from 1 to 500.");
    await after(":L300-310\r", topAt(297));
  });

  await t.test("search", async () => {
    // The current match is in reverse video, and the others are underlined.
    const styled = (code) => new RegExp(`^(.*?)\x1b\\[(?:\\d+;)*${code}(?:;\\d+)*m(?:\x1b\\[[\\d;]*m)*needle`, "im");
    const beforeCurrent = () =>
      styled(7)
        .exec(capture(true))?.[1]
        .replace(new RegExp(`${"\x1b"}\\[[\\d;]*m`, "g"), "");
    const steps = [
      ["g/needle\r", "100 a "],
      ["n", "101 two: "],
      ["n", "101 two: needle, "],
      ["n", "400 last    "],
      ["N", "101 two: needle, "],
      ["G?\r", "400 last    "],
      ["n", "101 two: needle, "],
      ["/Needle\r", "100 a "],
    ];
    for (const [typed, expected] of steps) {
      await after(typed, () => beforeCurrent() === expected);
      if (typed === "g/needle\r") assert.match(capture(true), styled(4));
    }
    await after("n", "Went on from the start.");
    await after("/last needle (.*)\r", topAt(397));
    assert.match(await after("/n.edle\r", "Not found: n.edle"), topAt(397));
  });

  await t.test("the list of keys, and Esc in a prompt", async () => {
    await after("h", /page down +space f ctrl\+f pageDown/);
    await after("q", topAt(397));
    await after("/abc", /^\/abc/m);
    press("Escape");
    await waitFor("q close");
  });

  await t.test("Esc closes it, and the model has seen nothing", async () => {
    press("Escape");
    await waitFor("[ready 1]");
    await ask("Thanks.");
    const messages = cli.requests().at(-1);
    const roles = messages.map(({ role }) => role).filter((role) => role !== "system");
    assert.deepEqual(roles, ["user", "assistant", "toolResult", "assistant", "user"]);
    assert.equal(contentText(messages.at(-1).content), "Thanks.");
    assert.doesNotMatch(JSON.stringify(messages), /ok 200 -/);
    type("still typing");
    await waitFor(/^still typing/m);
  });
});

test("nothing in a log acts on the terminal or overflows, at any width", async (t) => {
  const [wide, emoji, long] = ["日本語のログ".repeat(20), "🎉x".repeat(40), "0123456789".repeat(21)];
  const lines = [
    ["\ufeff\x1b[31mred\x1b[0m\x1b[2J\x1b[H\x1b[?1049l\r", "red"],
    ["\x1b]0;retitled\x07\x1b]52;c;aGk=\x1b\\\x1bcafter", "after"],
    ["nul\0bell\x07back\b\x9b2J\u202eend", "nul␀bell␇back␈\ufffd2J\ufffdend"],
    ["\r10%\r50%\r100%\r", "10%␍50%␍100%"],
    ["a\t日本\tc", "a       日本    c"],
    ["\x1b]never ended", "never ended"],
    ["", ""],
    ...[wide, emoji, long].map((line) => [line, line]),
  ];
  const start = Buffer.from(lines.map(([raw]) => `${raw}\n`).join(""));
  const log = Buffer.concat([start, Buffer.from("bad \xff\xc3 bytes\n", "latin1"), Buffer.from(buildLog("b", 88))]);
  const expected = [...lines.map(([, shown]) => shown), "bad \ufffd\ufffd bytes", "ok 1 - b step passes"];
  const { after, press, waitFor, resize, tmux } = await openViewer(t, log, { rows: 40 });

  for (const columns of [40, 200, 80]) {
    resize(columns, 40);
    const rows = (await waitFor(new RegExp(`^(?=.{${columns}}\n).* of 99\n`))).split("\n");
    assert.match(rows[39], /^q close {2}h keys {2}\/ search/);
    // A row that overflowed would have lost its end, or pushed the others down.
    const joined = rows.slice(1, 39).join("\n").replaceAll("\n  ↪", "").split("\n");
    assert.deepEqual(
      joined.slice(0, expected.length),
      expected.map((line, at) => `${`${at + 1}`.padStart(2)} ${line}`.trimEnd()),
    );
  }
  assert.doesNotMatch(tmux("display-message", "-p", "#{pane_title}"), /retitled/);

  assert.match(await after("w", /L1-38 /), /^10 (0123456789){7}012345›$/m);
  press("Right");
  assert.match(await waitFor("col 40 "), /^10 90123/m);
  press("Left");
  await waitFor(/^10 0123/m);
});

test("it follows the user's keybindings, also in a low terminal outside full-screen mode", async (t) => {
  const cli = createCli({ keybindings: { "tui.select.down": "ctrl+n" }, settings: { tuiMode: "regular" } });
  const { after, press, waitFor } = await openViewer(t, buildLog("build", 300), { cli, rows: 14 });
  press("C-n");
  await waitFor(topAt(2));
  await after("h", /^down +j ctrl\+n +previous +N$/m);
  assert.doesNotMatch(await after("qq", "[ready 1]"), /q close| of 300\n/);
});

test("a 50 MB line and a million lines can be searched, and a search can be stopped", async (t) => {
  const half = "0123456789".repeat(2_500_000);
  const log = buildLog("build", 1_000_000, { 2: `${half}needle${half}`, 30: FAILURE, 900000: "another needle" });
  const { cli, after } = await openViewer(t, log);
  assert.match(await after("/needle\r", /9needle0/), / L2-2 of 1000000\n/);
  await after("n", /^ 900000 another needle$/m);
  await after(":3\r", /6789\n {6}3 ok 3 - build/);
  await after("G", /^1000000 ok 1000000 - build/m);
  await after("/absent\rq", "Stopped.");
  await after("n", "Not found: absent");

  truncateSync(join(cli.cwd, ARCHIVE.exec(JSON.stringify(cli.requests()))[0]), 100);
  await after(":500000\r", /the log was changed.*\[ready 1\]/s);
});
