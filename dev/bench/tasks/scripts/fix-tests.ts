// Five small faults are put into qs, the query string library, and the model mends them from its failing tape suite.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGES } from "../packages.ts";
import { repository } from "../projects.ts";
import { bash, edit, facts, failing, lookAtDiff, read, step, type Task } from "../script.ts";

const FAULTS = {
  depth: ["lib/parse.js", "!== null && i < options.depth", "!== null && i <= options.depth"],
  limit: ["lib/parse.js", "index <= options.arrayLimit", "index < options.arrayLimit"],
  pair: ["lib/utils.js", "(c & 0x3FF) << 10", "(c & 0x3FF) << 8"],
  nulls: ["lib/stringify.js", "if (skipNulls && value === null)", "if (skipNulls && value === undefined)"],
  comma: ["lib/stringify.js", "isArray(obj) && obj.length === 1 ?", "isArray(obj) && obj.length <= 2 ?"],
} as const;

const mend = ([path, right, wrong]: readonly [string, string, string]) => edit(path, [wrong, right]);

function project(): string {
  const packages = PACKAGES.qs();
  return repository(join(packages, "node_modules/qs"), packages, (cwd) => {
    const change = (path: string, how: (text: string) => string) =>
      writeFileSync(join(cwd, path), how(readFileSync(join(cwd, path), "utf8")));
    for (const [path, right, wrong] of Object.values(FAULTS)) change(path, (text) => text.replace(right, wrong));
    // The package's own scripts also lint, and audit over the network.
    const scripts = { test: "tape 'test/**/*.js'" };
    change("package.json", (text) => JSON.stringify({ ...JSON.parse(text), scripts }, null, 4));
  });
}

const all = bash("npm test");
const parse = bash("npx tape test/parse.js");
const parseEnd = bash("npx tape test/parse.js 2>&1 | tail -8");
const utils = bash("npx tape test/utils.js");
const left = bash("npx tape test/stringify.js 2>&1 | grep -A6 '^not ok'");
const end = bash("npm test 2>&1 | tail -8");
const changelog = read("CHANGELOG.md", 1, 20);
const FAILURES = "^not ok";
const PASSED = /# pass +797/;

