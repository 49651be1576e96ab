// Masking with 100 known values, beside the plain JavaScript way: one regex of all the values.
import { randomBytes } from "node:crypto";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { disk, placeOf } from "../../pkg-js/core/disk.ts";
import { createEngine } from "../../pkg-js/engine.ts";
import { PACKAGE } from "../testkit/pi.ts";
import { project } from "../testkit/tasks.ts";
import { median, rounded } from "./measure.ts";

const values = Array.from({ length: 100 }, (_, index) => randomBytes(18).toString(index % 2 ? "hex" : "base64url"));
const cwd = project({ ".env": values.map((value, index) => `SECRET_${index}=${value}\n`).join("") }, false);
const engine = createEngine(null);
engine.secrets({ start: { place: placeOf(cwd), key: [...randomBytes(16)] } }, disk);
engine.secrets({ learn: { file: `${placeOf(cwd).cwd}/.env` } }, disk);
const regex = new RegExp(values.join("|"), "g");

const contents = (pattern: string) =>
  globSync(join(PACKAGE, pattern))
    .sort()
    .map((file) => readFileSync(file));
const TEXTS = {
  "source code": contents("pkg-js/{core,features}/**/*.ts").join(""),
  logs: contents("tests/corpus/**/*.gz")
    .map((log) => gunzipSync(log).subarray(0, 5000))
    .join(""),
  "lock file": contents("package-lock.json").join(""),
};

function time(work: () => unknown, runs: number): number {
  const times = Array.from({ length: runs }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  return rounded(median(times));
}

const rows = Object.entries(TEXTS).flatMap(([name, all]) =>
  [50, 500].map((kilobytes) => {
    const part = `${all.slice(0, 50_000)}\n${values.slice(0, 5).join("\n")}\n`;
    const text = Buffer.from(part.repeat(kilobytes / 50)).toString();
    const runs = 50_000 / kilobytes;
    const ms = time(() => engine.secrets({ mask: { texts: [text] } }, disk), runs);
    return { text: name, kilobytes, ms, "regex, known values only": time(() => text.replace(regex, "***"), runs) };
  }),
);
console.table(rows);
