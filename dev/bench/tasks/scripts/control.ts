// A small change with short output and no extra tools, where ToolFlow has nothing to save.
import { repository, sample } from "../projects.ts";
import { bash, edit, facts, failing, lookAtDiff, read, step, type Task } from "../script.ts";

const pricing = bash("node --test --test-reporter=dot test/pricing.test.js");
const tests = bash("node --test --test-reporter=dot");

export const control: Task = {
  prompt: "Add a coupon FIVEOFF that takes a flat 5 euros off, but never more than the goods cost.",
  project: () => repository(sample("shop")),
  hasServers: false,
  parts: [
    {
      steps: [
        step("I'll look at the project first.", bash("git ls-files && cat README.md")),
        step("Where are coupons used?", bash("grep -rn -i coupon src test")),
        step("The pricing code.", read("src/pricing.js")),
        step("Its caller and its tests.", [read("src/orders.js"), read("test/pricing.test.js")]),
      ],
      summary: `## Steps
1. Add tests for FIVEOFF: 500 cents off, capped at the goods.
2. Make each coupon a function of the subtotal, and add FIVEOFF.

## Files
src/pricing.js, test/pricing.test.js

## Decisions
discount() keeps its signature, so orders.js does not change.

## Verify
node --test`,
    },
    {
      steps: [
        step(
          "A test first.",
          edit("test/pricing.test.js", [
            'test("ignores an unknown coupon"',
            `test("takes a flat amount off, at most the goods", () => {
  assert.deepEqual([discount(1995, "FIVEOFF"), discount(300, "FIVEOFF")], [500, 300]);
});
test("ignores an unknown coupon"`,
          ]),
        ),
        step("It should fail.", failing(pricing)),
        step(
          "Now the coupon.",
          edit(
            "src/pricing.js",
            [
              "const COUPONS = { WELCOME10: 0.1, SPRING25: 0.25 };",
              `const share = (part) => (cents) => Math.round(cents * part);
const flat = (amount) => (cents) => Math.min(amount, cents);
const COUPONS = { WELCOME10: share(0.1), SPRING25: share(0.25), FIVEOFF: flat(500) };`,
            ],
            [
              "Math.round(cents * (COUPONS[coupon] ?? 0))",
              "Object.hasOwn(COUPONS, coupon) ? COUPONS[coupon](cents) : 0",
            ],
          ),
          facts(pricing, ["takes a flat amount off"], "✖"),
        ),
        step("Again.", pricing),
      ],
      summary: "Coupons are now functions of the subtotal, and FIVEOFF takes up to 500 cents off. One new test.",
    },
    {
      steps: [lookAtDiff, step("The whole suite.", tests)],
      summary: "Pass. The coupon is capped, the others are unchanged, and the tests pass.",
    },
  ],
  answer: step("FIVEOFF now takes 5 euros off, or the price of the goods if that is less. The tests pass.", []),
};