export const fixTests: Task = {
  prompt: "The tests have been failing since yesterday's refactor. Find out why and fix the library, not the tests.",
  project,
  hasServers: true,
  parts: [
    {
      steps: [
        step("I'll start with the layout and the recent history.", bash("git log --oneline | head -5; ls . lib test")),
        step("How are the tests run?", read("package.json")),
        step("Let me see what fails.", failing(all)),
        step(
          "There are several groups of failures. The first concerns nesting depth.",
          read("test/parse.js", 190, 25),
          facts(all, [/test\/parse\.js:20[56]/, "{ a: { b: { c: 'd' } } }", /# fail +18/], FAILURES),
        ),
        step("The parser goes one level too deep. Let me read it.", read("lib/parse.js")),
        step(
          "The loop over children looks off by one. I'll confirm that.",
          bash(`node -e "console.log(JSON.stringify(require('./').parse('a[b][c][d]=e', { depth: 1 })))"`),
        ),
        step(
          "Confirmed. Next, arrays that come back as objects.",
          [read("test/parse.js", 258, 15), read("test/parse.js", 480, 14)],
          facts(all, [/test\/parse\.js:26[47]/, "{ a: { 20: 'a' } }"], FAILURES),
        ),
        step("Is the limit meant to be inclusive?", bash("grep -n -B2 -A4 'arrayLimit' README.md")),
        step(
          "It is. Now the failures in stringify: an encoding, and nested nulls.",
          [read("test/stringify.js", 14, 14), read("test/stringify.js", 258, 12)],
          facts(all, ["test/stringify.js:23", "a=%F0%90%84%B7", "test/stringify.js:266", "a%5Bd%5D="], FAILURES),
        ),
        step("Let me read the serializer.", read("lib/stringify.js")),
        step(
          "The nested skipNulls check compares with undefined. The comma format fails too.",
          read("test/stringify.js", 340, 32),
          facts(all, [/test\/stringify\.js:3(55|65|66)/, "a[]=c,d"], FAILURES),
        ),
        step("What is commaRoundTrip documented to do?", bash("grep -rn commaRoundTrip README.md lib")),
        step("Only a single item gets brackets. That leaves the encoder.", read("lib/utils.js")),
        step(
          "The surrogate pair's shift looks wrong. I'll compare with the platform.",
          bash(`node -e "console.log(require('./lib/utils').encode('𐐷'), encodeURIComponent('𐐷'))"`),
        ),
      ],
      summary: `## Steps
18 of 797 assertions fail, from five separate faults in lib/. The tests are right.
1. lib/parse.js:221, parseKeys: the loop over children runs while i <= depth, one level too many. Use <.
2. lib/parse.js:171, parseObject: an index equal to arrayLimit becomes an object key. The README says that the limit is inclusive.
3. lib/utils.js:192, encode: the high surrogate is shifted by 8 bits and must be by 10.
4. lib/stringify.js:169: the nested skipNulls check compares with undefined and must compare with null.
5. lib/stringify.js:157: commaRoundTrip adds [] to arrays of up to two items, and must for exactly one.
6. Note the fixes in CHANGELOG.md.

## Files
lib/parse.js, lib/utils.js, lib/stringify.js, CHANGELOG.md

## Decisions
No test changes: each fault is already covered. Keep to ES5 and four spaces. dist/ is built and stays as it is.

## Verify
npx tape test/parse.js, test/utils.js and test/stringify.js after each fix, then npm test: 797 pass.`,
    },
    {
      steps: [
        step("First the depth.", mend(FAULTS.depth)),
        step("That should leave only the array limit in this file.", failing(parse)),
        step("It does.", mend(FAULTS.limit), facts(parse, ["{ a: { 20: 'a' } }", /# fail +3/], FAILURES)),
        step("Running the parser's tests again.", parseEnd),
        step("The parser passes. Now the surrogate pair.", mend(FAULTS.pair), facts(parseEnd, ["# ok"])),
        step("Checking the encoder.", utils),
        step("Good. What is left overall?", failing(all), facts(utils, [/# pass +\d+/], "^# pass")),
        step(
          "Only stringify is left. Let me look at those lines again.",
          read("lib/stringify.js", 150, 30),
          facts(all, ["test/stringify.js:266", /# fail +8/], FAILURES),
        ),
        step("Nested nulls first.", mend(FAULTS.nulls)),
        step("What still fails there?", left),
        step("Just the comma format.", mend(FAULTS.comma), facts(left, ["a[]=c,d"])),
        step("Now the whole suite.", all),
        step("All pass. The changelog should say so.", changelog, facts(all, [PASSED], "^# pass")),
        step(
          "Adding an entry in its style.",
          edit("CHANGELOG.md", [
            "## **6.14.0**",
            `## Unreleased
- [Fix] \`parse\`: stop at \`depth\`, and keep an index equal to \`arrayLimit\` in an array
- [Fix] \`stringify\`: skip nested nulls, and add brackets only to single items with \`commaRoundTrip\`
- [Fix] \`utils.encode\`: combine surrogate pairs correctly

## **6.14.0**`,
          ]),
          facts(changelog, ["## **6.14.0**"]),
        ),
      ],
      summary:
        "Fixed the five faults as planned, one line each, in lib/parse.js, lib/utils.js and lib/stringify.js, and added a changelog entry. No test changed.",
    },
    {
      steps: [
        lookAtDiff,
        step(
          "The diff is minimal. A few edges by hand.",
          bash(
            `node -e "const qs = require('./'); console.log(qs.parse('a[21]=x&b[20]=y'), qs.parse('a[b]=c', { depth: 0 }), qs.stringify({ a: ['😀'], b: { c: null, d: 0 } }, { arrayFormat: 'comma', commaRoundTrip: true, skipNulls: true }))"`,
          ),
        ),
        step("Those are right. A last run.", end),
      ],
      summary: "Pass. Each fix matches the documented behaviour, the edges hold, and all 797 assertions pass.",
    },
  ],
  answer: step(
    "All 797 assertions pass. There were five faults: depth and arrayLimit were each off by one, surrogate pairs were shifted wrongly, nested nulls were not skipped, and commaRoundTrip bracketed pairs.",
    [],
    facts(end, [PASSED]),
  ),
};
