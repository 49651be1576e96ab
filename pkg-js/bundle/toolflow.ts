// What Pi loads, and lists under this file's name.
// Pi's loader takes most of a millisecond for each file, and far longer before it has compiled one,
// so the sources come as one file that Node loads by itself. Only Pi's loader can supply Pi's own packages.
import { createRequire } from "node:module";
import * as ai from "@earendil-works/pi-ai";
import * as sdk from "@earendil-works/pi-coding-agent";
import * as tui from "@earendil-works/pi-tui";

const PIS: Record<string, unknown> = {
  "@earendil-works/pi-ai": ai,
  "@earendil-works/pi-coding-agent": sdk,
  "@earendil-works/pi-tui": tui,
};

const require = createRequire(import.meta.url);
const bundle = require.resolve("./sources.cjs");
const instantiate = require(bundle);
// `/reload` after an update must read it again.
delete require.cache[bundle];

const sources = new URL("../index.ts", import.meta.url).href;
export default instantiate((name: string) => PIS[name] ?? require(name), sources).default as sdk.ExtensionFactory;
