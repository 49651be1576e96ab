// An extension for terminal.ts. `/probe` does the job in $PROBE_FILE and replaces it with the timings.
import { createHook } from "node:async_hooks";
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
      let start = performance.now();
      pi.sendUserMessage("/toolflow", { expandPromptTemplates: true });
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
    let [idleFrames, idleTimers] = [0, 0];
    const draw = screen.doRender;
    screen.doRender = () => {
      idleFrames++;
      draw.call(screen);
    };
    const idle = setTimeout(2000);
    const hook = createHook({ init: (_id, type) => void (type === "Timeout" && idleTimers++) }).enable();
    await idle;
    hook.disable();
    return { frames, idleFrames, idleTimers };
  }

  pi.registerCommand("probe", {
    async handler(_typed, ctx) {
      const screen = await ctx.ui.custom<Screen>((tui, _theme, _keys, close) => {
        close(tui as unknown as Screen);
        return { render: () => [], invalidate() {} };
      });
      const { keys } = JSON.parse(readFileSync(file, "utf8"));
      writeFileSync(file, JSON.stringify(await (keys ? timeOverlay(screen, keys) : timeFrames(screen))));
    },
  });
}
