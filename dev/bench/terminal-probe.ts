// An extension for terminal.ts. `/probe` does the job in $PROBE_FILE and replaces it with the timings.
import { createHook, executionAsyncResource } from "node:async_hooks";
import { readFileSync, writeFileSync } from "node:fs";
import { setImmediate, setTimeout } from "node:timers/promises";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

/** The parts of Pi's screen that are timed. */
interface Screen {
  doRender(): void;
  hasOverlay(): boolean;
}

export default function probe(pi: ExtensionAPI): void {
  const file = process.env.PROBE_FILE ?? "";

  async function timeOverlay(screen: Screen, pressed: string[]) {
    const [opens, keys]: [number[], number[]] = [[], []];
    for (let round = 0; round < 6; round++) {
      for (const letter of "/toolflow") {
        process.stdin.emit("data", letter);
        await setTimeout(100);
      }
      let start = performance.now();
      process.stdin.emit("data", "\r");
      while (!screen.hasOverlay()) await setImmediate();
      screen.doRender();
      opens.push(performance.now() - start);
      await setTimeout(300);
      for (const key of round === 0 ? pressed : []) {
        start = performance.now();
        process.stdin.emit("data", key);
        screen.doRender();
        keys.push(performance.now() - start);
        await setTimeout(30);
      }
      for (; screen.hasOverlay(); await setTimeout(100)) process.stdin.emit("data", "\x1b[27u");
    }
    return { opens, keys };
  }

  async function timeFrames(screen: Screen) {
    const frames = Array.from({ length: 200 }, () => {
      const start = performance.now();
      screen.doRender();
      return performance.now() - start;
    });
    await setTimeout(500);
    // The timer that ends the wait is counted too.
    let idleTimers = -1;
    const before = () => void (executionAsyncResource().constructor.name === "Timeout" && idleTimers++);
    const hook = createHook({ init() {}, before }).enable();
    await setTimeout(2000);
    hook.disable();
    return { frames, idleTimers };
  }

  pi.registerCommand("probe", {
    async handler(_typed, ctx) {
      const screen = await ctx.ui.custom<Screen>((tui, _theme, _keys, close) => {
        close(tui as unknown as Screen);
        return { render: () => [], invalidate() {} };
      });
      const { keys } = JSON.parse(readFileSync(file, "utf8"));
      // Not awaited, so that Pi takes the next command.
      (keys ? timeOverlay(screen, keys) : timeFrames(screen)).then((times) =>
        writeFileSync(file, JSON.stringify(times)),
      );
    },
  });
}
