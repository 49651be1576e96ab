// Pi's real command line, from its start to its exit, taking turns with and without ToolFlow.
import { type Cli, createCli } from "../../testkit/cli.ts";
import { scratchFolder } from "../../testkit/pi.ts";
import { openTerminal } from "../../testkit/tmux.ts";
import { median, millisecondsOf, rounded } from "../measure.ts";

const SETTINGS = { toolflow: { dehydrate: { budgetTokens: 1500 } } };

async function print(cli: Cli): Promise<void> {
  const { status, stderr } = await cli.print("Hello.");
  if (status !== 0 || stderr) throw new Error(`Pi ended with ${status}: ${stderr}`);
}

/** By Pi's own clock, since watching the screen is slower than what is measured. */
async function untilPrompt(cli: Cli): Promise<number> {
  const terminal = await openTerminal({ cli, args: ["-e", `${import.meta.dirname}/uptime.ts`] });
  const ms = Number(/\[after (\d+)]/.exec(await terminal.waitFor("[after "))?.[1]);
  terminal.close();
  return ms;
}

async function compare(rounds: number, time: (cli: Cli) => Promise<number>, settings = {}) {
  const sides = [[], undefined].map((packages) => ({ cli: createCli({ packages, settings }), times: [] as number[] }));
  for (let round = 0; round < rounds; round++) for (const { cli, times } of sides) times.push(await time(cli));
  const [bare = 0, loaded = 0] = sides.map(({ times }) => median(times));
  return { Pi: rounded(bare), "with ToolFlow": rounded(loaded), times: rounded(loaded / bare) };
}

export async function startUps() {
  const printing = (cli: Cli) => millisecondsOf(() => print(cli));
  return {
    "pi -p": await compare(25, printing),
    "pi -p, with settings": await compare(15, printing, SETTINGS),
    "terminal UI": await compare(9, untilPrompt),
    // Pi keeps what it has compiled in the temporary folder. Both sides compile the scripted model.
    "pi -p, first run": await compare(3, (cli) => printing(withEmptyCache(cli))),
  };
}

function withEmptyCache(cli: Cli): Cli {
  Object.assign(cli.env, { TMPDIR: scratchFolder("tmp") });
  return cli;
}
