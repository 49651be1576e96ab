// Fills dev/fuzz/corpus/ from the tests' cases, the docs' examples and the settings' defaults.
import { hash } from "node:crypto";
import { globSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { createEngine } from "../../pkg-js/engine.ts";

const LOG_BYTES = 4000;

process.chdir(join(import.meta.dirname, "../.."));
const linesOf = (file: string) => readFileSync(file, "utf8").trim().split("\n");

function seed(target: string, ...parts: (string | Uint8Array)[]): void {
  const input = Buffer.concat(parts.map((part) => Buffer.from(part)));
  mkdirSync(`dev/fuzz/corpus/${target}`, { recursive: true });
  writeFileSync(`dev/fuzz/corpus/${target}/${hash("sha1", input)}`, input);
}

for (const { command = "", exitCode, log } of linesOf("tests/corpus/cases.jsonl").map((line) => JSON.parse(line))) {
  const output = gunzipSync(readFileSync(`tests/corpus/${log}`)).subarray(-LOG_BYTES);
  seed("digest", Uint8Array.of(exitCode ? 1 : 0), `${command}\n`, output);
}

for (const kind of ["bash", "powershell", "tools"]) {
  for (const line of linesOf(`tests/guard/cases/${kind}.txt`)) {
    const text = / \| (.*)/.exec(line)?.[1]?.replaceAll("⏎", "\n").replaceAll("{ROOT}", "/c/app");
    if (text) seed("shell", kind.charAt(0), text);
  }
}
for (const line of linesOf("src/shell/programs/table.txt")) {
  const example = /^ +(.+) =>/.exec(line)?.[1];
  if (example) seed("shell", "b", example);
}

const env = `export PASSWORD="p'$x\\n 1234"\r\nURL=db://me:m4de-up@host # live\nA={"token":"t0ken-t0ken"}\n`;
for (const line of linesOf("src/secrets/forms.txt").filter((line) => /^ {2}[+-] /.test(line))) {
  const text = line
    .slice(4)
    .replace(/[«»]/g, "")
    .replace(/\{\w+ (\d+)\}/g, (_all, length) => "Z7Q2X".repeat(20).slice(0, length));
  seed("secrets", `${env}\0echo "${text}" 'p'$x' <<E\n1234\nE`);
}
seed(
  "secrets",
  `${env}\0${["BEGIN", "END"].map((word) => `-----${word} PRIVATE KEY-----`).join(`\n${"Z7q".repeat(9)}\n`)}`,
);

seed("settings", JSON.stringify({ toolflow: createEngine(null).configuration().settings }));
for (const page of globSync("docs/*.md")) {
  for (const [, json = ""] of readFileSync(page, "utf8").matchAll(/```json\n(.*?)```/gs)) seed("settings", json);
}
