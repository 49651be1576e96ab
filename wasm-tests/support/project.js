import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ARCHIVE } from "../../dev/testkit/logs.ts";
import { openPi } from "../../dev/testkit/pi.ts";

/** A Pi that closes with the test, and `run`, which has the model run a script that prints `output`. */
export async function open(t, options) {
  const pi = await openPi(options);
  t.after(pi.close);
  const script = (output, ending = "exit 1", name = "job") => {
    writeFileSync(join(pi.cwd, `${name}.out`), output);
    writeFileSync(join(pi.cwd, `${name}.sh`), `cat ${name}.out\n${ending}\n`);
    return `sh ${name}.sh`;
  };
  return {
    ...pi,
    script,
    run: (output, ending, more) => pi.bash(script(output, ending), more),
    /** The file that a digest names. */
    archiveOf: ({ text }) => join(pi.cwd, ARCHIVE.exec(text)[0]),
  };
}
