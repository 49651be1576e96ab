// Reading by offset, against reading the whole file at once, on seeded random logs.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { scratchFolder } from "../dev/testkit/pi.ts";
import { LogFile, MAX_PIECE } from "../pkg-js/ui/viewer/log-file.ts";
import { Search } from "../pkg-js/ui/viewer/search.ts";

const WORDS = ["ab", "é", "語", "🎉", "\x1b[1;31m", "\x1b[0m", "xyz"];
const NEEDLE = "the-\x1b[1mneedle-in-the-haystack";
const withoutColours = (text) => text.replace(new RegExp(`${"\x1b"}\\[[\\d;]*m`, "g"), "");

function finish(steps) {
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}

for (const seed of [1, 2, 3, 4]) {
  test(`pieces, line numbers and matches agree with the whole text (seed ${seed})`, (t) => {
    let state = seed;
    const random = (below) => {
      state = (state * 48271) % 0x7fffffff;
      return state % below;
    };
    const word = () => (random(600) === 0 ? NEEDLE : WORDS[random(WORDS.length)]);
    const line = () => Array.from({ length: random([2, 20, 20, 20, 3000, 9000][random(6)]) }, word).join("");
    const lines = [...Array.from({ length: 120 }, line), "end"];
    const file = join(scratchFolder(), "log");
    writeFileSync(file, lines.join(seed % 2 ? "\n" : "\r\n") + (seed > 2 ? "\n" : ""));
    const log = new LogFile(file);
    t.after(() => log.close());

    const [forward, backward] = [[], []];
    for (let piece = log.pieceAt(0); piece; piece = log.after(piece)) forward.push(piece);
    for (let piece = log.lastPiece(); piece; piece = log.before(piece)) backward.unshift(piece);
    assert.deepEqual(backward, forward);
    assert.ok(forward.every(({ start, end }) => end - start <= MAX_PIECE));
    const shown = forward.map(({ text, endsLine }) => (endsLine ? `${text}\n` : text)).join("");
    assert.ok(shown === `${withoutColours(lines.join("\n"))}\n`);

    for (const [at, { start }] of forward.filter(({ startsLine }) => startsLine).entries()) {
      assert.equal(finish(log.offsetOf(at + 1)), start);
      assert.equal(finish(log.lineAt(start)), at + 1);
    }

    const search = new Search(log, withoutColours(NEEDLE));
    const expected = lines.flatMap((text, at) => Array(text.split(NEEDLE).length - 1).fill(at + 1));
    for (const direction of [1, -1]) {
      const found = [];
      const origin = { piece: forward.at(direction > 0 ? 0 : -1), index: -direction * Infinity };
      for (let at = finish(search.next(origin, direction)); !at.wrapped; at = finish(search.next(at, direction))) {
        found.push(finish(log.lineAt(at.piece.start)));
      }
      assert.deepEqual(found, direction > 0 ? expected : expected.toReversed());
    }
  });
}
