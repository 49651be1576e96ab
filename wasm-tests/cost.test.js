// The benchmark of whole tasks: its prices, its model's detours, and the control.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ARMS } from "../dev/bench/tasks/arms.ts";
import { Meter } from "../dev/bench/tasks/meter.ts";
import { Model } from "../dev/bench/tasks/model.ts";
import { play } from "../dev/bench/tasks/runs.ts";
import { bash, facts, failing, step } from "../dev/bench/tasks/script.ts";
import { failingRun } from "../dev/testkit/logs.ts";
import { openPi } from "../dev/testkit/pi.ts";

test("a prefix that was sent before costs a tenth, and a new tool list leaves none", () => {
  const system = (...names) => ({ role: "system", content: "Be brief.", toolsAdded: names.map((name) => ({ name })) });
  const [first, second] = ["One two three", "Four"].map((content) => ({ role: "user", content }));
  const meter = new Meter();
  function price(...messages) {
    const { input, cost } = meter;
    meter.add(messages);
    return { size: meter.input - input, cost: meter.cost - cost };
  }
  const cold = price(system("a"), first);
  const warm = price(system("a"), first, second);
  const changed = price(system("a"), first, second, system("b"));
  assert.equal(cold.cost, cold.size);
  assert.equal(warm.cost.toFixed(1), (warm.size - 0.9 * cold.size).toFixed(1));
  assert.equal(Math.round(changed.cost), changed.size);
  assert.deepEqual([meter.breaks, meter.peak], [1, changed.size]);
});

test("the model pays turns for a fact that a digest left out", async (t) => {
  for (const [fact, search, expected] of [
    ["'total' undeclared", "error", ["step", "step"]],
    ["ok 150 -", "ok 150", ["step", "log", "step"]],
    ["ok 150 -", "error", ["step", "log", "log", "step"]],
  ]) {
    const pi = await openPi();
    t.after(pi.close);
    const run = failing(bash(failingRun(pi.cwd, "build").replace("run ", "")));
    const answer = step("Done.", [], facts(run, [fact], search));
    const model = new Model({ parts: [{ steps: [step("Building.", run)] }], answer });
    pi.model.setResponses(Array(5).fill(({ messages }) => model.answer([...messages])));
    await pi.session.prompt("Build it");
    assert.deepEqual([model.reasons, model.isDone], [expected, true]);
  }
});

test("with short output and no extra tools, ToolFlow costs at most 2% more", async () => {
  const arms = { bare: ARMS["Pi, declared"], ours: ARMS["ToolFlow, declared"] };
  const { bare, ours } = Object.fromEntries(await play("control", arms));
  assert.ok(ours.cost <= 1.02 * bare.cost, `${ours.cost} against ${bare.cost}`);
});
